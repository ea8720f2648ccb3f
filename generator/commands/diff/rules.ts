// Changes to `x-kubernetes-validations`.

import { isDeepStrictEqual } from "node:util";
import { fieldOf } from "../../model/query.js";
import type { Rule, Type } from "../../model/types.js";
import { holdsWithout, meaningOf } from "./cel.js";
import { compatible, cosmetic, loosens, mayNarrow, narrows, type Finding } from "./finding.js";
import { keptUndeclared } from "./fields.js";
import type { Pair, Place } from "./place.js";
import { excerpt, fromTo } from "./wording.js";

const IMMUTABILITY = ["self == oldSelf", "oldSelf == self"].map((rule) => meaningOf({ rule }));

export function* compareRules(place: Place, pair: Pair): Iterable<Finding> {
  if (isDeepStrictEqual(place.before.rules, place.after.rules)) return;
  const [before, after] = [byMeaning(place.before.rules), byMeaning(place.after.rules)];
  const removed = new Set([...before].filter(([meaning]) => !after.has(meaning)).map(([, rule]) => rule));

  for (const [meaning, rule] of after) {
    const same = before.get(meaning);
    if (same) {
      if (!isDeepStrictEqual({ ...same, rule: "" }, { ...rule, rule: "" })) {
        yield cosmetic(`CEL rule now reports its failure differently: ${nameOf(rule)}`);
      }
      continue;
    }
    const added = addedRule(rule, place, pair);
    const isSwap = removed.size === 1 && before.size === after.size && added.writers === "unsure";
    const replaced = [...removed].find((old) => isSwap || (old.message !== undefined && old.message === rule.message));
    if (replaced) removed.delete(replaced);
    yield replaced ? changedRule(replaced, rule) : added;
  }
  for (const rule of removed) {
    yield loosens(IMMUTABILITY.includes(meaningOf(rule)) ? "no longer immutable" : `CEL rule removed: ${nameOf(rule)}`);
  }
}

function addedRule(rule: Rule, place: Place, pair: Pair): Finding {
  if (IMMUTABILITY.includes(meaningOf(rule))) return narrows(`now immutable, by the CEL rule ${excerpt(rule.rule)}`);
  const isNew = (fields: string[]): boolean =>
    !keptUndeclared(place, pair) && isNewField(place.before, place.after, fields);
  if (holdsWithout(rule, isNew)) return compatible(`CEL rule added for new fields only: ${nameOf(rule)}`);
  return mayNarrow(`CEL rule added: ${nameOf(rule)}`);
}

function changedRule(before: Rule, after: Rule): Finding {
  const [old, current] = [oneLine(before.rule), oneLine(after.rule)];
  const detail = old === current ? "its optionalOldSelf" : fromTo(old, current);
  return { ...mayNarrow(`CEL rule changed ${detail}`), acceptsMore: true };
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

function nameOf({ rule, message }: Rule): string {
  return excerpt(message ?? oneLine(rule));
}

function oneLine(rule: string): string {
  return rule.trim().replace(/\s+/g, " ");
}
