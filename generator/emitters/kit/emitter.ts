import type { GeneratedFile } from "../../base/files.js";
import type { Heading } from "../../model/selection.js";
import type { Definition, Model } from "../../model/types.js";
import type { GenerateOptions } from "./options.js";

/**
 * Turns definitions into files. crd-gen's own emitters and its users' have this one shape. An emitter never touches
 * the disk: the pipeline formats, records and writes what it returns. Each step is optional.
 */
export interface Emitter<Summary = undefined> {
  /** What the record of generated files calls it. A module's default is its file's name. */
  name?: string;
  /**
   * Lets a large build reuse what `emitDefinition` gave for a schema that has not changed. Change it along with
   * anything that the step depends on besides its arguments and its own module's text.
   */
  cacheKey?: string;
  /** Runs first, and throws to refuse the kinds or the options. */
  check?(kinds: Heading[], options: GenerateOptions): void;
  /** Runs once for each definition, in any order and on any thread. */
  emitDefinition?(definition: Definition, context: EmitContext): EmittedDefinition<Summary>;
  /** Runs last, on the main thread, for indexes and other files that no one definition owns. */
  finish?(kinds: Summarized<Summary>[], context: FinishContext): Iterable<GeneratedFile>;
}

/** The short form of an emitter that has only a finishing step. */
export type EmitterFunction = (model: Model) => Iterable<GeneratedFile>;

export interface EmitContext {
  options: GenerateOptions;
  /** Every kind of the output, sorted. */
  kinds: Omit<Heading, "origin">[];
}

export interface FinishContext {
  options: GenerateOptions;
  /** Loads every definition at once, which for a whole provider takes far more memory than summaries do. */
  model(): Model;
}

export interface EmittedDefinition<Summary = undefined> {
  files?: GeneratedFile[];
  /** What `finish` needs to know of this definition, as JSON data. */
  summary?: Summary;
  /** Sentences for the user, which are shown after the definition's name. */
  warnings?: string[];
}

export type Summarized<Summary> = Heading & { summary: Summary };
