// Where the stored object has managed fields, the server is not given the manifest but what an apply makes of both.
import { fieldAt, NO_FIELDS, pathsOf } from "../../../runtime/apply/field-set.js";
import { type Manager, managersOf, withManagers } from "../../../runtime/apply/managers.js";
import { strayNullsIn } from "../../../runtime/apply/merge.js";
import { lastAppliedOf, recordApply } from "../../../runtime/apply/ownership.js";
import { PatchError } from "../../../runtime/apply/patch-error.js";
import { type Shape, shapeOf } from "../../../runtime/apply/shape.js";
import { fieldName, getOwn, type PlainObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { listAt, startsWith, valueAt } from "../../base/values.js";
import type { Definition } from "../../model/types.js";
import { decodedBy, tableOf } from "../engine.js";
import { isIssue, issueAt, warningAt } from "../faults.js";
import type { Fault, Subject } from "../types.js";
import { applierOf } from "./applier.js";
import { mergeOnClient } from "./client-side.js";

const STRAY_NULL =
  "ends up null in a server-side apply, which the server refuses; give it a value, or leave out the field and all that is in it";

interface AppliedObject {
  object: PlainObject;
  conflicts: Manager[];
  /** Where server-side apply leaves a null that the schema refuses. */
  nulls: Path[];
}

/** The faults that `judge` finds in the object that an apply would store, each at its place in the manifest. */
export function judgedAsApplied(
  subject: Subject,
  judge: (subject: Subject) => Fault[] | undefined,
): Fault[] | undefined {
  const { manifest, definition } = subject;
  const merged = definition?.resource && mergedOf(subject, definition);
  if (!merged) return judge(subject);
  const { object, conflicts, nulls } = merged;
  const shape = shapeOf(tableOf(definition));
  const unknowns = manifest.unknowns?.map((unknown) => ({
    ...unknown,
    path: samePlace(shape, unknown.path, manifest.object, object),
  }));
  const faults = judge({ ...subject, manifest: { ...manifest, object, unknowns } })?.flatMap((fault) => {
    const path = samePlace(shape, fault.path, object, manifest.object);
    const isKept = path.length < fault.path.length || isOnlyIn(object, fault.path, manifest.object, path);
    if (!isKept) return { ...fault, path, field: fault.field.replace(fieldName(fault.path), () => fieldName(path)) };
    const message = `${fault.message} (the apply keeps this from the stored object)`;
    return isIssue(fault) ? { ...fault, path, message } : [];
  });
  const refusedNulls = nulls
    .map((path) => samePlace(shape, path, object, manifest.object))
    .filter((path) => !faults?.some((fault) => isIssue(fault) && startsWith(fault.path, path)))
    .map((path) => ({ ...issueAt("deployer", "TypeInvalid", path, STRAY_NULL), safeMessage: STRAY_NULL }));
  // A value that is not known may well be the stored one.
  const isKnown = ({ path }: Fault): boolean => !manifest.unknowns?.some((each) => startsWith(each.path, path));
  return (
    faults && [
      ...faults,
      ...refusedNulls,
      ...conflicts.flatMap((other) => conflictsWith(other, shape, manifest.object)).filter(isKnown),
    ]
  );
}

function isOnlyIn(merged: unknown, there: Path, manifest: unknown, here: Path): boolean {
  return valueAt(merged, there) !== undefined && valueAt(manifest, here) === undefined;
}

function mergedOf({ manifest, old }: Subject, definition: Definition): AppliedObject | undefined {
  const managers = managersOf(old);
  if (!old || managers.length === 0) return undefined;
  const table = tableOf(definition);
  const shape = shapeOf(table);
  // What the schema does not know of the stored object is no fault of the manifest.
  const live = withManagers(decodedBy(definition, old), []);
  const config = withManagers(manifest.object, []);
  const applier = applierOf(managers, { shape, live, config, build: manifest.build });
  if (!applier) {
    try {
      const sides = { last: lastAppliedOf(live), live, config };
      return { object: mergeOnClient(shape, sides, table.builtin === true), conflicts: [], nulls: [] };
    } catch (error) {
      // Judged alone, the manifest is told which key it lacks.
      if (error instanceof PatchError) return undefined;
      throw error;
    }
  }
  const ignored = table.statusSubresource ? fieldAt(["status"]) : NO_FIELDS;
  const write = { shape, manager: applier.name, apiVersion: manifest.apiVersion, subresource: "", time: "", ignored };
  const { object, conflicts } = recordApply(write, withManagers(live, applier.managers), config, {});
  const strays = table.builtin ? [] : strayNullsIn(shape, object);
  return {
    object: withManagers(object, []),
    // Flux and Argo CD always force.
    conflicts: applier.name === "kubectl" ? conflicts : [],
    nulls: strays.filter(([first]) => first !== "status" || !table.statusSubresource),
  };
}

/** Warnings, as nothing shows whether the apply will be forced. */
function conflictsWith({ manager, fields }: Manager, shape: Shape, config: PlainObject): Fault[] {
  const message = `is changed from what "${manager}" has set, which kubectl apply --server-side refuses without --force-conflicts`;
  return pathsOf(fields).map((steps) => {
    const path: Path = [];
    let here = shape;
    for (const step of steps) {
      path.push(step.startsWith("f:") ? step.slice(2) : indexOf(here, valueAt(config, path), step));
      here = here.at(step);
    }
    return { ...warningAt("deployer", "Conflict", path, message), safeMessage: message };
  });
}

function indexOf(shape: Shape, list: unknown, step: string): number {
  return listAt(list).findIndex((item) => shape.stepOf(item) === step);
}

/** A merge moves the items of a list. Where `to` lacks the item, the path ends at its list. */
function samePlace(shape: Shape, [step, ...rest]: Path, from: unknown, to: unknown): Path {
  if (step === undefined) return [];
  if (typeof step === "string")
    return [step, ...samePlace(shape.field(step), rest, getOwn(from, step), getOwn(to, step))];
  const item = getOwn(from, step);
  const key = shape.hasItems && item !== undefined ? shape.stepOf(item) : undefined;
  // Of items that repeat a key, each stands for the one that is as many repeats in.
  const positions = (list: unknown): number[] =>
    listAt(list).flatMap((each, index) => (shape.stepOf(each) === key ? index : []));
  const index = key === undefined ? step : positions(to)[positions(from).indexOf(step)];
  return index === undefined ? [] : [index, ...samePlace(shape.item, rest, item, getOwn(to, index))];
}
