import { CONTROL_CHARACTERS } from "../../../runtime/cel/tokens.js";

const STEP = /\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/gsy;

/** The keys of a rule's `fieldPath`, such as `.a['b.c']`. */
export function parseFieldPath(fieldPath: string): string[] {
  const steps = [...fieldPath.matchAll(STEP)];
  if (steps.map(([text]) => text).join("") !== fieldPath) {
    throw new Error(`the fieldPath ${JSON.stringify(fieldPath)} must be made of .name and ['name'] steps`);
  }
  return steps.map(
    ([, name, quoted = ""]) => name ?? quoted.replace(/\\(.)/gs, (_, next: string) => CONTROL_CHARACTERS[next] ?? next),
  );
}
