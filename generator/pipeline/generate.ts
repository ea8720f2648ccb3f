import type { GeneratedFile } from "../base/files.js";
import type { GenerateOptions } from "../emitters/kit/options.js";
import type { Model } from "../model/types.js";
import { ownEmitters } from "./emitters.js";

/** The interfaces, builders and validators of a model, in memory. */
export function generate(model: Model, options: GenerateOptions = {}): GeneratedFile[] {
  return ownEmitters(options).flatMap((emitter) => [...emitter.emitModel(model, options)]);
}
