import { getOwn, isObject } from "../../../runtime/objects.js";

/** How the drafts of JSON Schema, and OpenAPI's variants of them, differ. Older spellings are understood in all. */
export interface Draft {
  name: string;
  isOpenApi?: true;
  /** The keyword that gives a schema an address, where there is one. */
  idKeyword?: "id" | "$id";
  /** Whether the keywords beside a `$ref` count. */
  refHasSiblings: boolean;
  assertsFormats: boolean;
  /** The keywords of later drafts, which mean nothing here. */
  lacks: string[];
}

const SINCE_2020 = ["prefixItems", "$dynamicRef"];
const SINCE_2019 = [
  ...SINCE_2020,
  ..."dependentRequired dependentSchemas minContains maxContains unevaluatedItems unevaluatedProperties".split(" "),
  "$recursiveRef",
];
const SINCE_7 = [...SINCE_2019, "if", "then", "else"];
const SINCE_6 = [...SINCE_7, "const", "contains", "propertyNames"];

const OLD = { idKeyword: "$id", refHasSiblings: false, assertsFormats: true } as const;
const NEW = { idKeyword: "$id", refHasSiblings: true, assertsFormats: false } as const;

const DRAFTS: { [name: string]: Draft } = {
  "draft-04": { ...OLD, name: "draft 4", idKeyword: "id", lacks: SINCE_6 },
  "draft-06": { ...OLD, name: "draft 6", lacks: SINCE_7 },
  "draft-07": { ...OLD, name: "draft 7", lacks: SINCE_2019 },
  "draft/2019-09": { ...NEW, name: "draft 2019-09", lacks: SINCE_2020 },
  "draft/2020-12": { ...NEW, name: "draft 2020-12", lacks: [] },
};

/** OpenAPI's authors borrow later keywords and mean them, so it lacks none. */
export function openApiDraft(version: string): Draft {
  const isJsonSchema = !/^(2|3\.0|3$)/.test(version);
  return {
    name: `OpenAPI ${/^\d+(\.\d+)?/.exec(version)?.[0] ?? 3}`,
    isOpenApi: true,
    ...(isJsonSchema && { idKeyword: "$id" }),
    refHasSiblings: isJsonSchema,
    assertsFormats: true,
    lacks: [],
  };
}

/** The draft that a `$schema` names, if it is one that we know. */
export function draftNamed(uri: unknown): Draft | undefined {
  const name = typeof uri === "string" && /^https?:\/\/json-schema\.org\/(.+)\/schema#?$/.exec(uri)?.[1];
  return name ? getOwn(DRAFTS, name) : undefined;
}

/** Whether a `$schema` says something that we cannot follow. The one with no draft in it stands for any. */
export function isUnknownDraft(uri: unknown): boolean {
  const isGeneric = /^https?:\/\/(json-schema\.org\/schema#?$|spec\.openapis\.org\/)/.test(String(uri));
  return typeof uri === "string" && !isGeneric && !draftNamed(uri);
}

/** The draft that a document says it is in. */
export function statedDraft(document: unknown): Draft | undefined {
  const version = getOwn(document, "openapi") ?? getOwn(document, "swagger");
  const isVersion = typeof version === "string" || typeof version === "number";
  return isVersion ? openApiDraft(String(version)) : draftNamed(getOwn(document, "$schema"));
}

/** A schema that names no draft gets the newest, unless it is spelt as draft 7 is. Either way it lacks no keyword. */
export function guessedDraft(schema: unknown): Draft {
  const isOld = isObject(schema) && "definitions" in schema && !("$defs" in schema);
  return { ...(isOld ? { ...OLD, name: "draft 7" } : { ...NEW, name: "draft 2020-12" }), lacks: [] };
}
