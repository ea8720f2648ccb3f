// The library API. The command line is a thin client of it.

export { build, type BuildOptions, type BuildResult } from "./build/index.js";
export { type ConfigOptions, type ResolvedOutput, resolveOutputs } from "./config/index.js";
export { init, type InitOptions } from "./config/init.js";
export { type MovedPin, update, type UpdateResult } from "./config/update/index.js";
export { reportUpdate } from "./config/update/report.js";
export { convert, type ConvertNote, type ConvertOptions, type ConvertResult } from "./convert/index.js";
export {
  type Audience,
  type Bump,
  bumpVersion,
  type Change,
  diff,
  type DiffReporter,
  type DiffResult,
  reportDiff,
} from "./diff/index.js";
export { type DocsOptions, generateDocs } from "./emitters/docs/index.js";
export { generate } from "./emitters/index.js";
export { InputError, type InputErrorDetails } from "./errors.js";
export { load, loadFiles } from "./load.js";
export type * from "./model/facts.js";
export type * from "./model/types.js";
export type * from "./options.js";
export { write, type WriteResult } from "./output/index.js";
export { resolveSources, type SourceFile, type SourceOptions } from "./sources/index.js";
export {
  type Finding,
  type ManifestResult,
  validateManifests,
  type ValidateManifestsOptions,
} from "./validate/index.js";
