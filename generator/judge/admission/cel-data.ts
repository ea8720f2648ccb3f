// Between JSON and CEL. A policy sees objects with no schema, so a value's type is that of its JSON.
import { work } from "../../../runtime/cel/budget.js";
import {
  CelError,
  fail,
  isA,
  list,
  read,
  type List,
  type Mapping,
  type Slot,
  type Value,
} from "../../../runtime/cel/values.js";
import { getOwn, isObject, setOwn, type PlainObject } from "../../../runtime/objects.js";

export interface CelReading {
  /** The texts that stand for values that are not known. */
  unknowns: ReadonlySet<unknown>;
  /** Called each time that one is read. */
  onUnknown: () => void;
}

/** An unknown value is an error, which `&&`, `||`, `all` and `exists` absorb just where it does not matter. */
const NOT_KNOWN = new CelError("a value is not known");

export function toCel(data: unknown, reading: CelReading): Slot {
  const { unknowns } = reading;
  if (unknowns.has(data)) return NOT_KNOWN;
  if (typeof data === "number") return Number.isInteger(data) && Math.abs(data) < 2 ** 63 ? BigInt(data) : data;
  if (Array.isArray(data)) {
    work(data.length);
    const items = data.map((item) => toCel(item, reading));
    return items.includes(NOT_KNOWN) ? NOT_KNOWN : fromObject(list(items));
  }
  if (!isObject(data)) return (data ?? null) as Value;
  const keys = Object.keys(data);
  if (keys.some((key) => unknowns.has(key))) return NOT_KNOWN;
  const make = (key: string): Slot | undefined =>
    Object.hasOwn(data, key) ? toCel(getOwn(data, key), reading) : undefined;
  return fromObject(
    lazyMap(keys, make, (slot) => {
      if (slot === NOT_KNOWN) reading.onUnknown();
    }),
  );
}

/** Marks a collection as read from an object, and not built by an expression. */
function fromObject<Collection extends List | Mapping>(collection: Collection): Collection {
  return Object.assign(collection, { isData: true });
}

/** The key that tells `Object{…}` and `JSONPatch{…}` from a map. */
export const STRUCT = "\0struct";

function isBuilt(slot: Slot | undefined): slot is List | Mapping {
  if (slot === undefined || slot instanceof CelError || !(isA(slot, "list") || isA(slot, "map"))) return false;
  return !("isData" in slot) && !(slot.type === "map" && slot.find(STRUCT));
}

/** Each value is made once, when it is first read. */
export function lazyMap(
  keys: string[],
  make: (key: string) => Slot | undefined,
  onRead: (slot: Slot | undefined, key: string) => void,
): Mapping {
  const made = new Map<string, Slot | undefined>();
  return {
    type: "map",
    size: keys.length,
    keys: () => keys,
    find(key) {
      if (typeof key !== "string") return undefined;
      if (!made.has(key)) made.set(key, make(key));
      onRead(made.get(key), key);
      return made.get(key);
    },
  };
}

/** Throws `CelError` for a value that JSON cannot hold, or with `isConfiguration`, that the server cannot apply. */
export function toJson(slot: Slot, isConfiguration: boolean): unknown {
  const value = read(slot);
  work(1);
  const scalar = isA(value, "uint") ? value.value : value;
  if (typeof scalar === "bigint") return Number.isSafeInteger(Number(scalar)) ? Number(scalar) : scalar;
  if (typeof value !== "object" || value === null) return value;
  if (value.type === "list") {
    if (isConfiguration && value.items.some(isBuilt))
      fail("the server cannot apply a list that holds a list or a map; write each item as Object.<path>{…}");
    return value.items.map((item) => toJson(item, isConfiguration));
  }
  if (value.type === "bytes") return Buffer.from(value.value, "latin1").toString("base64");
  if (value.type !== "map") return fail(`a patch cannot hold a value of the type ${value.type}`);
  const object: PlainObject = {};
  for (const key of value.keys().filter((each) => each !== STRUCT)) {
    const field = value.find(key) ?? null;
    if (isConfiguration && field === null && !("isData" in value))
      fail("an apply configuration cannot hold null; remove a field with a JSON Patch");
    if (isConfiguration && isBuilt(value) && isBuilt(field))
      fail("the server cannot apply a map that holds a list or a map; write the outer one as Object.<path>{…}");
    setOwn(object, typeof key === "string" ? key : fail("a key must be a string"), toJson(field, isConfiguration));
  }
  return object;
}
