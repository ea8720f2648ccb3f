import { pascalCase } from "../../../runtime/builder-names.js";
import { childTypes, compareText } from "../../model/query.js";
import type { Definition, NamedType, Origin, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { readType } from "../schema.js";
import { openApiContext } from "./composition.js";
import { dropUnfitDefaults } from "./defaults.js";
import { References } from "./references.js";

/** A definition for each named schema of an OpenAPI document that has no Kubernetes kinds. */
export function readPlainDocument(document: Cursor, schemas: Cursor, origin: Origin): Definition[] {
  const references = new References(document);
  const kinds = kindNames(schemas.entries().map(([id]) => id));
  const refer = (id: string, cursor: Cursor): Type =>
    references.refer(id, kinds.get(id) ?? id.slice(id.lastIndexOf("/") + 1), cursor);
  const context = openApiContext("plain", references, refer);
  for (const [id, cursor] of schemas.entries().sort(([a], [b]) => compareText(a, b))) refer(id, cursor);
  references.readAll((cursor, id) => references.follow(id, () => readType(cursor, context)) ?? { type: "unknown" });
  dropUnfitDefaults(references.named);

  const info = document.at("info");
  const group = slug(String(info.at("title").value ?? "")) || "api";
  // Only the major version, so that import paths outlive a minor release.
  const version = `v${/\d+/.exec(String(info.at("version").value))?.[0].slice(0, 20) ?? 1}`;
  return [...references.named].flatMap(([id, named]) => {
    const kind = kinds.get(id);
    if (kind === undefined) return [];
    named.definedBy = kind;
    const needs = kindsUsedBy(named.type, references.named, kinds);
    const schema = { root: named.type, named: references.named, needs };
    return [{ group, version, kind, flavor: "plain", ...schema, keepsUnknownFields: true, origin }];
  });
}

function kindsUsedBy(root: Type, named: Map<string, NamedType>, kinds: Map<string, string>): string[] {
  const used = new Set<string>();
  const types = new Set([root]);
  for (const type of types) {
    for (const child of childTypes(type)) types.add(child);
    if (type.type !== "named") continue;
    const kind = kinds.get(type.id);
    if (kind === undefined) types.add(named.get(type.id)?.type ?? root);
    else used.add(kind);
  }
  return [...used];
}

/** Names that work as identifiers and as files, even where case is ignored. One that already does is kept. */
function kindNames(ids: string[]): Map<string, string> {
  const isUsable = (id: string): boolean => /^[A-Z]\w{0,126}$/.test(id);
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const id of ids.toSorted((a, b) => Number(isUsable(b)) - Number(isUsable(a)) || compareText(a, b))) {
    const words = pascalCase(id).replace(/\W/g, "").slice(0, 120);
    const base = isUsable(id) ? id : /^[A-Z]/.test(words) ? words : `Schema${words}`;
    let name = base;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}${count}`;
    taken.add(name.toLowerCase());
    names.set(id, name);
  }
  return names;
}

function slug(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, 63).replace(/-$/, "");
}
