import { createHash } from "node:crypto";
import { isCamelCase, pascalCase } from "../../../runtime/builder-names.js";
import { once } from "../../../runtime/once.js";
import { groupBy } from "../../base/lists.js";
import { compareText } from "../../base/order.js";
import { childTypes, groupName } from "../../model/query.js";
import type { Definition, Field, ObjectType, Type } from "../../model/types.js";
import { Shapes } from "./shapes.js";

/** Names are promised to this many fields below the root. */
export const STABLE_DEPTH = 6;

type KindIdentity = Pick<Definition, "group" | "version" | "kind">;

export function versionFolder({ group, version }: Pick<Definition, "group" | "version">): string {
  return version ? `${groupName(group)}/${version}` : groupName(group);
}

/** The module of a definition, without an extension. It avoids `index` even where file names ignore case. */
export function modulePath(definition: KindIdentity): string {
  const { kind } = definition;
  return `${versionFolder(definition)}/${kind.toLowerCase() === "index" ? `${kind}_` : kind}`;
}

export function identifierOf({ kind }: Pick<Definition, "kind">): string {
  return /^[A-Z]\w*$/.test(kind) ? kind : pascalCase(kind);
}

/** What `builder()` of a plain schema returns. Its `Builder` is generic, as other schemas enter it too. */
export function rootBuilderName(name: string): string {
  return `${name}RootBuilder`;
}

/** The exported name of each object. One too deep for a name of its own has that of its shape. */
export function typeNames(definition: Definition): Map<ObjectType, string> {
  const names = new ModuleNames(definition);
  const result = new Map<ObjectType, string>();
  const types = new Set(names.declarations.map(({ type }) => type));
  for (const type of types) {
    // Whatever a schema says is inside, its type is the runtime's ObjectMeta.
    if (type.type === "object" && type.metadata) continue;
    if (type.type === "object") result.set(type, names.of(type).name);
    for (const child of childTypes(type)) types.add(child);
  }
  return result;
}

/** A type that a module exports. */
export interface Declaration {
  name: string;
  /** The name of its builder interface, when it is written out. */
  builderName: string;
  /** For a copy of a built-in type, the name under which it is written out, such as `Container`. */
  coreName?: string;
  type: Type;
  /** Fields between it and the root or `$ref` that it lies under. */
  depth: number;
  /** The declaration that writes this shape out, when this one is an alias. */
  aliasOf?: Declaration;
  /** Whether a field holds it directly, and so shows its description. */
  isFieldValue: boolean;
  children: Declaration[];
}

/** What code calls a type, and so what the compiler's messages do. */
export function shownName({ name, coreName, aliasOf }: Declaration): string {
  return aliasOf?.coreName ?? coreName ?? name;
}

/** Which part of a definition a module declares. The default is all of it. */
interface NameScope {
  /** The named types. */
  ids?: string[];
  hasRoot?: boolean;
  /** Gives each named type the name that it has there. */
  like?: ModuleNames;
}

/** Names everything that one module exports. */
export class ModuleNames {
  readonly shapes: Shapes = new Shapes();
  readonly taken: Set<string> = new Set();
  readonly root: Declaration;
  /** In reading order: each type before those that it uses. */
  readonly declarations: Declaration[] = [];
  /** The named types among them. */
  readonly namedIds: string[];
  private readonly byType = new Map<Type, Declaration>();
  private readonly byShape = new Map<number, Declaration>();
  private readonly byId = new Map<string, Declaration>();

  constructor(definition: Definition, { ids = localIds(definition), hasRoot = true, like }: NameScope = {}) {
    const name = identifierOf(definition);
    const companions = definition.resource ? [`${name}List`, `${name}Annotations`] : [rootBuilderName(name)];
    if (hasRoot) for (const companion of companions) this.taken.add(companion);
    const roots = hasRoot ? [this.declareTop(name, definition.root)] : [];
    for (const id of ids.toSorted(compareText)) {
      const named = definition.named.get(id);
      if (named)
        this.byId.set(id, this.declareTop(like?.ofNamed(id)?.name ?? this.freeName(named.name, id), named.type));
    }
    const tops = [...roots, ...ids.flatMap((id) => this.byId.get(id) ?? [])];
    this.namedIds = ids;
    this.root = tops[0] as Declaration;
    // Breadth first, so that a repeated shape is written out under its shortest name.
    const queue = [...tops];
    for (const declaration of queue) queue.push(...this.declareChildren(declaration));
    const read = (declaration: Declaration): void => {
      this.declarations.push(declaration);
      declaration.children.forEach(read);
    };
    tops.forEach(read);
    for (const declaration of queue) this.nameAfterCoreType(declaration);
  }

  of(object: ObjectType): Declaration {
    const declaration = this.byType.get(object) ?? this.byShape.get(this.shapes.of(object));
    if (!declaration) throw new Error("An object was not named");
    return declaration;
  }

  /** Nothing for a named type that another module declares. */
  ofNamed(id: string): Declaration | undefined {
    return this.byId.get(id);
  }

