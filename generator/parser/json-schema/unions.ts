// The schemas whose values are of several types.
import { without } from "../../../runtime/objects.js";
import type { Type, UnionType } from "../../model/types.js";
import { addConditions } from "./conditions.js";
import { tagOf } from "./discriminator.js";
import { commonTypes } from "../linking/merge.js";
import { keywordsOf, type Node, picked, restrictingKeywords, type Targets } from "../linking/node.js";
import type { TypeReader } from "./reader.js";

const STRUCTURE: (keyof Node)[] = ["type", "properties", "additionalProperties", "items", "$ref", "allOf", "isConst"];
const UNEVALUATED: (keyof Node)[] = ["unevaluatedProperties", "unevaluatedItems"];

/** `type: [string, "null"]`. */
export function readTypeList(node: Node, reader: TypeReader): Type | undefined {
  const { type: names = [] } = node;
  if (names.length < 2 && names[0] !== "null") return undefined;
  const members = names.filter((name) => name !== "null").map((name) => reader.readMerged({ ...node, type: [name] }));
  const isListed = names.includes("null") && (node.enum?.includes(null) ?? true);
  return unionOf(members, isListed && takesNull(node, reader.targets), false);
}

/** `oneOf` or `anyOf` over whole schemas. Over mere constraints, such as `required`, they stay constraints. */
export function readUnion(node: Node, reader: TypeReader, ownId: string | undefined): Type | undefined {
  const keyword = node.oneOf ? "oneOf" : "anyOf";
  const alternatives = node[keyword] ?? [];
  if (!alternatives.some((alternative) => addsStructure(alternative, node)) || namesIntAndString(node))
    return undefined;

  // Each member gets the keywords that stand beside the alternatives, but for those that look at all that fit.
  const shared = restrictingKeywords(node).filter((word) => word !== keyword && !UNEVALUATED.includes(word));
  const base = picked(node, shared);
  const tests = picked(node, UNEVALUATED);
  const isBaseImplied = (member: Node): boolean => {
    if (shared.length === 0) return true;
    if (shared.join() === "type" && (member.$ref !== undefined || member.type)) {
      const own = reader.merge(member).node.type;
      const addsNull = !node.nullable && !base.type?.includes("null") && takesNull(member, reader.targets);
      if (!own || addsNull || commonTypes(own, base.type ?? []).join() !== own.join()) tests.allOf = [base];
      return true;
    }
    return ownId !== undefined && member.$ref !== undefined && reader.merge(member).included.has(ownId);
  };
  const members = alternatives
    .filter((member) => member.type?.join() !== "null")
    .map((member) => {
      const { $ref } = member;
      const tag = $ref !== undefined && node.discriminator && tagOf($ref, node.discriminator, reader);
      const additions = [...(isBaseImplied(member) ? [] : [base]), ...(tag ? [tag] : [])];
      if (additions.length === 0) return reader.readChild(member);
      const type = reader.readChild({ allOf: [member, ...additions] });
      const name = $ref === undefined ? undefined : reader.targets.get($ref)?.names[0];
      if (type.type === "object" && name !== undefined) type.variantOf = name;
      return type;
    });

  // In OpenAPI a null member is how one says `nullable`, whatever the other members make of a null.
  const hasNull = members.length < alternatives.length;
  const nullable = hasNull && takesNull(reader.isOpenApi ? without(node, keyword) : node, reader.targets);
  const passesNull = (member: Node): boolean => member.type?.join() !== "null" && takesNull(member, reader.targets);
  if (hasNull && !nullable && alternatives.some(passesNull)) tests.not = { type: ["null"] };
  const isExclusive = keyword === "oneOf";
  if (keywordsOf(tests).length === 0 || members.length === 0) return unionOf(members, nullable, isExclusive);
  const union: UnionType = { type: "union", members, ...(isExclusive && { exclusive: true }) };
  if (nullable) union.nullable = true;
  addConditions(union, tests, reader);
  return union;
}

export function namesIntAndString({ anyOf, oneOf }: Node): boolean {
  const names = (oneOf ?? anyOf)?.map((branch) => (keywordsOf(branch).length === 1 ? branch.type?.join() : ""));
  return !(anyOf && oneOf) && names?.sort().join(" ") === "integer string";
}

function addsStructure(alternative: Node, { properties }: Node): boolean {
  if (!properties) return STRUCTURE.some((keyword) => keyword in alternative);
  const declared = new Set(properties.map(([name]) => name));
  return alternative.$ref !== undefined || (alternative.properties ?? []).some(([name]) => !declared.has(name));
}

function unionOf(members: Type[], nullable: boolean, exclusive: boolean): Type {
  const [only = nullable ? { type: "unknown", constraints: { enum: [null] } } : { type: "unknown", never: true }] =
    members;
  const type: Type = members.length > 1 ? { type: "union", members, ...(exclusive && { exclusive }) } : only;
  if (nullable) type.nullable = true;
  return type;
}

/** JSON Schema's verdict on a null. A type that is nullable takes one without a look at its other keywords. */
function takesNull(top: Node, targets: Targets): boolean {
  const verdicts = new Map<Node, boolean>();
  const takes = (node: Node): boolean => {
    if (verdicts.has(node)) return verdicts.get(node) === true;
    verdicts.set(node, true);
    const { $ref, type, allOf = [], anyOf, oneOf, not, condition } = node;
    const demands = [
      ...allOf,
      $ref === undefined ? undefined : targets.get($ref)?.node,
      condition && (takes(condition.if) ? condition.then : condition.else),
    ];
    const passes =
      !node.never &&
      (type?.includes("null") ?? true) &&
      (node.enum?.includes(null) ?? true) &&
      demands.every((demand) => !demand || takes(demand)) &&
      (anyOf?.some(takes) ?? true) &&
      (!oneOf || oneOf.filter(takes).length === 1) &&
      !(not && takes(not));
    verdicts.set(node, passes || node.nullable === true);
    return passes || node.nullable === true;
  };
  return takes(top);
}
