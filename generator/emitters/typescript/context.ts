import type { Definition, NamedRef, NamedType, ObjectType, Type } from "../../model/types.js";
import { ModuleFile } from "../kit/module-file.js";
import { modulePath, ModuleNames } from "../kit/names.js";
import { emits, type GenerateOptions } from "../kit/options.js";
import { type CodeSymbol, runtimeSymbol } from "../kit/symbols.js";

const sharedNames = new WeakMap<NamedType, ModuleNames>();

/** What the printers share while they print one module: that of a definition, or of a shared type that it uses. */
export class ModuleContext {
  readonly definition: Definition;
  /** The module of each shared type, by id. */
  readonly shared: Map<string, string>;
  /** Set when this is the module of a shared type. */
  readonly sharedId: string | undefined;
  readonly names: ModuleNames;
  readonly file: ModuleFile;
  readonly builds: boolean;
  readonly validates: boolean;
  /** The type parameter of builder interfaces. */
  readonly rootParameter: string;
  private readonly siblingNames = new Map<string, ModuleNames>();

  constructor(definition: Definition, options: GenerateOptions, shared = new Map<string, string>(), sharedId?: string) {
    this.definition = definition;
    this.shared = shared;
    this.sharedId = sharedId;
    this.builds = emits(options, "builders");
    this.validates = emits(options, "validators");
    if (sharedId === undefined) {
      this.names = new ModuleNames(definition, definition.resource && []);
      this.file = new ModuleFile(modulePath(definition), options, this.names.taken);
    } else {
      this.names = this.namesOfShared(sharedId);
      const companions = ["Facts", "Schema"].map((suffix) => this.names.root.name + suffix);
      this.file = new ModuleFile(shared.get(sharedId) as string, options, [...this.names.taken, ...companions]);
    }
    this.rootParameter = this.file.declare("Root").name;
  }

  runtimeType(module: string, name: string): string {
    return this.file.type(runtimeSymbol(module, name));
  }

  runtimeValue(module: string, name: string): string {
    return this.file.value(runtimeSymbol(module, name));
  }

  /** The name of a `$ref`'s type or builder in this module, imported if another module declares it. */
  nameOf({ id }: NamedRef, what: "name" | "builderName"): string {
    const sibling = this.siblingOf(id);
    if (!sibling) return (this.names.ofNamed(id) ?? this.names.root)[what];
    return this.file.type(what === "name" ? sibling : { ...sibling, name: `${sibling.name}Builder` });
  }

  /** The name in this module of what a shared type has beside it: the tree of its facts, or its table. */
  sharedName(id: string, suffix: "Facts" | "Schema"): string {
    const symbol = { module: this.shared.get(id) as string, name: this.namesOfShared(id).root.name + suffix };
    return suffix === "Facts" ? this.file.type(symbol) : this.file.deferredValue(symbol);
  }

  /** The builder of an object that has no `$ref` of its own. `within` is the last schema with a module on the way to it. */
  builderOf(object: ObjectType, within: NamedRef | undefined): string {
    const sibling = within && this.siblingOf(within.id);
    const declaration = (sibling ? this.namesIn(within.id, sibling.name) : this.names).of(object);
    const { builderName } = declaration.aliasOf ?? declaration;
    return sibling ? this.file.type({ ...sibling, name: builderName }) : builderName;
  }

  /** The symbol of a named type that has a module of its own. */
  siblingOf(id: string): CodeSymbol | undefined {
    const module = this.shared.get(id);
    if (module) return { module, name: this.namesOfShared(id).root.name };
    const kind = this.definition.named.get(id)?.definedBy;
    if (kind === undefined || kind === this.definition.kind) return undefined;
    return { module: modulePath({ ...this.definition, kind }), name: kind };
  }

  namesOfShared(id: string): ModuleNames {
    const named = this.definition.named.get(id) as NamedType;
    let names = sharedNames.get(named);
    if (!names) sharedNames.set(named, (names = new ModuleNames(this.definition, [id], false)));
    return names;
  }

  private namesIn(id: string, kind: string): ModuleNames {
    if (this.shared.has(id)) return this.namesOfShared(id);
    const root = this.definition.named.get(id)?.type as Type;
    let names = this.siblingNames.get(kind);
    if (!names) this.siblingNames.set(kind, (names = new ModuleNames({ ...this.definition, kind, root })));
    return names;
  }
}
