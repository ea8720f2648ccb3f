import { cached } from "../../base/lists.js";
import type { Definition, NamedRef, ObjectType, Type } from "../../model/types.js";
import { ModuleFile } from "../kit/module-file.js";
import { type Declaration, modulePath, ModuleNames } from "../kit/names.js";
import { emits, type GenerateOptions } from "../kit/options.js";
import { type CodeSymbol, runtimeSymbol } from "../kit/symbols.js";
import type { SharedModule } from "./shared-types.js";

const sharedNames = new WeakMap<Definition["named"], Map<SharedModule, ModuleNames>>();

/** What the printers share while they print one module: that of a definition, or of shared types that it uses. */
export class ModuleContext {
  readonly definition: Definition;
  /** The module of each shared type, by id. */
  readonly shared: Map<string, SharedModule>;
  /** The names that a definition's module would have if it declared the shared types itself. It exports them all. */
  readonly exportedNames: ModuleNames;
  readonly names: ModuleNames;
  readonly file: ModuleFile;
  readonly builds: boolean;
  readonly validates: boolean;
  /** Tables say what the cluster in memory needs to know. */
  readonly merges: boolean;
  /** The type parameter of builder interfaces. */
  readonly rootParameter: string;
  private readonly runtimeTypes = new Map<string, string>();
  private readonly siblingNames = new Map<string, ModuleNames>();

  constructor(definition: Definition, options: GenerateOptions, shared: SharedModule[] = [], own?: SharedModule) {
    this.definition = definition;
    this.shared = new Map(shared.flatMap((module) => module.ids.map((id) => [id, module])));
    this.builds = emits(options, "builders");
    this.validates = emits(options, "validators");
    this.merges = emits(options, "testing") && definition.flavor !== "plain";
    this.names = this.exportedNames = own ? this.namesOfShared(own) : new ModuleNames(definition);
    if (!own && shared.length > 0) {
      const ids = this.names.namedIds.filter((id) => !this.shared.has(id));
      this.names = new ModuleNames(definition, { ids, like: this.exportedNames });
    }
    this.file = new ModuleFile(own?.path ?? modulePath(definition), options, this.names.taken);
    this.rootParameter = this.file.declare("Root").name;
  }

  runtimeType(module: string, name: string): string {
    return cached(this.runtimeTypes, name, () => this.file.type(runtimeSymbol(module, name)));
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

  /** The name in this module of the tree of a named type's facts. No other name has a `$` in this place. */
  factsOf(id: string): string {
    const { module, name } = this.siblingOf(id) ?? { module: this.file.path, name: this.names.ofNamed(id)?.name };
    return this.file.type({ module, name: `${name}$Facts` });
  }

  /** The name in this module of a shared type's table. */
  schemaOf(id: string): string {
    const { module, name } = this.siblingOf(id) as CodeSymbol;
    return this.file.deferredValue({ module, name: `${name}$Schema` });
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
    if (module) return { module: module.path, name: (this.namesOfShared(module).ofNamed(id) as Declaration).name };
    const kind = this.definition.named.get(id)?.definedBy;
    if (kind === undefined || kind === this.definition.kind) return undefined;
    return { module: modulePath({ ...this.definition, kind }), name: kind };
  }

  namesOfShared(module: SharedModule): ModuleNames {
    const { definition } = this;
    const known = sharedNames.get(definition.named) ?? new Map<SharedModule, ModuleNames>();
    const names = known.get(module) ?? new ModuleNames(definition, { ids: module.ids, hasRoot: false });
    sharedNames.set(definition.named, known.set(module, names));
    return names;
  }

  private namesIn(id: string, kind: string): ModuleNames {
    const module = this.shared.get(id);
    if (module) return this.namesOfShared(module);
    const root = this.definition.named.get(id)?.type as Type;
    let names = this.siblingNames.get(kind);
    if (!names) this.siblingNames.set(kind, (names = new ModuleNames({ ...this.definition, kind, root })));
    return names;
  }
}
