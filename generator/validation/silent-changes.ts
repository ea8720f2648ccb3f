// What a change of schemas does to an object that both of them accept.

import { fingerprint, getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { adviseDefault, adviseDropped } from "../diff/wording.js";
import { decodedBy, serverFaults } from "../judge/engine.js";
import { issueAt } from "../judge/faults.js";
import type { Fault } from "../judge/types.js";
import { apiVersionOf } from "../model/query.js";
import type { Definition, Json } from "../model/types.js";

type Written = Record<string, unknown>;

/** The fields that an object leaves out, and whose default is now another, or gone. */
export function changedDefaults(object: Written, before: Definition, after: Definition): Fault[] {
  // A built-in kind's defaults are in its code.
  if (before.flavor !== "custom") return [];
  const visit = (given: unknown, old: unknown, current: unknown, path: Path): Fault[] => {
    if (old === undefined || (path.length === 1 && ["metadata", "status"].includes(String(path[0])))) return [];
    if (given === undefined || given === null) {
      if (isObject(old) && isObject(current)) given = {};
      else if (fingerprint(old) === fingerprint(current)) return [];
      else return [issueAt("schema", "DefaultChanged", path, adviseDefault(old as Json, current as Json | undefined))];
    }
    if (typeof old !== "object" || !old || typeof current !== "object") return [];
    const steps: Path = Array.isArray(old) ? [...old.keys()] : Object.keys(old);
    return steps.flatMap((step) =>
      visit(getOwn(given, step), getOwn(old, step), getOwn(current, step), [...path, step]),
    );
  };
  return visit(object, decodedBy(before, object), decodedBy(after, object), []);
}

/** The fields of an object that the storage version does not declare. */
export function droppedFields(object: Written, storage: Definition | undefined): Fault[] {
  if (!storage) return [];
  const apiVersion = apiVersionOf(storage);
  return serverFaults(storage, { ...object, apiVersion })
    .filter(({ reason, path }) => reason === "UnknownField" && path[0] !== "status")
    .map(({ path }) => issueAt("object", "UnknownField", path, adviseDropped(apiVersion)));
}
