// The words that the checks are written in. Go cannot tell an empty string from a missing one, so neither do they.
import { fingerprint } from "../objects.js";
import type { Warning } from "../result.js";
import { utf8Length } from "../validate/metadata.js";
import { quote, suggestion } from "../validate/run.js";
import { apply, type Field, type FieldRule } from "./field.js";

export const MAX_INT32: number = 2147483647;

export function required(field: Field): void {
  if (!field.isGiven) field.fail(field.isSet ? "must not be empty" : "is required", "Required");
}

/** For a field in which the server tells `""` from nothing. */
export function notEmpty(field: Field): void {
  if (field.is("")) field.fail("must not be empty");
}

export function requires(...keys: string[]): FieldRule {
  return Object.fromEntries(keys.map((key) => [key, required]));
}

export function needed(when: string): FieldRule {
  return (field) => {
    if (!field.isGiven) field.fail(`is required ${when}`, "Required");
  };
}

/** Refuses even a zero. */
export function forbidden(when: string, reason: Warning["reason"] = "Forbidden"): FieldRule {
  return (field) => {
    if (field.isSet) field.fail(`must not be set ${when}`, reason);
  };
}

/** Refuses all but a zero. */
export function unused(when: string, reason: Warning["reason"] = "Forbidden"): FieldRule {
  return ifGiven(forbidden(when, reason));
}

export function when(condition: boolean, rule: FieldRule, otherwise: FieldRule = []): FieldRule {
  return condition ? rule : otherwise;
}

export function ifGiven(...rules: FieldRule[]): FieldRule {
  return (field) => {
    if (field.isGiven) apply(rules, field);
  };
}

/** Most fields are left out, so their rules are built only for a value that is there. */
export function ifSet(make: (field: Field) => FieldRule): FieldRule {
  return (field) => {
    if (field.isSet) apply(make(field), field);
  };
}

/** For a struct that Go always has: its fields are judged even when it is left out. */
export function always(...rules: FieldRule[]): FieldRule {
  return (field) => {
    if (field.is(undefined, "")) field.set({});
    apply(rules, field);
  };
}

export function each(...rules: FieldRule[]): FieldRule {
  return (field) => {
    for (const item of field.items) apply(rules, item);
  };
}

/** As `each`, where the server names the list rather than the item. */
export function eachWithin(...rules: FieldRule[]): FieldRule {
  return (field) => {
    for (const item of field.items) apply(rules, item.within);
  };
}

/** What the server puts in place of a missing value or an empty string. */
export function byDefault(value: unknown): FieldRule {
  return (field) => {
    if ((field.value ?? "") === "") field.set(value);
  };
}

/** As `byDefault`, but an empty string stays. */
export function ifUnset(value: unknown): FieldRule {
  return (field) => {
    if (!field.isSet) field.set(value);
  };
}

/** As `byDefault`, and a zero or an empty list is replaced too. */
export function ifZero(value: unknown): FieldRule {
  return (field) => {
    if (!field.isGiven) field.set(value);
  };
}

/** A field whose feature gate is on by default from a release. Before that, the server drops it unread. */
export function since(release: number, ...rules: FieldRule[]): FieldRule {
  return (field) => {
    if (field.release >= release) apply(rules, field);
    else gated(field);
  };
}

/** A field whose feature gate is off by default. */
export function gated(field: Field): void {
  if (field.isGiven && !field.old?.isGiven) {
    field.warn(
      "Unchecked",
      "is behind a feature gate that is off by default, and the server drops it unless that is on",
    );
  }
  field.set(undefined);
}

/** For what the server accepts, and a controller then fails on. */
export function advisory(consequence: string, ...rules: FieldRule[]): FieldRule {
  return (field) => {
    for (const finding of field.findings(rules)) {
      finding.stage = "warning";
      finding.message += ` (${consequence})`;
    }
  };
}

