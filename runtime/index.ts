export type { Update } from "./builder-types.js";
export type { Init, Kind, ListKind, StandardSchema } from "./kind-types.js";
export type { ListMeta, ObjectMeta, OwnerReference } from "./metadata.js";
export * from "./patch.js";
export { getAt, type Pointer, type PointerEnd, setAt, toJsonPointer } from "./pointer.js";
export * from "./references.js";
export * from "./result.js";
export * from "./status.js";
