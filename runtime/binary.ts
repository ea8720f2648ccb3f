/** The platform's `Blob`, which a `File` is too. A project that declares none gets as much of it as tells it apart. */
export type BinaryData = typeof globalThis extends { Blob: { prototype: infer Instance } }
  ? Instance
  : { readonly size: number; readonly type: string; arrayBuffer(): Promise<ArrayBuffer> };