  /** Names by path are all taken first, as they are promised. */
  private nameAfterCoreType(declaration: Declaration): void {
    const { type, aliasOf } = declaration;
    if (type.type !== "object" || !type.coreType || aliasOf) return;
    const name = type.coreType.slice(type.coreType.lastIndexOf(".") + 1).replace("ObjectMeta", "EmbeddedObjectMeta");
    declaration.coreName = claim(name === this.root.name ? `Core${name}` : name, this.taken);
  }

  private declareTop(name: string, type: Type): Declaration {
    return this.declare({ name, builderName: `${name}Builder`, type, depth: 0, isFieldValue: false, children: [] });
  }

  private declare(declaration: Declaration): Declaration {
    declaration.name = claim(declaration.name, this.taken);
    declaration.builderName = claim(declaration.builderName, this.taken);
    this.byType.set(declaration.type, declaration);
    return declaration;
  }

  private declareChildren(parent: Declaration): Declaration[] {
    const visit = (type: Type, suffix: string, isFieldValue: boolean): void => {
      if (type.type === "list" && type.tuple) {
        const { prefix, rest } = type.tuple;
        prefix.forEach((item, index) => visit(item, `${suffix}_Item${index + 1}`, false));
        if (rest) visit(rest, `${suffix}_Rest`, false);
      } else if (type.type === "list") visit(type.items, suffix || "_Item", false);
      else if (type.type === "map") visit(type.values, suffix || "_Value", false);
      else if (type.type === "union")
        type.members.forEach((member, n) => visit(member, `${suffix}_${optionName(member, n)}`, false));
      else if (type.type === "object" && !type.metadata) this.declareNested(parent, suffix, type, isFieldValue);
    };
    if (parent.type.type !== "object") visit(parent.type, "", false);
    else {
      const holders = parent.type.fields.filter(({ type }) => type.type === "object" || childTypes(type).length > 0);
      const uses = once(() => groupBy(holders, ({ name }) => pascalCase(name)));
      for (const field of holders) visit(field.type, `_${segmentOf(field, uses)}`, true);
      if (parent.type.additional) visit(parent.type.additional, "_AdditionalValue", false);
      parent.type.patterns?.forEach(({ type }, index) => visit(type, `_PatternValue${index ? index + 1 : ""}`, false));
    }
    return parent.children;
  }

  private declareNested(parent: Declaration, suffix: string, type: ObjectType, isFieldValue: boolean): void {
    const shape = this.shapes.of(type);
    const aliasOf = this.byShape.get(shape);
    const depth = parent.depth + 1;
    if (aliasOf && depth > STABLE_DEPTH) return;
    const [name, builderName] = [parent.name + suffix, parent.builderName + suffix];
    const declaration = this.declare({ name, builderName, type, depth, isFieldValue, children: [] });
    if (aliasOf) declaration.aliasOf = aliasOf;
    else this.byShape.set(shape, declaration);
    parent.children.push(declaration);
  }

  /** A `$ref`'s own name, or with as much of its package as tells it from another. */
  private freeName(ownName: string, id: string): string {
    const qualifiers = id.split(/[./]/).slice(0, -1);
    let name = pascalCase(ownName);
    while ((this.taken.has(name) || !/^[A-Z]/.test(name)) && qualifiers.length > 0) {
      name = pascalCase(qualifiers.pop() ?? "") + name;
    }
    return /^[A-Z]/.test(name) ? name : `Schema${name}`;
  }
}

/** Takes a name, with a number after it if it is not free. */
export function claim(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}${count}`;
  taken.add(name);
  return name;
}

function optionName(member: Type, index: number): string {
  return (member.type === "object" && pascalCase(member.variantOf ?? "")) || `Option${index + 1}`;
}

/** Where keys give the same word, the camelCase one keeps it and the others add a mark made from their spelling. */
function segmentOf(field: Field, usesOfWords: () => Map<string, Field[]>): string {
  const word = pascalCase(field.name);
  if (isCamelCase(field.name)) return word;
  const isAmbiguous = word === "" || usesOfWords().get(word)?.length !== 1;
  return isAmbiguous ? `${word}$${createHash("sha256").update(field.name).digest("hex").slice(0, 4)}` : word;
}

/** The named types that a definition's own module declares, in order of first use. */
function localIds(definition: Definition): string[] {
  const ids = new Set<string>();
  if (definition.named.size === 0) return [];
  const pending = [definition.root];
  for (let type = pending.pop(); type; type = pending.pop()) {
    const named = type.type === "named" && !ids.has(type.id) ? definition.named.get(type.id) : undefined;
    if (type.type === "named" && named && !named.definedBy) {
      ids.add(type.id);
      pending.push(named.type);
    }
    pending.push(...childTypes(type).toReversed());
  }
  return [...ids];
}

/** Groups definitions by their folder, keeping their order. */
export function byVersion<Entry extends KindIdentity>(entries: Entry[]): Map<string, Entry[]> {
  return groupBy(entries, versionFolder);
}
