import type { GeneratedFile } from "../base/files.js";
import type { GenerateOptions } from "../emitters/kit/options.js";
import type { Model } from "../model/types.js";
import { ownEmitters } from "./emitters.js";
import { guessedKinds } from "./left-out.js";

/** `warnings` are those that a build would give, such as the rules that a validator does not check. */
export type GeneratedFiles = GeneratedFile[] & { warnings: string[] };

/** The interfaces, builders and validators of a model, in memory. */
export function generate(model: Model, options: GenerateOptions = {}): GeneratedFiles {
  const warnings = [...(model.warnings ?? []), ...guessedKinds(model.definitions)];
  const files = ownEmitters(options).flatMap((emitter) => [...emitter.emitModel(model, options, warnings)]);
  return Object.assign(files, { warnings });
}
