import { toPlain } from "../../objects.js";
import type { ValidateOptions, ValidationResult } from "../../result.js";
import { nodeOf } from "../../schema.js";
import type { Table } from "../../table.js";
import { Run, unreadable } from "../run.js";
import { Completion } from "./completion.js";
import { adopt, PlainJudge, newTrial } from "./judge.js";
import { holdToType } from "./typing.js";

const judges = /* @__PURE__ */ new WeakMap<Table, PlainJudge>();

/** JSON Schema's verdict on a value of a plain schema. Never throws. */
export function validatePlain(table: Table, value: unknown, options?: ValidateOptions): ValidationResult<unknown> {
  return judged(table, value, options, false);
}

/** Whether a value is valid and has its type as it stands. A Date is no string until `parse` has made one of it. */
export function hasPlainType(table: Table, value: unknown): boolean {
  return judged(table, value, { "~typed": true }, true).valid;
}

function judged(
  table: Table,
  value: unknown,
  options: ValidateOptions | undefined,
  isGuard: boolean,
): ValidationResult<unknown> {
  const { schema, parts = [] } = table;
  let judge = judges.get(table);
  if (!judge) judges.set(table, (judge = new PlainJudge(parts)));
  try {
    let copy = toPlain(value);
    const run = new Run(options?.unknownFields, false, options?.["~typed"]);
    judge.trial = newTrial(run.unknownFields);
    const completion = new Completion(judge);
    if (judge.check(schema, copy, run)) {
      copy = holdToType(schema, copy, isGuard ? value : copy, { judge, run, isGuard });
      completion.apply(schema, copy, run);
    }
    const checkRules = parts.find((part) => part.checkRules)?.checkRules;
    if (!checkRules) return run.result(copy);

    const byRules = (): Run => {
      const own = new Run(run.unknownFields, false);
      checkRules({ schema: nodeOf(schema), value: copy, old: undefined, parts, isResource: false }, own);
      return own;
    };
    // A rule may count on a default, or be broken by one.
    const filled = byRules();
    const unfilled = !filled.result(copy).valid && completion.undo() ? byRules() : undefined;
    adopt((unfilled?.result(copy).valid ? unfilled : filled).findings, run);
    return run.result(copy);
  } catch (error) {
    return unreadable(error);
  } finally {
    // The memos would keep the value alive.
    judge.trial = newTrial(undefined);
  }
}
