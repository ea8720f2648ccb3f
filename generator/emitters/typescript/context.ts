import type { Definition, NamedRef, ObjectType, Type } from "../../model/types.js";
import { Imports } from "../kit/imports.js";
import { claim, modulePath, ModuleNames } from "../kit/names.js";

/** What the emitters share while they print one module. */
export class ModuleContext {
  readonly definition: Definition;
  readonly names: ModuleNames;
  readonly imports: Imports;
  /** The type parameter of builder interfaces. */
  readonly rootParameter: string;
  private readonly siblingNames = new Map<string, ModuleNames>();

  constructor(definition: Definition) {
    this.definition = definition;
    this.names = new ModuleNames(definition);
    this.rootParameter = claim("Root", this.names.taken);
    this.imports = new Imports(this.names.taken);
  }

  /** The name of a `$ref`'s type or builder in this module, imported if another module declares it. */
  nameOf({ id }: NamedRef, what: "name" | "builderName"): string {
    const sibling = this.siblingOf(id);
    if (!sibling) return (this.names.ofNamed(id) ?? this.names.root)[what];
    return this.imports.type(sibling.module, what === "name" ? sibling.kind : `${sibling.kind}Builder`);
  }

  /** The builder of an object that has no `$ref` of its own. `within` is the last schema with a module on the way to it. */
  builderOf(object: ObjectType, within: NamedRef | undefined): string {
    const sibling = within && this.siblingOf(within.id);
    const root = within && this.definition.named.get(within.id)?.type;
    const names = sibling && root ? this.namesIn(sibling.kind, root) : this.names;
    const declaration = names.of(object);
    const { builderName } = declaration.aliasOf ?? declaration;
    return sibling ? this.imports.type(sibling.module, builderName) : builderName;
  }

  /** The other module that declares a named type, if one does. */
  siblingOf(id: string): { module: string; kind: string } | undefined {
    const kind = this.definition.named.get(id)?.definedBy;
    if (kind === undefined || kind === this.definition.kind) return undefined;
    return { module: modulePath({ ...this.definition, kind }), kind };
  }

  private namesIn(kind: string, root: Type): ModuleNames {
    let names = this.siblingNames.get(kind);
    if (!names) this.siblingNames.set(kind, (names = new ModuleNames({ ...this.definition, kind, root })));
    return names;
  }
}
