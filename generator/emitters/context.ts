import type { Definition, NamedRef } from "../model/types.js";
import { Imports } from "./imports.js";
import { claim, modulePath, ModuleNames } from "./names.js";

/** What the emitters share while they print one module. */
export class ModuleContext {
  readonly definition: Definition;
  readonly names: ModuleNames;
  readonly imports: Imports;
  /** The type parameter of builder interfaces. */
  readonly rootParameter: string;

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

  /** The other module that declares a named type, if one does. */
  siblingOf(id: string): { module: string; kind: string } | undefined {
    const kind = this.definition.named.get(id)?.definedBy;
    if (kind === undefined || kind === this.definition.kind) return undefined;
    return { module: modulePath({ ...this.definition, kind }), kind };
  }
}
