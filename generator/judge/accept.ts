import { picomatch } from "../base/on-demand.js";
import type { Manifest } from "../manifests/types.js";
import type { Acceptance, Fault } from "./types.js";

const KEYS = ["kind", "name", "namespace", "field", "reason"] as const;

type Facts = Record<(typeof KEYS)[number], string>;

/** The findings that a team has chosen to live with. */
export class Acceptances {
  /** The entries that have matched nothing so far. */
  readonly unused: Set<Acceptance>;
  private readonly tests: [Acceptance, (facts: Facts) => boolean][];

  constructor(entries: Acceptance[]) {
    this.unused = new Set(entries);
    this.tests = entries.map((entry) => {
      const tests = KEYS.map((key) => [key, matcherOf(entry[key])] as const);
      return [entry, (facts) => tests.every(([key, matches]) => matches(facts[key]))];
    });
  }

  accepts({ kind, name, namespace }: Manifest, { field, reason }: Fault): boolean {
    const matching = this.tests.filter(([, matches]) => matches({ kind, name, namespace, field, reason }));
    for (const [entry] of matching) this.unused.delete(entry);
    return matching.length > 0;
  }
}

/** A field has brackets and may have slashes, so neither means anything in these globs. */
function matcherOf(glob = "*"): (text: string) => boolean {
  if (glob === "*" || glob === "") return (text) => glob === "*" || text === "";
  const plain = (text: string): string => text.replace(/[[\]/]/g, (character) => `<${character.charCodeAt(0)}>`);
  const matches = picomatch()(plain(glob), { dot: true });
  return (text) => matches(plain(text));
}
