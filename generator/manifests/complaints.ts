/** How kustomize, Helm and Go's YAML readers begin to quote their input, which may be a Secret's. */
const QUOTED_INPUT =
  /with config:|from (?:\[|patch)|(?<=patch(?:es)?:? )[["]|in object|literal source|invalid map key|for key|(?<=anchor )|(?<=mapping key )|(?<=cannot decode )|(?:map)?\[[\w ]*\]?interface|[`{]|\n/i;

/** A program's complaint as one line, cut where it starts to quote the file that it refuses. */
export function withoutQuotedInput(complaint: string): string {
  const at = complaint.search(QUOTED_INPUT);
  return at === -1 ? complaint : `${complaint.slice(0, at).trimEnd()} … (the rest is hidden, as it may quote a Secret)`;
}

export function mayHoldSecret(text: string): boolean {
  return /kind["']?\s*:\s*["']?Secret\b|secretGenerator|stringData/.test(text);
}
