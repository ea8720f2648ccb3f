import type { Definition } from "../../model/types.js";
import { RUNTIME_FOLDER } from "./module-format.js";
import { identifierOf, modulePath } from "./names.js";

/** A name that a module exports. It is plain data, so any step on any thread can refer to it. */
export interface CodeSymbol {
  /** The module's path in the output, without an extension. */
  module: string;
  name: string;
}

/** A kind's type and value, which share a name. */
export function kindSymbol(kind: Pick<Definition, "group" | "version" | "kind">): CodeSymbol {
  return { module: modulePath(kind), name: identifierOf(kind) };
}

/** An export of `runtime/<module>.ts`. */
export function runtimeSymbol(module: string, name: string): CodeSymbol {
  return { module: `${RUNTIME_FOLDER}/${module}`, name };
}
