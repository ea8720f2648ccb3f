import type { GeneratedFile } from "../base/files.js";
import { type DocsOptions, siteEmitter } from "../emitters/site/index.js";
import type { Model } from "../model/types.js";
import { EmitterRunner } from "./emitter-runner.js";

export type { DocsOptions };

/** The API reference of a model. Each page is made when it is asked for, so they are never all in memory. */
export function generateDocs(model: Model, options: DocsOptions = {}): Iterable<GeneratedFile> {
  // A spent iterator would give a second `write` no files, and so have it remove the first one's.
  return { [Symbol.iterator]: () => new EmitterRunner(siteEmitter(options)).emitModel(model, {}) };
}
