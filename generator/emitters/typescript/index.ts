import type { Model } from "../../model/types.js";
import type { GeneratedFile } from "../../base/files.js";
import type { GenerateOptions } from "../kit/options.js";
import { emitModule } from "./module.js";
import { checkPackageOptions } from "../package/index.js";
import { emitShared, refuseClashingKinds } from "./shared.js";

/** The interfaces, builders and validators of a model, in memory. */
export function generate(model: Model, options: GenerateOptions = {}): GeneratedFile[] {
  if (options.package) checkPackageOptions(options.package);
  refuseClashingKinds(model.definitions);
  const modules = model.definitions.map((definition) => emitModule(definition, options));
  const summaries = modules.map(({ summary }) => summary);
  return [...modules.flatMap(({ files }) => files), ...emitShared(summaries, options)];
}
