// Changes to `allOf`, `anyOf`, `oneOf` and `not`.

import { isDeepStrictEqual } from "node:util";
import { fieldOf } from "../model/query.js";
import type { Branch, Constraints } from "../model/types.js";
import { cosmetic, loosens, mayNarrow, narrows, widens, type Difference } from "./difference.js";
import { type ComparedDefinitions, type ComparedTypes, keptUndeclared } from "./position.js";
import { missingFrom, sameItems } from "./sets.js";

const KEYWORDS = ["allOf", "anyOf", "oneOf", "not"] as const;
type Keyword = (typeof KEYWORDS)[number];

/** Every combination of this many fields is tried. */
const MOST_FIELDS = 14;

export function* compareBranches(place: ComparedTypes, pair: ComparedDefinitions): Iterable<Difference> {
  const [before, after] = [place.before.constraints ?? {}, place.after.constraints ?? {}];
  const changed = KEYWORDS.filter((keyword) => !sameItems(branchesOf(before, keyword), branchesOf(after, keyword)));
  if (changed.length === 0) return;

  const branches = [...allBranches(before), ...allBranches(after)];
  const names = [...new Set(branches.flatMap(requiredWithin))];
  if (place.after.type === "object" && branches.every(testsOnlyPresence) && names.length <= MOST_FIELDS) {
    yield* compareCombinations(place, pair, names, changed);
    return;
  }
  const choiceOf = (type: ComparedTypes["before"]): unknown => (type.type === "object" ? type.choice : undefined);
  const changesType = choiceOf(place.before) && !isDeepStrictEqual(choiceOf(place.before), choiceOf(place.after));
  for (const keyword of changed) {
    const difference = compareKeyword(keyword, branchesOf(before, keyword), branchesOf(after, keyword));
    yield changesType ? { ...difference, readers: "unsure" } : difference;
  }
}

export function allBranches(constraints: Constraints = {}): Branch[] {
  return KEYWORDS.flatMap((keyword) => branchesOf(constraints, keyword));
}

function branchesOf(constraints: Constraints, keyword: Keyword): Branch[] {
  return [constraints[keyword] ?? []].flat();
}

function compareKeyword(keyword: Keyword, before: Branch[], after: Branch[]): Difference {
  const branches = { type: "branches" as const, keywords: [keyword] };
  if (after.length === 0) return loosens({ ...branches, how: "removed" });
  if (before.length === 0) return narrows({ ...branches, how: "added" });
  const isLooser =
    keyword === "allOf"
      ? !missingFrom(before, after).length
      : keyword === "anyOf" && !missingFrom(after, before).length;
  if (isLooser) return loosens({ ...branches, how: "loosened" });
  return { ...mayNarrow({ ...branches, how: "changed" }), acceptsMore: true };
}

/** Where branches only say which fields go together, trying every combination gives an exact answer. */
function* compareCombinations(
  place: ComparedTypes,
  pair: ComparedDefinitions,
  names: string[],
  keywords: string[],
): Iterable<Difference> {
  const isOpen = keptUndeclared(place, pair);
  const wasPossible = (present: string[]): boolean =>
    names.every((name) => {
      const field = fieldOf(place.before, name);
      return present.includes(name) ? field !== undefined || isOpen : !field?.required;
    });
  const combinations = subsetsOf(names).sort((first, second) => first.length - second.length);
  const passedBefore = (present: string[]): boolean =>
    wasPossible(present) && passes(place.before.constraints, present);
  const passesNow = (present: string[]): boolean =>
    names.every((name) => present.includes(name) || !fieldOf(place.after, name)?.required) &&
    passes(place.after.constraints, present);

  const lost = combinations.find((present) => passedBefore(present) && !passes(place.after.constraints, present));
  const gained = combinations.find((present) => passesNow(present) && !passes(place.before.constraints, present));
  if (lost) yield narrows({ type: "combination", keywords, accepted: false, present: lost, among: names });
  if (gained) yield widens({ type: "combination", keywords, accepted: true, present: gained, among: names });
  if (!lost && !gained) yield cosmetic({ type: "branches", keywords, how: "equivalent" });
}

function subsetsOf(names: string[]): string[][] {
  return names.reduce<string[][]>((subsets, name) => [...subsets, ...subsets.map((rest) => [...rest, name])], [[]]);
}

function testsOnlyPresence({ type = "object", properties = [], ...rest }: Branch): boolean {
  return (
    type === "object" &&
    properties.every(({ branch }) => Object.keys(branch).length === 0) &&
    Object.keys(rest).every((key) => key === "required" || KEYWORDS.some((keyword) => keyword === key)) &&
    allBranches(rest).every(testsOnlyPresence)
  );
}

function requiredWithin(branch: Branch): string[] {
  return [...(branch.required ?? []), ...allBranches(branch).flatMap(requiredWithin)];
}

function passes({ allOf, anyOf, oneOf, not }: Constraints = {}, present: string[]): boolean {
  const fits = (branch: Branch): boolean =>
    (branch.required ?? []).every((name) => present.includes(name)) && passes(branch, present);
  return (
    (allOf?.every(fits) ?? true) &&
    (anyOf?.some(fits) ?? true) &&
    (!oneOf || oneOf.filter(fits).length === 1) &&
    !(not && fits(not))
  );
}
