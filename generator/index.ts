// The library API. The command line is a thin client of it.

export { build, type BuildOptions, type BuildResult } from "./pipeline/index.js";
export { resolveOutputs } from "./config/index.js";
export type { ResolvedOutput } from "./config/outputs.js";
export type { ConfigOptions } from "./config/types.js";
export { init, type InitOptions } from "./commands/init/index.js";
export { type MovedPin, update, type UpdateResult } from "./commands/update/index.js";
export { reportUpdate } from "./reports/update.js";
export { convert, type ConvertOptions } from "./commands/convert/index.js";
export { render, type RenderOptions, type RenderResult } from "./commands/render/index.js";
export { type AffectedOptions, findAffected } from "./validation/affected.js";
export type { ChangeDetail, Doubt } from "./diff/details.js";
export { diff } from "./diff/index.js";
export type { Affected, Audience, Bump, Change, DiffResult, Impact } from "./diff/types.js";
export { bumpVersion } from "./diff/version.js";
export { type DiffReporter, reportDiff } from "./reports/changes/index.js";
export { type DocsOptions, generateDocs } from "./pipeline/docs.js";
export { generate, type GeneratedFiles } from "./pipeline/generate.js";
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
export { validateManifests, validateObjects, type ValidateObjectsOptions } from "./commands/validate/index.js";
export { plan, type PlanOptions } from "./commands/plan/index.js";
export type { FieldChange, ObjectChange, Plan } from "./plan/types.js";
export { type PlanReporter, reportPlan } from "./reports/plan/index.js";
export type { Account } from "./judge/account.js";
export type {
  Acceptance,
  CheckName,
  Excerpt,
  Finding,
  FindingReason,
  JudgeOptions,
  ManifestResult,
} from "./judge/types.js";
export type { DeployOptions } from "./manifests/options.js";
export { reportValidation, type ValidationReporter } from "./reports/findings/index.js";
export { summarize } from "./reports/findings/summary.js";
export type { Validation } from "./validation/types.js";
export type { ValidationOptions } from "./validation/settings.js";
export type { ConvertNote, ConvertResult, ModuleOptions } from "./commands/convert/types.js";
export type { Pin } from "./config/lock.js";
export type { Path } from "../runtime/result.js";
