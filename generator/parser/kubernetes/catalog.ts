// A catalog's file is a CRD's schema that has been rewritten as JSON Schema. This undoes the rewriting.
import { isDeepStrictEqual } from "node:util";
import { getOwn, isObject, type PlainObject, without } from "../../../runtime/objects.js";
import type { Definition, ObjectType, Origin, Type } from "../../model/types.js";
import type { CatalogEntry } from "../../sources/types.js";
import type { Cursor } from "../cursor.js";
import { Composition } from "./composition.js";
import { guessedResource, readResourceRoot } from "./resource.js";

export function readCatalogFile(file: Cursor, entry: CatalogEntry, origin: Origin): Definition {
  if (!["properties", "type", "$ref", "allOf"].some((keyword) => file.at(keyword).exists)) {
    file.fail("is not the schema of a kind", "A catalog holds a JSON Schema for each version of each kind.");
  }
  const document = file.holding(asInCrd(file.value));
  const composition = new Composition(document);
  const isBuiltin = !entry.group.includes(".");
  const context = composition.context(isBuiltin ? "builtin" : "pruning", (id, target): Type =>
    composition.refer(id, target, context),
  );
  const isComposed = document.at("$ref").exists || !document.at("properties").exists;
  const root = readResourceRoot(isComposed ? composition.merge(document) : document, context);
  // Some catalogs spell out all of ObjectMeta for editors. A CRD can constrain only the names in it.
  for (const { type } of root.fields) {
    if (type.type !== "object" || !type.metadata) continue;
    type.fields = type.fields.filter(({ name }) => name === "name" || name === "generateName");
    for (const field of type.fields) delete field.type.nullable;
  }
  composition.finish();

  const spelling = entry.isSpelt ? entry.kind : spellingOf(entry.kind, file);
  const kind = spelling ?? entry.kind.charAt(0).toUpperCase() + entry.kind.slice(1);
  const { group, version } = entry;
  forgetIdentity(root, group ? `${group}/${version}` : version, kind);
  const resource = { ...guessedResource(kind), servedVersions: [version] };
  return {
    group,
    version,
    kind,
    ...(!spelling && { isKindGuessed: true }),
    flavor: isBuiltin ? "builtin" : "custom",
    resource,
    root,
    named: composition.linker.named,
    origin,
  };
}

/** For editors, a file may spell out which kind it is for. That goes without saying in a CRD, so `diff` must not see it. */
function forgetIdentity(root: ObjectType, apiVersion: string, kind: string): void {
  if (root.description === kind) delete root.description;
  for (const field of root.fields.filter(({ name }) => name === "apiVersion" || name === "kind")) {
    delete field.required;
    const own = { enum: [field.name === "kind" ? kind : apiVersion] };
    if (isDeepStrictEqual(field.type.constraints, own)) delete field.type.constraints;
  }
}

/** A file's name has its kind in lower case, but its text nearly always has it as it is written, as in `WidgetSpec`. */
function spellingOf(kind: string, file: Cursor): string | undefined {
  if (/^[A-Z]/.test(kind)) return kind;
  const stated = file.at("properties").at("kind").at("enum").value;
  const text = JSON.stringify(
    [stated, file.at("x-kubernetes-group-version-kind").value, file.at("description").value, file.value],
    (_key, value: unknown) => (typeof value === "bigint" ? 0 : value),
  );
  const spellings = Array.from(text.matchAll(new RegExp(`(?<![a-z])${kind}`, "gi")), ([word]) => word);
  return spellings.find((word) => /^[A-Z]/.test(word));
}

/** `isBranch` is true under `oneOf` and its like, where a schema only tests a value. */
function asInCrd(given: unknown, isBranch = false): unknown {
  if (given === true && !isBranch) return { "x-kubernetes-preserve-unknown-fields": true };
  if (!isObject(given)) return given;
  const schema = withChildren(given, (child) => asInCrd(child, isBranch));
  for (const key of ["allOf", "anyOf", "oneOf"]) {
    if (Array.isArray(given[key])) schema[key] = given[key].map((branch) => asInCrd(branch, true));
  }
  if (given["not"]) schema["not"] = asInCrd(given["not"], true);
  if (given["const"] !== undefined) schema["enum"] = [given["const"]];
  const { type, additionalProperties } = given;
  if (Array.isArray(type)) {
    const [only, ...others] = (type as unknown[]).filter((name) => name !== "null");
    schema["type"] = others.length === 0 ? only : undefined;
    if (type.includes("null")) schema["nullable"] = true;
  }
  // The server reports such fields as unknown, and prunes them. `true` is the only way left to say that it does not.
  if (typeof additionalProperties === "boolean") delete schema["additionalProperties"];
  const saysNothingOfInside = ["properties", "additionalProperties", "items", "$ref", "allOf"].every(
    (key) => !(key in given),
  );
  const isOpaque = saysNothingOfInside && [undefined, "object", "array"].includes(schema["type"] as string | undefined);
  if (!isBranch && (additionalProperties === true || isOpaque)) schema["x-kubernetes-preserve-unknown-fields"] = true;
  return schema;
}

function withChildren(schema: PlainObject, rewrite: (child: unknown) => unknown): PlainObject {
  const copy = { ...schema };
  for (const key of ["items", "additionalProperties"]) if (isObject(schema[key])) copy[key] = rewrite(schema[key]);
  for (const key of ["properties", "definitions", "$defs"]) {
    const children = schema[key];
    if (!isObject(children)) continue;
    // The usual converter takes a mapping with a field called `properties` for a schema, and closes that too.
    const real =
      getOwn(children, "additionalProperties") === false ? without(children, "additionalProperties") : children;
    copy[key] = Object.fromEntries(Object.entries(real).map(([name, child]) => [name, rewrite(child)]));
  }
  return copy;
}
