// Changes to the keywords that bound one value.

import { partsOf } from "../tables/parts.js";
import type { Constraints } from "../model/types.js";
import type { ChangeDetail } from "./details.js";
import { breaks, cosmetic, loosens, mayNarrow, narrows, trait, unless, widens, type Difference } from "./difference.js";
import { ruleThatReads } from "./observers.js";
import type { ComparedTypes } from "./position.js";
import { missingFrom } from "./sets.js";

const SIZES = [
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
] as const;

/** Formats that make a string something else in CEL. */
const CEL_FORMATS = new Set<string | undefined>(["byte", "date", "date-time", "duration"]);

export function* compareConstraints(place: ComparedTypes): Iterable<Difference> {
  const [before, after] = [place.before.constraints ?? {}, place.after.constraints ?? {}];
  yield* compareEnums(before, after);
  yield* compareFormats(before.format, after.format, place);
  yield* comparePatterns(before.pattern, after.pattern);
  for (const [least, most] of SIZES) {
    yield* compareSizes(least, before[least] || undefined, after[least] || undefined, LOWER);
    yield* compareSizes(most, before[most], after[most], UPPER);
  }
  yield* compareBounds("minimum", before, after);
  yield* compareBounds("maximum", before, after);
  yield* compareFactors(before.multipleOf, after.multipleOf);
  if (after.uniqueItems && !before.uniqueItems) yield narrows(trait("uniqueItems", true));
  if (before.uniqueItems && !after.uniqueItems) yield loosens(trait("uniqueItems", false));
  for (const key of missingFrom(before.required, after.required))
    yield narrows({ type: "keyRequired", key, required: true });
  for (const key of missingFrom(after.required, before.required))
    yield widens({ type: "keyRequired", key, required: false });
}

function* compareEnums(before: Constraints, after: Constraints): Iterable<Difference> {
  if (!after.enum) {
    if (before.enum) yield widens({ type: "enum", how: "removed", values: before.enum });
  } else if (!before.enum) {
    yield narrows({ type: "enum", how: "added", values: after.enum });
  } else {
    const [removed, added] = [missingFrom(after.enum, before.enum), missingFrom(before.enum, after.enum)];
    // A reader's comparison with a removed value stops compiling.
    if (removed.length) yield breaks({ type: "enum", how: "loses", values: removed });
    if (added.length) yield widens({ type: "enum", how: "gains", values: added });
  }
}

function* compareFormats(
  before: string | undefined,
  after: string | undefined,
  place: ComparedTypes,
): Iterable<Difference> {
  if (before === after) return;
  const detail = { type: "format", before, after, checked: true } as const;
  const doubt = CEL_FORMATS.has(before) || CEL_FORMATS.has(after) ? ruleThatReads(place) : undefined;
  if (isChecked(after, place)) yield narrows(detail);
  else if (isChecked(before, place)) yield unless(doubt, loosens(detail));
  else yield cosmetic({ ...detail, checked: false });
}

function isChecked(format: string | undefined, { after }: ComparedTypes): boolean {
  if (format === "int32" || format === "float") return after.type === (format === "int32" ? "integer" : "number");
  const mayBeText = !["integer", "number", "boolean"].includes(after.type);
  return format !== undefined && mayBeText && partsOf({ type: "string", format }).length > 0;
}

function* comparePatterns(before: string | undefined, after: string | undefined): Iterable<Difference> {
  if (before === after) return;
  yield (after === undefined ? loosens : before === undefined ? narrows : mayNarrow)({
    type: "pattern",
    before,
    after,
  });
}

/** The direction in which a limit gets looser. */
type BoundSide = typeof LOWER | typeof UPPER;
const LOWER = -1;
const UPPER = 1;

function* compareSizes(
  name: string,
  before: number | undefined,
  after: number | undefined,
  side: BoundSide,
): Iterable<Difference> {
  if (before === after) return;
  const isLooser = after === undefined || (before !== undefined && after * side > before * side);
  yield (isLooser ? loosens : narrows)(changedLimit(name, before, after));
}

interface Bound {
  limit: number;
  exclusive: boolean;
}

function* compareBounds(name: "minimum" | "maximum", before: Constraints, after: Constraints): Iterable<Difference> {
  const [old, current] = [before, after].map((constraints): Bound | undefined => {
    const limit = constraints[name];
    const exclusive = constraints[name === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum"] === true;
    return limit === undefined ? undefined : { limit, exclusive };
  });
  if (old?.limit === current?.limit && old?.exclusive === current?.exclusive) return;
  const isLooser = !current || (old && admitsAllOf(current, old, name === "minimum" ? LOWER : UPPER));
  yield (isLooser ? loosens : narrows)({ type: "limit", keyword: name, before: old, after: current });
}

/** The server truncates a bound to compare it with an integer, so it has to be looser both ways. */
function admitsAllOf(current: Bound, old: Bound, side: BoundSide): boolean {
  return [(limit: number): number => limit, Math.trunc].every((read) => {
    const gain = (read(current.limit) - read(old.limit)) * side;
    return gain > 0 || (gain === 0 && (old.exclusive || !current.exclusive));
  });
}

function* compareFactors(before: number | undefined, after: number | undefined): Iterable<Difference> {
  if (before === after) return;
  const divides = (factor: number): boolean => factor > 0 && Number.isInteger(factor) && (before ?? NaN) % factor === 0;
  const isLooser = after === undefined || divides(after);
  yield (isLooser ? loosens : narrows)(changedLimit("multipleOf", before, after));
}

function changedLimit(keyword: string, ...limits: (number | undefined)[]): ChangeDetail {
  const [before, after] = limits.map((limit) => (limit === undefined ? undefined : { limit }));
  return { type: "limit", keyword, before, after };
}

export function* compareUnchecked({ before, after }: ComparedTypes): Iterable<Difference> {
  for (const demand of missingFrom(before.unchecked, after.unchecked))
    yield mayNarrow({ type: "demand", demand, added: true });
  for (const demand of missingFrom(after.unchecked, before.unchecked))
    yield loosens({ type: "demand", demand, added: false });
}
