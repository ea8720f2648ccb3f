// The validator is given an object with variables and encrypted text still in it. This drops what it says of those.

import { fieldName, getOwn, isObject, setOwn } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { valueAt, type Manifest, type UnknownValue } from "../manifests/index.js";
import type { Problem, Verdict } from "./types.js";

/** The reasons that a value deeper inside can bring about, through a rule or a choice between fields. */
const FROM_INSIDE: Problem["reason"][] = ["Invalid", "Forbidden", "Required", "Duplicate", "NotSupported"];
// How a failed `oneOf`, `anyOf` or `not` is worded when it looks only at which fields are there, and when at values.
const ABOUT_PRESENCE = /^(do not )?give /;
const ABOUT_VALUES = /^must (not )?fit /;

/** The verdict on all that is known of a manifest. */
export function judgeKnown(manifest: Manifest, judge: (object: unknown) => Verdict): Verdict {
  const { object, unknowns = [] } = manifest;
  const first = judge(object);
  if (unknowns.length === 0) return first;
  const unknown = new PathSet(unknowns.map(({ path }) => path));
  const keys = new PathSet(unknowns.filter(({ inKey }) => inKey).map(({ path }) => path));
  const marks = [...new Set(unknowns.map(({ variable }) => (variable ? `\${${variable}` : "ENC[")))];

  let lacking: Set<string> | undefined;
  const holds = (problem: Problem): boolean => {
    const { path, reason, message } = problem;
    if (keys.covers(path)) return false;
    if (reason === "UnknownField") return true;
    if (unknown.covers(path) || marks.some((mark) => message.includes(mark))) return false;
    if (!unknown.leadsTo(path) || !FROM_INSIDE.includes(reason) || ABOUT_PRESENCE.test(message)) return true;
    if (ABOUT_VALUES.test(message)) return false;
    // What is said in the same words without the unknown values does not depend on them.
    if (!lacking) {
      const { issues, warnings } = judge(lackingAll(object, unknowns));
      lacking = new Set([...issues, ...warnings].map(textOf));
    }
    return lacking.has(textOf(problem));
  };
  const issues = first.issues.filter(holds);

  // Text where a number or a quantity belongs stops the server's later checks, so those run once more without it.
  const mistyped = first.issues.filter(
    ({ reason, path, message }) =>
      (reason === "TypeInvalid" || message.startsWith("must be a quantity")) && unknown.covers(path),
  );
  if (mistyped.length > 0) {
    const parents = new Set(mistyped.map(({ path }) => fieldName(path.slice(0, -1))));
    const gone = new PathSet(mistyped.map(({ path }) => path));
    const isSideEffect = ({ path, reason }: Problem): boolean =>
      gone.leadsTo(path) ||
      (reason !== "Required" && parents.has(fieldName(path.slice(0, -1))) && valueAt(object, path) === undefined);
    const said = new Set(first.issues.map(textOf));
    const later = judge(lackingAll(object, mistyped)).issues;
    issues.push(...later.filter((problem) => !said.has(textOf(problem)) && !isSideEffect(problem) && holds(problem)));
  }
  return { issues, warnings: [...first.warnings.filter(holds), ...unknowns.flatMap(undefinedVariable)] };
}

function undefinedVariable({ path, variable, isUndefined }: UnknownValue): Problem[] {
  const message = `nothing defines the variable ${variable}, so Flux puts nothing in its place; write $\${${variable}} to keep the text`;
  return isUndefined ? [{ field: fieldName(path), path, reason: "Unchecked", message }] : [];
}

function textOf({ field, message }: Problem): string {
  return `${field}: ${message}`;
}

/** A copy without some fields. An item of a list becomes a number instead, so that the others keep their places. */
function lackingAll(object: unknown, places: { path: Path }[]): unknown {
  const copy = structuredClone(object);
  for (const { path } of places) {
    const [parent, key = ""] = [valueAt(copy, path.slice(0, -1)), path.at(-1)];
    if (isObject(parent)) delete parent[key];
    else if (getOwn(parent, key) !== undefined) setOwn(parent as object, key, 1);
  }
  return copy;
}

/** Some paths, and how another path stands to them. */
export class PathSet {
  private readonly starts = new Set<string>();
  private readonly whole = new Set<string>();

  constructor(paths: Path[]) {
    for (const path of paths) {
      this.whole.add(JSON.stringify(path));
      for (let depth = 0; depth <= path.length; depth++) this.starts.add(JSON.stringify(path.slice(0, depth)));
    }
  }

  /** Whether a path is one of them, or lies inside one. */
  covers(path: Path): boolean {
    return path.some((_, index) => this.whole.has(JSON.stringify(path.slice(0, index + 1))));
  }

  /** Whether a path is one of them, or holds one. */
  leadsTo(path: Path): boolean {
    return this.starts.has(JSON.stringify(path));
  }
}
