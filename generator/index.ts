// The library API. The command line is a thin client of it.

export { build, type BuildOptions, type BuildResult } from "./build/index.js";
export { generate } from "./emitters/index.js";
export { InputError, type InputErrorDetails } from "./errors.js";
export { load, loadFiles } from "./load.js";
export type * from "./model/facts.js";
export type * from "./model/types.js";
export type * from "./options.js";
export { write, type WriteResult } from "./output/index.js";
export { resolveSources, type SourceFile, type SourceOptions } from "./sources/index.js";
