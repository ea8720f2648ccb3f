import type { Definition, NamedRef, ObjectType, Type } from "../../model/types.js";
import { ModuleFile } from "../kit/module-file.js";
import { modulePath, ModuleNames } from "../kit/names.js";
import type { GenerateOptions } from "../kit/options.js";
import { type CodeSymbol, runtimeSymbol } from "../kit/symbols.js";

/** What the emitters share while they print one module. */
export class ModuleContext {
  readonly definition: Definition;
  readonly names: ModuleNames;
  readonly file: ModuleFile;
  /** The type parameter of builder interfaces. */
  readonly rootParameter: string;
  private readonly siblingNames = new Map<string, ModuleNames>();

  constructor(definition: Definition, options: GenerateOptions) {
    this.definition = definition;
    this.names = new ModuleNames(definition);
    this.file = new ModuleFile(modulePath(definition), options, this.names.taken);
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

  /** The builder of an object that has no `$ref` of its own. `within` is the last schema with a module on the way to it. */
  builderOf(object: ObjectType, within: NamedRef | undefined): string {
    const sibling = within && this.siblingOf(within.id);
    const root = within && this.definition.named.get(within.id)?.type;
    const names = sibling && root ? this.namesIn(sibling.name, root) : this.names;
    const declaration = names.of(object);
    const { builderName } = declaration.aliasOf ?? declaration;
    return sibling ? this.file.type({ ...sibling, name: builderName }) : builderName;
  }

  /** The symbol of a named type that another module declares. */
  siblingOf(id: string): CodeSymbol | undefined {
    const kind = this.definition.named.get(id)?.definedBy;
    if (kind === undefined || kind === this.definition.kind) return undefined;
    return { module: modulePath({ ...this.definition, kind }), name: kind };
  }

  private namesIn(kind: string, root: Type): ModuleNames {
    let names = this.siblingNames.get(kind);
    if (!names) this.siblingNames.set(kind, (names = new ModuleNames({ ...this.definition, kind, root })));
    return names;
  }
}
