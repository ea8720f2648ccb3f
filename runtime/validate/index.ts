import { getOwn, isObject, serialized } from "../objects.js";
import type { ValidateOptions, ValidationResult } from "../result.js";
import type { SchemaNode } from "../schema.js";
import type { KindTable } from "../table.js";
import { apiVersionOf, checkIdentity, KindValidator } from "./kind.js";
import { ANYTHING, Compiler } from "./reader.js";
import { Run, unreadable } from "./run.js";

const LIST: SchemaNode = {
  type: "object",
  properties: { apiVersion: ANYTHING, kind: ANYTHING, metadata: { metadata: "list" }, items: { type: "array" } },
};

const kindValidators = /* @__PURE__ */ new WeakMap<KindTable, KindValidator>();

/** The API server's verdict on creating an object, or on updating `options.old` to it. Never throws. */
export function validateKind(
  table: KindTable,
  value: unknown,
  options?: ValidateOptions,
  run = new Run(options?.unknownFields, table.kind === "Secret", options?.["~typed"]),
): ValidationResult<unknown> {
  try {
    let validator = kindValidators.get(table);
    if (!validator) kindValidators.set(table, (validator = new KindValidator(table)));
    return validator.validate(value, options, run);
  } catch (error) {
    return unreadable(error);
  }
}

/** Validates a `<Kind>List` and each of its items. Those of `options.old` pair with them by namespace and name. */
export function validateList(table: KindTable, value: unknown, options?: ValidateOptions): ValidationResult<unknown> {
  try {
    const run = new Run(options?.unknownFields, table.kind === "Secret");
    const list = new Compiler("builtin", [], "pruned").readerOf(LIST).read(value, run);
    if (list === null) run.report("decoding", "TypeInvalid", "must be an object, not null");
    if (!isObject(list)) return run.result(list);
    const apiVersion = apiVersionOf(table);
    checkIdentity("apiVersion", list["apiVersion"], apiVersion, run);
    checkIdentity("kind", list["kind"], table.listKind ?? `${table.kind}List`, run);

    const stored = new Map(itemsOf(options?.old).map((item) => [identityOf(item), item]));
    const notices = new Set<string>();
    list["items"] = itemsOf(list).map((item, index) => {
      // The server leaves `apiVersion` and `kind` out of the items of a built-in kind's list.
      const whole = isObject(item) ? { apiVersion, kind: table.kind, ...item } : item;
      const result = validateKind(table, whole, { ...options, old: stored.get(identityOf(item)) });
      for (const { reason, message, path } of result.issues)
        run.report("object", reason, message, "items", index, ...path);
      for (const { reason, message, path } of result.warnings) {
        if (path.length > 0) run.report("warning", reason, message, "items", index, ...path);
        else if (notices.size < notices.add(message).size) run.report("warning", reason, message);
      }
      return result.valid ? result.value : item;
    });
    return run.result(list);
  } catch (error) {
    return unreadable(error);
  }
}

function itemsOf(list: unknown): unknown[] {
  const items = getOwn(serialized(list), "items");
  return Array.isArray(items) ? items : [];
}

function identityOf(item: unknown): string {
  const metadata = getOwn(item, "metadata");
  return [getOwn(metadata, "namespace"), getOwn(metadata, "name")].join("/");
}
