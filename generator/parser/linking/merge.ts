import { isDeepStrictEqual } from "node:util";
import { fingerprint } from "../../../runtime/objects.js";
import { matchesEcmaPattern } from "../../tables/ecma-pattern.js";
import { type Entries, isAnnotation, keywordsOf, type Node, picked, type TypeName } from "./node.js";

export interface MergedSchema {
  /** It has no `$ref`. What could not be combined without changing its meaning is left in its `allOf`. */
  node: Node;
  /** The targets that went into it, nearest first. */
  included: Set<string>;
  /** How many schemas were visited. */
  cost: number;
}

const LOWER_BOUNDS = new Set(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"]);
const UPPER_BOUNDS = new Set(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"]);

/** One schema that says what a schema, its `$ref` and its `allOf` say together. `ownId` is set when it is a target. */
export function mergeAllOf(
  top: Node,
  targets: { get(id: string): { node: Node } | undefined },
  ownId?: string,
): MergedSchema {
  const included = new Set<string>();
  const parts: Node[] = [];
  const own: Node[] = [];
  const leftOver: Node[] = [];
  const pending: [part: Node, isInherited: boolean][] = [[top, false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [part, isInherited] = next;
    const { $ref, allOf = [], isMergedIn, ...rest } = part;
    if (isMergedIn && part !== top) {
      leftOver.push(part);
      continue;
    }
    for (const keyword of ["oneOf", "anyOf"] as const) {
      // A base that lists its subtypes says nothing new to one of them.
      const isSubtype = ({ $ref: id }: Node): boolean => id !== undefined && (included.has(id) || id === ownId);
      if (isInherited && rest[keyword]?.some(isSubtype)) delete rest[keyword];
    }
    // These see only what their own schema evaluates, and not what the others do.
    if (part !== top && (rest.unevaluatedProperties ?? rest.unevaluatedItems)) {
      leftOver.push({ ...part, isMergedIn: true });
      delete rest.unevaluatedProperties;
      delete rest.unevaluatedItems;
    }
    parts.push(rest);
    if (!isInherited) own.push(rest);
    for (const member of allOf.toReversed()) pending.push([member, isInherited]);
    if ($ref !== undefined && !included.has($ref)) pending.push([targets.get($ref)?.node ?? {}, true]);
    if ($ref !== undefined) included.add($ref);
  }

  const node: Node = {};
  for (const part of parts) {
    for (const keyword of keywordsOf(part)) if (!add(node, keyword, part)) leftOver.push(picked(part, [keyword]));
  }
  for (const part of own.toReversed()) Object.assign(node, picked(part, keywordsOf(part).filter(isOverridable)));
  // `nullable` beside a member's `type` widens that type alone. Anywhere else, authors mean it of the whole.
  const isOfWhole = top.nullable ?? parts.some(({ nullable, type }) => nullable && !type);
  if (!isOfWhole && parts.some(({ nullable, type }) => type && !nullable && !type.includes("null")))
    delete node.nullable;
  mergeFields(node, parts, leftOver);
  mergeItems(node, parts);
  delete node.inPlace;
  if (leftOver.length > 0) node.allOf = leftOver;
  return { node, included, cost: parts.length };
}

function isOverridable(keyword: string): boolean {
  return isAnnotation(keyword) && !["unchecked", "ignored", "rules"].includes(keyword);
}

/** Returns false when the keyword is there already, with a value that cannot be combined with this one. */
function add(node: Node, keyword: keyof Node, part: Node): boolean {
  const merged: { [keyword: string]: unknown } = node as { [keyword: string]: unknown };
  const [known, value] = [merged[keyword], part[keyword]];
  if (known === undefined) merged[keyword] = value;
  else if (LOWER_BOUNDS.has(keyword)) merged[keyword] = Math.max(Number(known), Number(value));
  else if (UPPER_BOUNDS.has(keyword)) merged[keyword] = Math.min(Number(known), Number(value));
  else if (["unchecked", "ignored", "rules", "dependents"].includes(keyword)) merged[keyword] = [known, value].flat();
  else if (keyword === "type" || keyword === "enum") {
    const allowed = new Set(part.enum?.map(fingerprint));
    const common =
      keyword === "type"
        ? commonTypes(node.type ?? [], part.type ?? [])
        : (node.enum ?? []).filter((member) => allowed.has(fingerprint(member)));
    if (common.length > 0) merged[keyword] = common;
    return common.length > 0;
  } else {
    const isMergedLater = /^(properties|(pattern|additional)Properties|required|items|prefixItems)$/.test(keyword);
    return isMergedLater || isAnnotation(keyword) || isDeepStrictEqual(known, value);
  }
  return true;
}

export function commonTypes(left: TypeName[], right: TypeName[]): TypeName[] {
  const isNumeric = (name: TypeName): boolean => name === "number" || name === "integer";
  const common = left.flatMap((name): TypeName[] => {
    if (right.includes(name)) return [name];
    return isNumeric(name) && right.some(isNumeric) ? ["integer"] : [];
  });
  return [...new Set(common)];
}

function mergeFields(node: Node, parts: Node[], leftOver: Node[]): void {
  if (node.required) node.required = [...new Set(parts.flatMap(({ required = [] }) => required))];
  if (node.properties) node.properties = mergeEntries(parts.flatMap(({ properties = [] }) => properties));
  if (node.patternProperties) {
    node.patternProperties = mergeEntries(parts.flatMap(({ patternProperties = [] }) => patternProperties));
  }
  for (const { properties = [], patternProperties = [], additionalProperties } of parts) {
    if (!additionalProperties) continue;
    node.additionalProperties = both(node.additionalProperties, additionalProperties);
    // To this part, the fields that only the others declare are additional too.
    const declared = new Set(properties.map(([name]) => name));
    const isForeign = ([name]: Entries[number]): boolean =>
      !declared.has(name) && !patternProperties.some(([pattern]) => matchesEcmaPattern(pattern, name));
    const seesOthers =
      node.properties?.some(isForeign) || (node.patternProperties?.length ?? 0) > patternProperties.length;
    if (!seesOthers || keywordsOf(additionalProperties).length === 0) continue;
    const namesOnly = (entries: Entries): Entries => entries.map(([name]) => [name, {}]);
    leftOver.push({
      properties: namesOnly(properties),
      ...(patternProperties.length > 0 && { patternProperties: namesOnly(patternProperties) }),
      additionalProperties,
    });
  }
}

function mergeEntries(entries: Entries): Entries {
  const merged = new Map<string, Node>();
  for (const [name, schema] of entries) merged.set(name, both(merged.get(name), schema));
  return [...merged];
}

function mergeItems(node: Node, parts: Node[]): void {
  const lists = parts.filter(({ items, prefixItems }) => items ?? prefixItems);
  if (lists.length < 2) return;
  const at = (index: number): Node[] => lists.flatMap(({ prefixItems, items }) => prefixItems?.[index] ?? items ?? []);
  const length = lists.reduce((longest, { prefixItems = [] }) => Math.max(longest, prefixItems.length), 0);
  if (length > 0) node.prefixItems = Array.from({ length }, (_, index) => at(index).reduce(both));
  if (node.items) node.items = at(length).reduce(both);
}

function both(first: Node | undefined, second: Node): Node {
  if (!first || isDeepStrictEqual(first, second)) return first ?? second;
  return first.never || second.never ? { never: true } : { allOf: [first, second] };
}
