import { isObject, setOwn, toPlain } from "../../objects.js";
import type { ValidateOptions, ValidationResult } from "../../result.js";
import { nodeOf, type Schema } from "../../schema.js";
import type { Table } from "../../table.js";
import { Run, unreadable } from "../run.js";
import { Judge, newTrial, schemaOfItem } from "./judge.js";

const judges = /* @__PURE__ */ new WeakMap<Table, Judge>();

/** JSON Schema's verdict on a value of a plain schema. Never throws. */
export function validatePlain(table: Table, value: unknown, options?: ValidateOptions): ValidationResult<unknown> {
  const { schema, parts = [] } = table;
  let judge = judges.get(table);
  if (!judge) judges.set(table, (judge = new Judge(parts)));
  try {
    const copy = toPlain(value);
    const run = new Run(options?.unknownFields, false);
    judge.trial = newTrial(run.unknownFields);
    judge.check(schema, copy, run);
    complete(schema, copy, judge);
    const checkRules = parts.find((part) => part.checkRules)?.checkRules;
    checkRules?.({ schema: nodeOf(schema), value: copy, old: undefined, parts, isResource: false }, run);
    return run.result(copy);
  } catch (error) {
    return unreadable(error);
  } finally {
    // The memos would keep the value alive.
    judge.trial = newTrial(undefined);
  }
}

/** Fills in the defaults of a value that has been judged, and drops the keys that a closed object has no place for. */
function complete(schema: Schema, value: unknown, judge: Judge): void {
  const node = nodeOf(schema);
  if (node.union) {
    const member = judge.trial.members.get(node)?.get(value);
    if (member) complete(member, value, judge);
  } else if (Array.isArray(value)) {
    value.forEach((item, index) => {
      const inner = schemaOfItem(node, index);
      if (inner) complete(inner, item, judge);
    });
  } else if (isObject(value)) {
    for (const [key, field] of Object.entries(node.properties ?? {})) {
      const fallback = nodeOf(field).default;
      if (fallback === undefined || Object.hasOwn(value, key) || node.conditional?.includes(key)) continue;
      setOwn(value, key, toPlain(fallback));
    }
    for (const [key, child] of Object.entries(value)) {
      const [inner] = judge.schemasOfKey(node, key);
      if (inner) complete(inner, child, judge);
      else if (node.closed) Reflect.deleteProperty(value, key);
    }
  }
}
