// What the providers of cloud resources say only in a field's description.

import { perText } from "../../base/memo.js";
import type { StringFacts } from "../../model/facts.js";
import { fieldOf, mustBeGiven } from "../../model/query.js";
import type { Field, ObjectType, Type } from "../../model/types.js";
import { objectAt, type FieldSite } from "../dialect.js";
import { listedValuesIn } from "./listed-values.js";

const MAY_BE_IMMUTABLE = /immutable|forces|can(?:not|'t| not) be/i;
const IMMUTABLE =
  /(?:^|\.\s+)(?:Immutable(?:\.|$|\s+(?:after|once)\b)|Changing\s+this(?:\s+\w+)?\s+forces\s+a\s+new\b|(?:(?:(?:This|The)\s+(?:field|value|property|setting|parameter)|It|This)(?:\s+is|'s)\s+immutable(?:\.|$|\s+(?:and|after|once)\b))|(?:(?:This|The)\s+(?:field|value|property|setting|parameter)\s+c|It\s+c|C)an(?:not|'t|\s+not)\s+be\s+(?:changed|updated|modified)(?:\.|$|\s+(?:after|once)\s[^.]{0,40}\bcreat))/;
const REQUIRED =
  /^(?:(?:Immutable|Input only)\.\s+)*(?:Required[.:]\s|\(Required\))|(?:^|\.\s+)(?:Required|This\s+(?:field|member|parameter)\s+is\s+required|This\s+is\s+a\s+required\s+field)\.(?:\s|$)/;
/** AWS's words. A provider leaves such a field optional for the sake of its reference, or because the words do not apply. */
const REQUIRED_BY_AWS = /\b\w+\s+is\s+a\s+required\s+field\.?$/;
/** Upstream also writes "Required." on a field that has a default, or that only some cases need. */
const EXCUSED =
  /\bdefaults?\b|\b(?:if|when)\s+(?:\w+\s+){0,3}?(?:not\s+(?:specified|set|provided|given)|un(?:set|specified)|omitted|empty|absent)|\b(?:required|only)\s+(?:only\s+)?(?:if|when|for|unless|with)\b|\b(?:optional|output only|deprecated|ignored|exactly one|only one|mutually exclusive)\b|\b(?:can|may) be (?:empty|omitted|left)/i;

const saysImmutable = perText((text) => MAY_BE_IMMUTABLE.test(text) && IMMUTABLE.test(text));
const mayBeRequired = perText((text) => text.includes("equired") && !EXCUSED.test(text));

/** Reads listed values, CIDR ranges and "Immutable." */
export function readDescription({ field, path }: FieldSite): void {
  const { name, type } = field;
  const { description = "" } = type;
  const isSetting = path[0] === "spec";
  if (isSetting && saysImmutable(description)) field.immutable ??= "controller";

  const text = type.type === "list" ? type.items : type;
  if (text.type !== "string" || text.constraints?.enum || text.constraints?.format) return;
  const listed = listedValuesIn(description || (text.description ?? ""), name);
  if (listed) {
    if (typeof text.default === "string" && !listed.values.includes(text.default)) listed.values.push(text.default);
    // A status holds whatever the cloud has come to answer.
    text.listed = isSetting ? listed : { values: listed.values, partial: true };
  } else if (isSetting && !text.constraints?.pattern) {
    const expects = rangeKindOf(field);
    if (expects) text.expects = expects;
  }
}

function rangeKindOf({ name, type }: Field): StringFacts["expects"] {
  if (!/cidr|range|block/i.test(name)) return undefined;
  const { description = "" } = type;
  const isNamedCidr = /cidr(?:block|range|ip(?:v[46])?)?s?$/i.test(name);
  if (!isNamedCidr && !/(?:ip(?:v[46])?|source|destination)ranges?$/i.test(name)) {
    if (!/(?:range|block)s?$/i.test(name) || !/\bCIDR\b/.test(description)) return undefined;
  }
  // Filters, aliases and ranges that the cloud allocates also take an address, a size or a name.
  const takesMore = /netmask|single|alias|\bsize\b|\bname\b|blank|\bauto|comma|\bor\s+(?:an?\s+)?(?:IP|CIDR)|\s\/\d/i;
  return isNamedCidr && type.type === "string" && description && !takesMore.test(description) ? "cidr" : "ip-range";
}

/** Notes a field under `spec` that only its description calls required. */
export function readRequirement({ field, path, parent, definition }: FieldSite): void {
  const { type } = field;
  const { description = "" } = type;
  if (!mayBeRequired(description)) return;
  const names = fillersOf(field, parent).map(({ name }) => name);
  if (!REQUIRED.test(description) && !(names.length > 0 && REQUIRED_BY_AWS.test(description))) return;
  if (field.requiredByController || field.requiredByRule || field.deprecated || mustBeGiven(field)) return;
  // An API cannot tell a boolean that is left out from one that is false.
  if (type.default !== undefined || type.type === "boolean" || isInChoice(field, parent)) return;
  const spec = objectAt(definition, "spec");
  if (!spec) return;
  field.requiredByController = { standIns: names };
  (spec.needs ??= []).push({ at: stepsTo(spec, path.slice(1, -1)), anyOf: [field.name, ...names] });
}

/** A path of field names, with `*` for each list and map on the way. */
function stepsTo(type: Type | undefined, names: string[]): string[] {
  if (type?.type === "list") return ["*", ...stepsTo(type.items, names)];
  if (type?.type === "map") return ["*", ...stepsTo(type.values, names)];
  const [name, ...rest] = names;
  return name === undefined ? [] : [name, ...stepsTo(fieldOf(type, name)?.type, rest)];
}

function isInChoice({ name }: Field, { choice }: ObjectType): boolean {
  return choice?.alternatives.some(({ present }) => present.includes(name)) ?? false;
}

/** The references and selectors beside a field that fill it in. Providers differ in case and in plurals. */
function fillersOf(field: Field, parent: ObjectType): Field[] {
  const stemOf = (name: string): string => name.toLowerCase().replace(/(?:id|arn|name)?s?$/, "");
  const own = stemOf(field.name.replace(/Refs?$/, ""));
  return parent.fields.filter(({ name }) => {
    const stem = name.replace(/(?:Secret)?Refs?$|Selector$/, "");
    const isFiller = stem !== name || fieldOf(parent, `${name}Ref`) === field;
    return name !== field.name && isFiller && stemOf(stem) === own;
  });
}
