import type { GeneratedFile } from "../../base/files.js";
import type { Manifest } from "../../manifests/types.js";
import type { Definition } from "../../model/types.js";
import type { GenerateOptions } from "../../emitters/kit/options.js";
import type { ManifestResult } from "../../judge/types.js";

export interface ModuleOptions {
  /** What the module imports generated code from: a folder, relative to the module, or a package's name. */
  importFrom: string;
  /** How imports from a folder end. The default is `js`. Giving it makes any specifier a folder. */
  importExtension?: GenerateOptions["importExtension"];
  /** Where the module will be saved. It only decides which Prettier config applies. */
  out?: string | undefined;
  /** Gives a module for each input file, and an index. `out` is then their folder, and `importFrom` starts there. */
  split?: boolean | undefined;
}

/** Something that the module leaves out, or keeps only with a cast. */
export interface ConvertNote {
  file: string;
  line: number;
  message: string;
}

/** There is code only when every manifest is valid. With `split`, `files` are the modules and `code` is the index among them. `skipped` says what each document that is no manifest was. */
export type ConvertResult =
  | { valid: true; code: string; files?: GeneratedFile[]; objects: number; notes: ConvertNote[]; skipped: string[] }
  | { valid: false; failures: ManifestResult[] };

/** A valid manifest, on its way to being a constant. */
export interface ConvertedManifest {
  manifest: Manifest;
  definition: Definition;
  /** The object without what the server set. */
  object: Record<string, unknown>;
}
