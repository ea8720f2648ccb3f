// The engine is given an object with variables and encrypted text still in it. This drops what may hang on those.

import { fieldName, getOwn, isObject, setOwn } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { distinctBy, groupBy } from "../base/lists.js";
import { valueAt } from "../base/values.js";
import type { Manifest } from "../manifests/types.js";
import { identityOf } from "./faults.js";
import { readsValue } from "./rule-reads.js";
import type { Fault } from "./types.js";

/** Whether the server checks no further, as for text where a number belongs, or runs no CEL rule. */
export function stopsChecks({ check, reason }: Fault): boolean {
  return (
    reason === "TypeInvalid" ||
    (check === "decoding" && reason === "Invalid") ||
    (check === "schema" && ["NotSupported", "TooLong", "TooMany"].includes(reason))
  );
}

/** The faults that an object has whatever its unknown values turn out to be. */
export function certainFaults({ object, unknowns = [] }: Manifest, judge: (object: unknown) => Fault[]): Fault[] {
  const first = judge(object);
  if (unknowns.length === 0) return first;
  const paths = unknowns.map(({ path }) => path);
  const unknown = new PathSet(paths);
  const keys = new PathSet(unknowns.filter(({ inKey }) => inKey).map(({ path }) => path));

  // The server's later checks run once more without the values that stopped them.
  const mistyped = first.filter((fault) => stopsChecks(fault) && unknown.covers(fault.path)).map(({ path }) => path);
  const typed = without(object, mistyped, 1);
  const later = mistyped.length > 0 ? judge(typed).filter((fault) => !isSideEffect(fault, mistyped, object)) : [];
  const faults = [
    ...first,
    ...later.filter((fault) => !first.some((other) => identityOf(other) === identityOf(fault))),
  ];

  // A kind's own code may compare any two fields. What it finds without the unknown values too does not depend on them.
  let regardless: Map<string, Fault[]> | undefined;
  return faults.flatMap((fault) => {
    const { check, path, reason, source } = fault;
    if (keys.covers(path)) return [];
    if (reason === "UnknownField") return fault;
    if (unknown.covers(path)) return [];
    if (source) return paths.some((each) => readsValue(source, each)) ? [] : fault;
    if (check === "alternatives") return unknown.leadsTo(path) ? [] : fault;
    if (check !== "object" && check !== "pod-template") return fault;
    const others = paths.filter((each) => typeof valueAt(typed, each) === "string" || keys.covers(each));
    regardless ??= groupBy(judge(without(typed, others, "a")), identityOf);
    return regardless.get(identityOf(fault))?.shift() ?? [];
  });
}

/** Whether a fault may come of taking some fields out. */
function isSideEffect({ path, reason }: Fault, gone: Path[], object: unknown): boolean {
  const isBeside = gone.some((each) => fieldName(each.slice(0, -1)) === fieldName(path.slice(0, -1)));
  return new PathSet(gone).leadsTo(path) || (reason !== "Required" && isBeside && valueAt(object, path) === undefined);
}

/** A copy without some fields. An item of a list becomes `item` instead, so that the others keep their places. */
function without(object: unknown, paths: Path[], item: unknown): unknown {
  const copy = structuredClone(object);
  for (const path of distinctBy(paths, fieldName)) {
    const [parent, key = ""] = [valueAt(copy, path.slice(0, -1)), path.at(-1)];
    if (isObject(parent)) delete parent[key];
    else if (getOwn(parent, key) !== undefined) setOwn(parent as object, key, item);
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
