// RFC 6902 as the server has it: an index may count from the end, and a field that is missing reads as null.
import { getOwn, isObject, setOwn, toPlain, type PlainObject } from "../objects.js";
import { FailedTest, PatchError } from "./patch-error.js";
import { goJson, isEqual } from "./values.js";

/** Copying could otherwise double an object with each operation. */
const MOST_COPIED = 3 * 1024 * 1024;

type PatchPlace = [holder: PlainObject | unknown[], step: string];

/** The patched copy of an object. Throws `PatchError`. */
export function applyJsonPatch(object: unknown, operations: unknown): unknown {
  if (!Array.isArray(operations) || !operations.every(isObject)) {
    throw new PatchError("a JSON Patch must be a list of operations", true);
  }
  const root = { object: toPlain(object) };
  let copied = 0;
  for (const { op, path, from, value = null } of operations) {
    if (op === "add") insert(placeOf(root, path), toPlain(value));
    else if (op === "remove") remove(placeOf(root, path));
    else if (op === "replace") replace(placeOf(root, path), toPlain(value));
    else if (op === "move") {
      const moved = remove(placeOf(root, from));
      insert(placeOf(root, path), moved);
    } else if (op === "copy") {
      const copy = toPlain(read(placeOf(root, from)));
      if ((copied += goJson(copy).length) > MOST_COPIED) throw new PatchError("the patch copies too much");
      insert(placeOf(root, path), copy);
    } else if (op !== "test") throw new PatchError(`${goJson(op)} is not an operation`);
    else if (!isEqual(read(placeOf(root, path)), value)) throw new FailedTest(`the test of ${goJson(path)} failed`);
  }
  return root.object;
}

function placeOf(root: { object: unknown }, pointer: unknown): PatchPlace {
  if (typeof pointer !== "string" || !/^(\/|$)/.test(pointer)) throw new PatchError(`${goJson(pointer)} is not a path`);
  let place: PatchPlace = [root, "object"];
  for (const step of pointerSteps(pointer)) {
    const holder = read(place);
    if (!isObject(holder) && !Array.isArray(holder)) throw new PatchError(`the parent of ${pointer} is missing`);
    place = [holder, step];
  }
  return place;
}

function indexOf(step: string, length: number): number {
  const index = /^[+-]?\d+$/.test(step) ? Number(step) : NaN;
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  throw new PatchError(`the list has no index ${step}`);
}

function read([holder, step]: PatchPlace): unknown {
  return (Array.isArray(holder) ? holder[indexOf(step, holder.length)] : getOwn(holder, step)) ?? null;
}

function insert([holder, step]: PatchPlace, value: unknown): void {
  if (!Array.isArray(holder)) setOwn(holder, step, value);
  else holder.splice(step === "-" ? holder.length : indexOf(step, holder.length + 1), 0, value);
}

function replace([holder, step]: PatchPlace, value: unknown): void {
  setOwn(holder, Array.isArray(holder) ? indexOf(step, holder.length) : step, value);
}

function remove([holder, step]: PatchPlace): unknown {
  const value = read([holder, step]);
  if (Array.isArray(holder)) holder.splice(indexOf(step, holder.length), 1);
  else if (Object.hasOwn(holder, step)) Reflect.deleteProperty(holder, step);
  else throw new PatchError(`there is no field ${step} to remove`);
  return value;
}

/** The keys that a JSON Pointer names. */
export function pointerSteps(pointer: string): string[] {
  const [, ...steps] = pointer.split("/");
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