export function oneOf(...values: string[]): FieldRule {
  return (field) => {
    if (!field.isSet || values.includes(field.value as string)) return;
    const demand = `must be ${values.length > 1 ? "one of " : ""}${values.map(quote).join(", ")}`;
    field.fail(demand + field.subject.run.got(field.value) + suggestion(field.value, values), "NotSupported", values);
  };
}

/** Required, and one of some values. */
export function choice(...values: string[]): FieldRule {
  return [required, ifGiven(oneOf(...values))];
}

/** One of some values, the first of which is the default. */
export function defaulted(...values: string[]): FieldRule {
  return [byDefault(values[0]), oneOf(...values)];
}

export function range(least: number, most: number = Infinity): FieldRule {
  return (field) => {
    if (!field.isSet || (field.number >= least && field.number <= most)) return;
    field.reject(
      most === Infinity ? `must be at least ${String(least)}` : `must be from ${String(least)} to ${String(most)}`,
      "Invalid",
      { least, most },
    );
  };
}

export function nonNegative(field: Field): void {
  if (field.number < 0) field.reject("must not be negative", "Invalid", { least: 0 });
}

export function maxBytes(most: number): FieldRule {
  return (field) => {
    const { text } = field;
    if (text.length * 3 > most && utf8Length(text) > most)
      field.fail(`must be at most ${String(most)} bytes long`, "TooLong");
  };
}

export function maxItems(most: number): FieldRule {
  return (field) => {
    if (field.items.length > most) field.fail(`must have at most ${String(most)} items`, "TooMany");
  };
}

/** No two items are equal, or have the same value in a field. An empty one is left to `required`. */
export function unique(key?: string): FieldRule {
  return (field) => {
    const places = field.items.map((item) => (key ? item.at(key) : item));
    refuseRepeats(places.filter((place) => place.isGiven));
  };
}

/** No two items agree in all of some fields. */
export function uniqueBy(...keys: string[]): FieldRule {
  return (field) => {
    refuseRepeats(field.items, (item) => keys.map((key) => item.at(key).value ?? ""), `the same ${keys.join(" and ")}`);
  };
}

export function refuseRepeats(
  places: Field[],
  keyOf: (place: Field) => unknown = (place) => place.value,
  what?: string,
): void {
  if (places.length < 2) return;
  const seen = new Set<string>();
  for (const place of places) {
    if (seen.size < seen.add(fingerprint(keyOf(place))).size) continue;
    if (what) place.fail(`has ${what} as an earlier item`, "Duplicate");
    else place.reject("must not repeat an earlier one", "Duplicate");
  }
}

/** Exactly one of some fields is set, and only its rule applies. */
export function union(members: { [key: string]: FieldRule }): FieldRule {
  return (field) => {
    if (!field.isSet) return;
    const names = Object.keys(members);
    const { keys } = field;
    const [first, ...others] = names.filter((name) => keys.includes(name) && field.child(name).isSet);
    if (first) field.child(first).check(members[first] as FieldRule);
    else field.fail(`needs one of ${names.slice(0, 6).join(", ")}${names.length > 6 ? " and so on" : ""}`, "Required");
    for (const name of others) field.child(name).fail(`must not be set together with ${String(first)}`, "Forbidden");
  };
}

/** At most one of some fields is given. The fault is the object's. */
export function exclusive(...keys: string[]): FieldRule {
  return (field) => {
    const given = keys.filter((key) => field.at(key).isGiven);
    if (given.length > 1) field.fail(`must have only one of ${given.join(" and ")}`);
  };
}

export function someOf(...keys: string[]): FieldRule {
  return (field) => {
    if (field.isSet && !keys.some((key) => field.at(key).isGiven)) field.fail(`needs ${keys.join(" or ")}`, "Required");
  };
}

/** A list in which `*` must stand alone. */
export function wildcardAlone(field: Field): void {
  if (field.items.length > 1 && field.texts().includes("*")) field.fail(`must hold nothing else beside "*"`);
}
