// From linked schemas to the definitions that each get a module.
import { compareText } from "../../base/order.js";
import { innerTypes } from "../../model/query.js";
import type { Definition, NamedType, Type } from "../../model/types.js";
import { anyValue } from "../kubernetes/schema.js";
import { dropUnfitDefaults } from "./defaults.js";
import type { NodeReader } from "./node-reader.js";
import type { KindNamer } from "./names.js";
import { TypeReader } from "./reader.js";

export type NamedTypes = Map<string, NamedType>;

/** What the definitions of one document have in common. */
export type DocumentIdentity = Pick<Definition, "group" | "version" | "origin">;

/** The types of the targets that `ids` name, and of those that they lead to. */
export function readTypes(nodes: NodeReader, ids: string[]): NamedTypes {
  const { root, draft } = nodes.resources.main;
  const reader = new TypeReader(nodes.targets, draft.isOpenApi === true, root);
  for (const id of ids) reader.refer(id);
  const { named } = reader.linker;
  for (const id of reader.linker.finish()) {
    const unchecked = ["it is defined only in terms of itself, so any value passes"];
    Object.assign(named.get(id) ?? {}, { type: { ...anyValue(), unchecked } });
  }
  dropUnfitDefaults(named);
  return named;
}

/** Gives a module to each of the document's own schemas, and then to each named schema of the files that it uses. */
export function assignKinds(named: NamedTypes, { targets }: NodeReader, names: KindNamer): void {
  const unnamed = [...targets.values()].filter(({ id }) => named.has(id) && !named.get(id)?.definedBy);
  const kinds = names.claimAll(unnamed.filter(({ standing }) => standing === "own").map(({ id }) => id));
  const shared = unnamed.filter(({ standing }) => standing === "shared").sort((a, b) => compareText(a.id, b.id));
  for (const target of shared) kinds.set(target.id, names.claim(target.names));
  for (const [id, kind] of kinds) Object.assign(named.get(id) ?? {}, { name: kind, definedBy: kind });
}

export function definitionsOf(named: NamedTypes, identity: DocumentIdentity): Definition[] {
  return [...named.values()].flatMap(({ definedBy, type }) =>
    definedBy ? definitionOf(definedBy, type, named, identity) : [],
  );
}

export function definitionOf(kind: string, root: Type, named: NamedTypes, identity: DocumentIdentity): Definition {
  return { ...identity, kind, flavor: "plain", root, named, needs: kindsUsedBy(root, named), keepsUnknownFields: true };
}

function kindsUsedBy(root: Type, named: NamedTypes): string[] {
  const used = new Set<string>();
  const types = new Set([root]);
  for (const type of types) {
    for (const inner of innerTypes(type)) types.add(inner);
    const target = type.type === "named" ? named.get(type.id) : undefined;
    if (target?.definedBy) used.add(target.definedBy);
    else if (target) types.add(target.type);
  }
  return [...used];
}
