import { InputError } from "../../base/errors.js";
import { compareSides } from "../../plan/index.js";
import type { Plan } from "../../plan/types.js";
import { withValidation } from "../../validation/sides.js";
import type { ValidationOptions } from "../../validation/settings.js";

export interface PlanOptions extends ValidationOptions {
  /** What is deployed now. A git ref with no path, such as `git:main`, stands for the same inputs at that ref. */
  old: string[];
}

/** Builds some inputs and their old version, and lists each object that is created, updated or deleted, with its verdict. */
export async function plan(inputs: string[], options: PlanOptions): Promise<Plan> {
  if (options.old.length === 0)
    throw new InputError("nothing to compare with", { hint: "Name what is deployed now, as in --old git:main." });
  return withValidation(inputs, options, async (run) => {
    const judged = [
      ...run.judged({ allowEmpty: run.judge.stored.manifests.length > 0 }),
      ...run.unusedAcceptances().map((result) => ({ result })),
    ];
    const { uncompared, ...changes } = await compareSides(judged, run.gaps, run.judge);
    const { account } = run;
    if (uncompared > 0)
      account.unchecked.set("old object that a failed or unchecked build may still deploy", uncompared);
    return { ...changes, account };
  });
}
