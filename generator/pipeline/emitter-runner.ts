import { InputError } from "../base/errors.js";
import type { GeneratedFile } from "../base/files.js";
import type { EmitContext, EmittedDefinition, Emitter, FinishContext, Summarized } from "../emitters/kit/emitter.js";
import type { GenerateOptions } from "../emitters/kit/options.js";
import { definitionId } from "../model/query.js";
import { headingForEmitters } from "../model/named-types.js";
import type { Heading } from "../model/selection.js";
import type { Definition, Model } from "../model/types.js";
import { pathProblem } from "../output/paths.js";

/** Where a user's emitter came from. */
interface UserModule {
  /** As the user named it. */
  label: string;
  /** Of the module and all that it imports. Absent where that cannot be known. */
  digest: string | undefined;
  defaultName: string;
}

export type DefinitionResult = Required<EmittedDefinition<unknown>>;

/** Runs an emitter's steps and holds it to the contract, so that a fault in a user's emitter is told with its name. */
export class EmitterRunner {
  readonly name: string;
  /** What messages call it. */
  readonly label: string;
  readonly hasDefinitionStep: boolean;
  private readonly emitter: Emitter<unknown>;
  private readonly module: UserModule | undefined;

  constructor(emitter: Emitter<unknown>, module?: UserModule) {
    this.emitter = emitter;
    this.module = module;
    this.name = String(emitter.name ?? module?.defaultName);
    this.label = module?.label ?? this.name;
    this.hasDefinitionStep = emitter.emitDefinition !== undefined;
  }

  /** Nothing when its results must not be reused. */
  cacheKeyFor({ origin }: Heading, options: GenerateOptions): string | undefined {
    const { cacheKey } = this.emitter;
    if (cacheKey === undefined || (this.module && this.module.digest === undefined)) return undefined;
    // Our modules show neither a schema's origin nor a package's version, which every upgrade changes.
    const shown = this.module ? [this.module.digest, origin, options] : { ...options, package: !!options.package };
    return JSON.stringify([this.name, cacheKey, shown]);
  }

  check(kinds: Heading[], options: GenerateOptions): void {
    try {
      this.emitter.check?.(kinds, options);
    } catch (error) {
      throw this.blame(error);
    }
  }

  async emitDefinition(definition: Definition, context: EmitContext): Promise<DefinitionResult> {
    try {
      return this.checkedResult(await settled(this.emitter.emitDefinition?.(definition, context)));
    } catch (error) {
      throw this.blame(error, ` on ${definitionId(definition)}`);
    }
  }

  async *finish(kinds: Summarized<unknown>[], context: FinishContext): AsyncGenerator<GeneratedFile> {
    if (!this.emitter.finish) return;
    try {
      yield* this.checkedFiles(await settled(this.emitter.finish(kinds, context)));
    } catch (error) {
      throw this.blame(error);
    }
  }

  /** Every step in turn over a model in memory, for emitters that return no promises. Files are made as they are taken. */
  *emitModel(model: Model, options: GenerateOptions, warnings: string[] = []): Generator<GeneratedFile> {
    const kinds = model.definitions.map((definition): Summarized<unknown> => ({
      ...headingForEmitters(definition),
      summary: undefined,
    }));
    this.check(kinds, options);
    for (const [index, definition] of model.definitions.entries()) {
      const {
        files,
        summary,
        warnings: own,
      } = this.checkedResult(this.emitter.emitDefinition?.(definition, { options, kinds }));
      warnings.push(...own.map((text) => `${definitionId(definition)}: ${text}`));
      (kinds[index] as Summarized<unknown>).summary = summary;
      yield* files;
    }
    yield* this.checkedFiles(this.emitter.finish?.(kinds, { options, model: () => model }) ?? []);
  }

  private checkedResult(result: EmittedDefinition<unknown> = {}): DefinitionResult {
    if (typeof result !== "object" || Array.isArray(result) || "path" in result) {
      throw new Error("emitDefinition must return { files, summary, warnings }");
    }
    const { files = [], summary, warnings = [] } = result;
    // What reaches `finish` must be the same whether or not it has passed through a thread or the cache.
    const data = JSON.parse(JSON.stringify({ summary, warnings: warnings.map(String) })) as DefinitionResult;
    return { ...data, files: [...this.checkedFiles(files)] };
  }

  private *checkedFiles(files: Iterable<GeneratedFile>): Generator<GeneratedFile> {
    const shape = "it must return a list of files, each with a `path` and a `content` that are strings";
    if (typeof files !== "object" || !(Symbol.iterator in Object(files))) throw new Error(shape);
    for (const file of files) {
      if (typeof file?.path !== "string" || typeof file.content !== "string") throw new Error(shape);
      const path = file.path.replace(/^\.\//, "");
      const problem = pathProblem(path);
      if (problem) throw this.module ? new Error(problem) : new InputError(problem);
      yield {
        path,
        content: file.content,
        emitter: this.name,
        ...(!this.module && file.isRegular && { isRegular: true }),
        ...(!this.module && file.isVerbatim && { isVerbatim: true }),
      };
    }
  }

  private blame(error: unknown, when = ""): unknown {
    if (!this.module) return error;
    const { message, stack } = error instanceof Error ? error : { message: String(error), stack: undefined };
    const thrownAt = /^ +at (.*)/m.exec(stack ?? "")?.[1];
    const isTheirs = thrownAt?.includes(this.module.defaultName);
    return new InputError(`the emitter failed${when}: ${message}`, {
      file: this.label,
      hint: `${isTheirs ? `It threw at ${thrownAt?.replace(/\?\w+/, "")}. ` : ""}Nothing was written.`,
    });
  }
}

/** Node would exit in silence on a promise that nothing is left to settle. */
async function settled<Value>(value: Value | Promise<Value>): Promise<Value> {
  if (!(value instanceof Promise)) return value;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error("its promise never settled"));
    process.once("beforeExit", giveUp);
    void value.then(resolve, reject).finally(() => process.off("beforeExit", giveUp));
  });
}
