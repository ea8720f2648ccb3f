import type { GroupKind, ReferenceFact } from "./model/facts.js";

export interface LoadOptions {
  /** Globs over `<group>/<version>/<Kind>`. With none, every kind is included. */
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  /** Reference targets that upstream prose omits or mistakes. */
  references?: ReferenceFact[] | undefined;
  /** Kinds that references may point at, though they are not among the files. */
  otherKinds?: GroupKind[] | undefined;
}

export interface GenerateOptions {
  /** How relative imports end in loose output. The default is `js`. */
  importExtension?: "js" | "ts" | "none" | undefined;
  /** Makes a publishable package, of JavaScript and declarations, instead of loose TypeScript. */
  package?: { name: string; version?: string | undefined } | undefined;
}

export interface WriteOptions {
  /** By default Prettier runs when a Prettier config covers the output folder. */
  prettier?: boolean | undefined;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
  /** Code and docs keep separate records, so that neither removes the other from a folder that they share. */
  contents?: "code" | "docs" | undefined;
}

/** One output folder, from flags or from `crd-gen.yaml`. */
export interface OutputOptions extends LoadOptions, GenerateOptions, Omit<WriteOptions, "contents"> {
  out: string;
  /** Also writes an API reference. */
  docs?: { out: string; markdown?: boolean | undefined } | undefined;
}

/** A file in memory. Its path is relative to the output folder, with `/` between segments. */
export interface GeneratedFile {
  path: string;
  content: string;
}
