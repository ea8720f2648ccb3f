import type { Input } from "./input.js";
import { toPlain } from "./objects.js";
import { toPatchPath, type PointerEnd } from "./pointer.js";

/** One step of an RFC 6902 patch. */
export type JsonPatchOperation =
  | { op: "add" | "replace" | "test"; path: string; value: unknown }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; from: string; path: string };

/** An immutable list of operations on one kind. Each method returns a longer list. */
export interface JsonPatchBuilder<Root> {
  /** Sets a field, inserts before an index, or appends at `last`. The parent must exist. */
  add<Value>(pointer: PointerEnd<Root, Value>, value: NoInfer<Value | Input<Value>>): JsonPatchBuilder<Root>;
  /** Removes a value, which must exist. */
  remove(pointer: PointerEnd<Root, unknown>): JsonPatchBuilder<Root>;
  /** Replaces a value, which must exist. */
  replace<Value>(pointer: PointerEnd<Root, Value>, value: NoInfer<Value | Input<Value>>): JsonPatchBuilder<Root>;
  /** Fails the whole patch unless the value is equal. */
  test<Value>(pointer: PointerEnd<Root, Value>, value: NoInfer<Value | Input<Value>>): JsonPatchBuilder<Root>;
  /** Removes the value at `from` and adds it at `to`. */
  move<Value>(from: PointerEnd<Root, NoInfer<Value>>, to: PointerEnd<Root, Value>): JsonPatchBuilder<Root>;
  /** Adds the value at `from` at `to` as well. */
  copy<Value>(from: PointerEnd<Root, NoInfer<Value>>, to: PointerEnd<Root, Value>): JsonPatchBuilder<Root>;
  /** The operations as plain JSON. Send them as `application/json-patch+json`. */
  build(): JsonPatchOperation[];
}

/** Starts a JSON Patch whose pointers and values are checked against one kind. */
export function jsonPatch<Root>(kind: { readonly pointer: PointerEnd<Root, unknown> }): JsonPatchBuilder<Root>;
export function jsonPatch<Root>(): JsonPatchBuilder<Root> {
  return patchOf([]);
}

function patchOf<Root>(operations: JsonPatchOperation[]): JsonPatchBuilder<Root> {
  const append = (operation: JsonPatchOperation): JsonPatchBuilder<Root> => {
    // JSON would drop the key, and the server would read that as null.
    if ("value" in operation && operation.value === undefined) {
      throw new TypeError(`${operation.op} at ${operation.path} needs a value. To delete a field, use remove.`);
    }
    return patchOf([...operations, toPlain(operation) as JsonPatchOperation]);
  };
  return {
    add: (pointer, value) => append({ op: "add", path: toPatchPath(pointer, true), value }),
    remove: (pointer) => append({ op: "remove", path: toPatchPath(pointer) }),
    replace: (pointer, value) => append({ op: "replace", path: toPatchPath(pointer), value }),
    test: (pointer, value) => append({ op: "test", path: toPatchPath(pointer), value }),
    move: (from, to) => append({ op: "move", from: toPatchPath(from), path: toPatchPath(to, true) }),
    copy: (from, to) => append({ op: "copy", from: toPatchPath(from), path: toPatchPath(to, true) }),
    build: () => toPlain(operations) as JsonPatchOperation[],
  };
}
