import type { ReferenceFact } from "../model/facts.js";
import type { Definition } from "../model/types.js";
import type { KindIndex } from "./kinds.js";

export { kindIndex, type KindIndex } from "./kinds.js";

export function applyDialects(
  _definition: Definition,
  _context: { kinds: KindIndex; references: ReferenceFact[] },
): void {}
