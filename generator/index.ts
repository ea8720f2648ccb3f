// The library API. The command line is a thin client of it.

export { build, type BuildOptions, type BuildResult } from "./pipeline/index.js";
export { type ConfigOptions, type ResolvedOutput, resolveOutputs } from "./config/index.js";
export { init, type InitOptions } from "./commands/init/index.js";
export { type MovedPin, update, type UpdateResult } from "./commands/update/index.js";
export { reportUpdate } from "./commands/update/report.js";
export { convert, type ConvertNote, type ConvertOptions, type ConvertResult } from "./commands/convert/index.js";
export { render, type RenderOptions, type RenderResult } from "./commands/render/index.js";
export { type AffectedOptions, findAffected } from "./commands/diff/affected.js";
export {
  type Affected,
  type Audience,
  type Bump,
  bumpVersion,
  type Change,
  type ChangeDetail,
  diff,
  type DiffReporter,
  type DiffResult,
  type Doubt,
  type Impact,
  reportDiff,
} from "./commands/diff/index.js";
export { type DocsOptions, generateDocs } from "./pipeline/docs.js";
export { generate } from "./pipeline/generate.js";
export type * from "./emitters/kit/emitter.js";
export { type Constant, ModuleFile } from "./emitters/kit/module-file.js";
export { type CodeSymbol, kindSymbol } from "./emitters/kit/symbols.js";
export { commentText, docComment, printValue, quote } from "./emitters/kit/text.js";
export { SchemaSet, type SchemaSetOptions } from "./pipeline/schema-set.js";
export { InputError, type InputErrorDetails } from "./base/errors.js";
export { load, loadFiles } from "./pipeline/load.js";
export type * from "./model/facts.js";
export type * from "./model/types.js";
export type { GeneratedFile } from "./base/files.js";
export type { GenerateOptions } from "./emitters/kit/options.js";
export type { Heading, LoadOptions } from "./model/selection.js";
export type { WriteOptions } from "./output/options.js";
export type { OutputOptions } from "./pipeline/options.js";
export { write, type WriteResult } from "./output/index.js";
export { resolveSchemas as resolveSources } from "./pipeline/links.js";
export type { SourceFile, SourceOptions } from "./sources/index.js";
export {
  type Finding,
  type ManifestResult,
  validateManifests,
  type ValidateManifestsOptions,
} from "./commands/validate/index.js";
