// Changes to `x-kubernetes-validations`.

import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/lists.js";
import { fieldOf } from "../model/query.js";
import type { Rule, Type } from "../model/types.js";
import { holdsWithout, meaningOf } from "./cel.js";
import { compatible, cosmetic, loosens, mayNarrow, narrows, type Difference } from "./difference.js";
import { type ComparedDefinitions, type ComparedTypes, keptUndeclared } from "./position.js";

const IMMUTABILITY = ["self == oldSelf", "oldSelf == self"].map((rule) => meaningOf({ rule }));

export function* compareRules(place: ComparedTypes, pair: ComparedDefinitions): Iterable<Difference> {
  if (isDeepStrictEqual(place.before.rules, place.after.rules)) return;
  const [before, after] = [byMeaning(place.before.rules), byMeaning(place.after.rules)];
  const removed = new Set([...before].filter(([meaning]) => !after.has(meaning)).map(([, rule]) => rule));
  const worded = [...removed].filter(({ message }) => message !== undefined);
  const removedByMessage = groupBy(worded, ({ message }) => message);

  for (const [meaning, rule] of after) {
    const same = before.get(meaning);
    if (same) {
      if (!isDeepStrictEqual({ ...same, rule: "" }, { ...rule, rule: "" })) {
        yield cosmetic({ type: "ruleReworded", before: same, after: rule });
      }
      continue;
    }
    const added = addedRule(rule, place, pair);
    const isSwap = removed.size === 1 && before.size === after.size && added.writers === "unsure";
    const replaced = isSwap ? [...removed][0] : removedByMessage.get(rule.message)?.shift();
    yield replaced && removed.delete(replaced)
      ? { ...mayNarrow({ type: "ruleChanged", before: replaced, after: rule }), acceptsMore: true }
      : added;
  }
  for (const rule of removed) {
    yield loosens({ type: "ruleRemoved", rule, immutable: IMMUTABILITY.includes(meaningOf(rule)) });
  }
}

function addedRule(rule: Rule, place: ComparedTypes, pair: ComparedDefinitions): Difference {
  const added = { type: "ruleAdded", rule, immutable: false, newFieldsOnly: false } as const;
  if (IMMUTABILITY.includes(meaningOf(rule))) return narrows({ ...added, immutable: true });
  const isNew = (fields: string[]): boolean =>
    !keptUndeclared(place, pair) && isNewField(place.before, place.after, fields);
  return holdsWithout(rule, isNew) ? compatible({ ...added, newFieldsOnly: true }) : mayNarrow(added);
}

/** Whether no old object has the last of these fields, and every one has those that lead to it. */
function isNewField(before: Type, after: Type, [name = "", ...rest]: string[]): boolean {
  if (before.type !== "object" || before.preserveUnknown || before.additional || before.metadata) return false;
  const [old, current] = [fieldOf(before, name), fieldOf(after, name)];
  if (!current || current.type.type === "named") return false;
  if (rest.length === 0) return !old && current.type.default === undefined;
  return old?.required === true && !old.type.nullable && isNewField(old.type, current.type, rest);
}

function byMeaning(rules: Rule[] = []): Map<string, Rule> {
  return new Map(rules.map((rule) => [meaningOf(rule), rule]));
}
