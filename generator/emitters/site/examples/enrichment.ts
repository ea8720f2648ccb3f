// What makes an example useful as well as valid: the fields that people must give, though no schema says so.
import { getOwn, isObject } from "../../../../runtime/objects.js";
import type { Path } from "../../../../runtime/result.js";
import { resolve } from "../../../model/query.js";
import type { Definition, Field, Json, ObjectType, Type } from "../../../model/types.js";
import { saysRequired } from "../marks.js";

/** An object of an example, and fields that it lacks. */
export interface Gap {
  path: Path;
  /** Each is wanted, under the first of its names that fits. */
  demanded: string[][];
  /** For an object that says nothing so far, the most telling first. One of them is enough. */
  candidates: string[];
}

const DEEPEST_GAP = 7;
const MOST_CANDIDATES = 4;
const NOT_CONTENT = ["apiVersion", "kind", "metadata", "status"];
/** They say how a resource is managed, and nothing of what it is. */
const PLUMBING =
  /^(provider(Config)?Ref|(deletion|termination|update)Policy|managementPolicies|initProvider|(write|publish)Connection\w+|backendRef|state|id|resourceID|project(Ref)?)$/;
/** Where families keep a resource's own settings. */
const SETTINGS = ["forProvider", "resource"];
const TELLING = /^(displayName|name|type|location|region|size|\w*[sS]elector|rules?)$/;
const PARENT = /^(cluster|vpc|(rest)?[aA]pi|bucket|repository|user|group|userPool|fileSystem|topic)(Name|Id|ID|Arn)?$/;
const SERVER_SET = /^\W*(output[ -]only|read[ -]only|deprecated)/i;

/** The objects of an example that could say more, outermost first. */
export function* gapsIn(
  value: Json | undefined,
  declared: Type,
  definition: Definition,
  path: Path = [],
): Generator<Gap> {
  const type = resolve(declared, definition);
  if (path.length > DEEPEST_GAP) return;
  if (type.type === "list" && Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* gapsIn(item, type.items, definition, [...path, index]);
  }
  if (type.type !== "object" || type.metadata || !isObject(value)) return;

  const isResource = path.length === 0 && definition.resource !== undefined;
  const fields = type.fields.filter(({ name }) => !isResource || !NOT_CONTENT.includes(name));
  const given = fields.filter(({ name }) => Object.hasOwn(value, name));
  const absent = fields.filter((field) => !given.includes(field) && isSettable(field));
  const saysSomething = given.some(
    ({ name }) => !PLUMBING.test(name) && !(name === "region" && path.at(-1) === "forProvider"),
  );
  yield {
    path,
    demanded: absent
      .filter((field) => isDemanded(field, type) || (path.at(-1) === "forProvider" && isParent(field, type)))
      .map((field) => namesFor(field, type))
      .filter((names) => !names.some((name) => Object.hasOwn(value, name))),
    candidates: saysSomething ? [] : candidatesAmong(absent, definition),
  };
  for (const { name, type: inner } of given) yield* gapsIn(getOwn(value, name), inner, definition, [...path, name]);
}

function isSettable({ type, deprecated, only }: Field): boolean {
  return deprecated === undefined && only?.direction !== "response" && !SERVER_SET.test(type.description ?? "");
}

/** Crossplane repeats a field's description on the reference and the selector that can stand in for it. */
function isDemanded({ name, type, requiredByController }: Field, { fields }: ObjectType): boolean {
  if (requiredByController) return true;
  const standsIn =
    /(Refs?|Selector)$/.test(name) && fields.some((other) => other.name === name.replace(/(Refs?|Selector)$/, ""));
  return type.default === undefined && !standsIn && saysRequired(type.description);
}

/** What a resource belongs to. Crossplane leaves it optional only because a reference can stand in for it. */
function isParent(field: Field, object: ObjectType): boolean {
  return PARENT.test(field.name) && namesFor(field, object).length > 1;
}

/** A reference comes first, as the value that it stands for is seldom known when a manifest is written. */
function namesFor({ name, requiredByController }: Field, { fields }: ObjectType): string[] {
  const standIns =
    requiredByController?.standIns ?? fields.map((other) => other.name).filter((other) => other === `${name}Ref`);
  const isReference = (other: string): boolean => /Refs?$/.test(other);
  return [...standIns.filter(isReference), name, ...standIns.filter((other) => !isReference(other))];
}

function candidatesAmong(fields: Field[], definition: Definition): string[] {
  const rank = ({ name, type: declared }: Field): number => {
    const type = resolve(declared, definition);
    if (SETTINGS.includes(name) && type.type === "object") return 0;
    if (PLUMBING.test(name)) return 7;
    if (declared.default !== undefined || type.type === "unknown") return 6;
    if (type.type === "object" && type.reference) return type.reference.by === "selector" ? 5 : 2;
    if (TELLING.test(name)) return 1;
    if (/^(description|labels|tags|annotations)$/.test(name) || type.type === "boolean") return 4;
    return type.constraints?.enum ? 2 : 3;
  };
  const ranked = fields.toSorted((a, b) => rank(a) - rank(b));
  return ranked.slice(0, MOST_CANDIDATES).map(({ name }) => name);
}
