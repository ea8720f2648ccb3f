// Changes to the keywords that bound one value.

import { partsOf } from "../../tables/parts.js";
import type { Constraints } from "../../model/types.js";
import { breaks, cosmetic, loosens, mayNarrow, narrows, unless, widens, type Finding } from "./finding.js";
import { ruleThatReads } from "./observers.js";
import type { Place } from "./place.js";
import { missingFrom } from "./sets.js";
import { code, excerpt, fromTo, someOf, valueOf } from "./wording.js";

const SIZES = [
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
] as const;

/** Formats that make a string something else in CEL. */
const CEL_FORMATS = new Set<string | undefined>(["byte", "date", "date-time", "duration"]);

export function* compareConstraints(place: Place): Iterable<Finding> {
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
  if (after.uniqueItems && !before.uniqueItems) yield narrows("items must now be unique");
  if (before.uniqueItems && !after.uniqueItems) yield loosens("items may now repeat");
  for (const key of missingFrom(before.required, after.required)) yield narrows(`key ${excerpt(key)} is now required`);
  for (const key of missingFrom(after.required, before.required)) yield widens(`key ${excerpt(key)} is now optional`);
}

function* compareEnums(before: Constraints, after: Constraints): Iterable<Finding> {
  if (!after.enum) {
    if (before.enum) yield widens("enum removed: other values are now allowed");
  } else if (!before.enum) {
    yield narrows(`now limited to the enum ${someOf(after.enum.map(valueOf))}`);
  } else {
    const [removed, added] = [missingFrom(after.enum, before.enum), missingFrom(before.enum, after.enum)];
    // A reader's comparison with a removed value stops compiling.
    if (removed.length) yield breaks(`enum loses ${someOf(removed.map(valueOf))}`);
    if (added.length) yield widens(`enum gains ${someOf(added.map(valueOf))}`);
  }
}

function* compareFormats(before: string | undefined, after: string | undefined, place: Place): Iterable<Finding> {
  if (before === after) return;
  const message = transition("format", before && excerpt(before), after && excerpt(after));
  const doubt = CEL_FORMATS.has(before) || CEL_FORMATS.has(after) ? ruleThatReads(place) : undefined;
  if (isChecked(after, place)) yield narrows(message);
  else if (isChecked(before, place)) yield unless(doubt, loosens(message));
  else yield cosmetic(`${message}, which is not checked`);
}

function isChecked(format: string | undefined, { after }: Place): boolean {
  const mayBeText = !["integer", "number", "boolean"].includes(after.type);
  return format !== undefined && mayBeText && partsOf({ type: "string", format }).length > 0;
}

function* comparePatterns(before: string | undefined, after: string | undefined): Iterable<Finding> {
  if (before === after) return;
  if (after === undefined) yield loosens(`pattern ${excerpt(before ?? "")} removed`);
  else if (before === undefined) yield narrows(`pattern ${excerpt(after)} added`);
  else yield mayNarrow(`pattern changed ${fromTo(before, after)}`);
}

/** The direction in which a limit gets looser. */
type Side = typeof LOWER | typeof UPPER;
const LOWER = -1;
const UPPER = 1;

function* compareSizes(
  name: string,
  before: number | undefined,
  after: number | undefined,
  side: Side,
): Iterable<Finding> {
  if (before === after) return;
  const isLooser = after === undefined || (before !== undefined && after * side > before * side);
  yield (isLooser ? loosens : narrows)(transition(name, before?.toString(), after?.toString()));
}

interface Bound {
  limit: number;
  exclusive: boolean;
}

function* compareBounds(name: "minimum" | "maximum", before: Constraints, after: Constraints): Iterable<Finding> {
  const [old, current] = [before, after].map((constraints): Bound | undefined => {
    const limit = constraints[name];
    const exclusive = constraints[name === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum"] === true;
    return limit === undefined ? undefined : { limit, exclusive };
  });
  if (old?.limit === current?.limit && old?.exclusive === current?.exclusive) return;
  const show = (bound: Bound | undefined): string | undefined =>
    bound && `${bound.limit}${bound.exclusive ? " (exclusive)" : ""}`;
  const isLooser = !current || (old && admitsAllOf(current, old, name === "minimum" ? LOWER : UPPER));
  yield (isLooser ? loosens : narrows)(transition(name, show(old), show(current)));
}

/** The server truncates a bound to compare it with an integer, so it has to be looser both ways. */
function admitsAllOf(current: Bound, old: Bound, side: Side): boolean {
  return [(limit: number): number => limit, Math.trunc].every((read) => {
    const gain = (read(current.limit) - read(old.limit)) * side;
    return gain > 0 || (gain === 0 && (old.exclusive || !current.exclusive));
  });
}

function* compareFactors(before: number | undefined, after: number | undefined): Iterable<Finding> {
  if (before === after) return;
  const divides = (factor: number): boolean => factor > 0 && Number.isInteger(factor) && (before ?? NaN) % factor === 0;
  const isLooser = after === undefined || divides(after);
  yield (isLooser ? loosens : narrows)(transition("multipleOf", before?.toString(), after?.toString()));
}

function transition(keyword: string, before: string | undefined, after: string | undefined): string {
  if (before === undefined) return `${keyword} ${after} added`;
  return after === undefined ? `${keyword} ${before} removed` : `${keyword} changed from ${before} to ${after}`;
}

export function* compareUnchecked({ before, after }: Place): Iterable<Finding> {
  for (const demand of missingFrom(before.unchecked, after.unchecked)) yield mayNarrow(`new demand: ${code(demand)}`);
  for (const demand of missingFrom(after.unchecked, before.unchecked)) yield loosens(`dropped demand: ${code(demand)}`);
}
