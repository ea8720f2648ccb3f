import type { Input } from "./input.js";
import { getOwn, isObject, setOwn, toPlain } from "./objects.js";
import type { Path } from "./result.js";
import { nodeOf, type Schema } from "./schema.js";

/**
 * A typed path to a `Value` inside a `Root`. Fields are properties, `at(index)` and `at(key)` enter lists and maps,
 * and `last` is the end of a list.
 */
export type Pointer<Root, Value = Root> = PointerEnd<Root, Value> & Steps<Root, Value>;

/** Where a pointer starts and ends. Functions ask for no more than this, which keeps the compiler's work small. */
export interface PointerEnd<Root, Value> {
  /** For the compiler only. */
  readonly "~pointer": { root: Root; value: Value };
}

type Steps<Root, Value> = unknown extends Value
  ? { at(key: string | number): Pointer<Root, unknown> }
  : FieldSteps<Root, Merged<Declared<ObjectsIn<Value>>>> &
      MapSteps<Root, ObjectsIn<Value>> &
      ListSteps<Root, Extract<Value, readonly unknown[]>>;

type ObjectsIn<Value> = Exclude<Extract<Value, object>, string | readonly unknown[]>;

/** An object's own fields, without its index signature and its reference marker. */
type Declared<T> = { [Key in keyof T as string extends Key ? never : Exclude<Key, number | "~target">]: T[Key] };

/** One object with the fields of every member of a union. A single object is kept, and with it its hover text. */
type Merged<T> = [T] extends [never]
  ? unknown
  : [KeysOf<T>] extends [keyof T]
    ? Pick<T, keyof T>
    : { [Key in KeysOf<T>]: ValuesAt<T, Key> };

type KeysOf<T> = T extends unknown ? keyof T : never;

type ValuesAt<T, Key> = T extends unknown ? T[Key & keyof T] : never;

type FieldSteps<Root, T> = { readonly [Key in keyof T]-?: Pointer<Root, Exclude<T[Key], undefined>> };

type MapSteps<Root, T> =
  string extends KeysOf<T>
    ? "at" extends KeysOf<Declared<T>>
      ? unknown
      : { at(key: string): Pointer<Root, Exclude<MapValues<T>, undefined>> }
    : unknown;

type MapValues<T> = T extends unknown ? (string extends keyof T ? T[string & keyof T] : never) : never;

type ListSteps<Root, List extends readonly unknown[]> = [List] extends [never]
  ? unknown
  : {
      at(index: number): Pointer<Root, List[number]>;
      /** JSON Patch's `-`: writing here appends, and `getAt` reads the last item. */
      readonly last: Pointer<Root, List[number]>;
    };

/** The step that `last` stands for. A number, as `-` may be a key of a map. */
const LAST = -1;

/** A registered symbol, so that pointers work with another package's copy of these functions. */
const PATH_KEY = "crd-gen.pointer.path";

export function rootPointer<T>(schema: Schema): Pointer<T> {
  return pointerAt([], [schema]) as Pointer<T>;
}

/** The schemas only settle whether `at` and `last` are fields here, so none is needed below `metadata`. */
function pointerAt(path: Path, schemas: Schema[]): object {
  const get = (_target: object, key: string | symbol): unknown => {
    if (typeof key === "symbol") return key === Symbol.for(PATH_KEY) ? path : undefined;
    const nodes = schemas.flatMap(alternatives).map(nodeOf);
    const fields = nodes.flatMap<Schema>(({ properties = {} }) =>
      Object.hasOwn(properties, key) ? (properties[key] as Schema) : [],
    );
    if (fields.length > 0 || (key !== "at" && key !== "last")) return pointerAt([...path, key], fields);

    const items = nodes.flatMap<Schema>((node) => node.items ?? node.additionalProperties ?? []);
    if (key === "last") return pointerAt([...path, LAST], items);
    return (step: string | number) => {
      if (typeof step !== "string" && !(Number.isInteger(step) && step >= 0)) {
        throw new RangeError(
          `at() takes a key or an index from 0, not ${String(step)}. For the end of a list, use last.`,
        );
      }
      return pointerAt([...path, step], items);
    };
  };
  return new Proxy({}, { get });
}

function alternatives(schema: Schema): Schema[] {
  const { union, oneOf, anyOf } = nodeOf(schema);
  return union ? (oneOf ?? anyOf ?? []).flatMap(alternatives) : [schema];
}

function pathOf(pointer: unknown): Path {
  const path = (pointer as { [key: symbol]: Path | undefined } | undefined)?.[Symbol.for(PATH_KEY)];
  if (!path) throw new TypeError("Expected a pointer, such as Kind.pointer.metadata.name.");
  return path;
}

/** The pointer as RFC 6901 text, such as `/spec/rules/0/name`. */
export function toJsonPointer(pointer: PointerEnd<unknown, unknown>): string {
  const escape = (step: string | number): string => String(step).replaceAll("~", "~0").replaceAll("/", "~1");
  return pathOf(pointer)
    .map((step) => (step === LAST ? "/-" : `/${escape(step)}`))
    .join("");
}

/** As `toJsonPointer`, for a patch. There `-` is no item, so it may only end a path that is written to. */
export function toPatchPath(pointer: PointerEnd<unknown, unknown>, mayAppend = false): string {
  const text = toJsonPointer(pointer);
  if (!(mayAppend ? pathOf(pointer).slice(0, -1) : pathOf(pointer)).includes(LAST)) return text;
  throw new RangeError(`Cannot patch ${text}: in a patch, last is only a place to append. Use at(index).`);
}

/** The value at a pointer, or `undefined` when it or one of its parents is absent. */
export function getAt<Root, Value>(object: NoInfer<Root>, pointer: PointerEnd<Root, Value>): Value | undefined {
  return pathOf(pointer).reduce<unknown>((parent, step) => {
    if (typeof step === "number") return Array.isArray(parent) ? parent.at(step) : undefined;
    return isObject(parent) ? getOwn(parent, step) : undefined;
  }, object) as Value | undefined;
}

/**
 * A deep copy of the object with a value set, or removed when it is `undefined`. Missing parents are created.
 * `last` and `at(length)` append, and an index beyond that throws.
 */
export function setAt<Root, Value>(
  object: NoInfer<Root>,
  pointer: PointerEnd<Root, Value>,
  value: NoInfer<Value | Input<Value>> | undefined,
): Root {
  const copy = toPlain(object);
  if (value === undefined && getAt(object, pointer) === undefined) return copy as Root;

  const write = (parent: unknown, [step, ...rest]: Path): unknown => {
    if (step === undefined) return toPlain(value);
    if (typeof step === "string") {
      const fields = isObject(parent) ? parent : {};
      const child = write(getOwn(fields, step), rest);
      if (child === undefined) Reflect.deleteProperty(fields, step);
      else setOwn(fields, step, child);
      return fields;
    }
    const items: unknown[] = Array.isArray(parent) ? parent : [];
    const end = value === undefined ? items.length - 1 : items.length;
    const index = step === LAST ? end : step;
    if (index > items.length) {
      throw new RangeError(
        `Cannot set ${toJsonPointer(pointer)}: index ${String(index)} would leave a gap in the list.`,
      );
    }
    const child = write(items[index], rest);
    if (child === undefined) items.splice(index, 1);
    else items[index] = child;
    return items;
  };
  return write(copy, pathOf(pointer)) as Root;
}
