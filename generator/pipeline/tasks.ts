import { applyDialects, kindIndex, type KindIndex } from "../dialects/index.js";
import type { EmitContext } from "../emitters/kit/emitter.js";
import type { FieldDescription, GroupKind, ReferenceFact } from "../model/facts.js";
import { headingForEmitters } from "../model/named-types.js";
import { judgeBy } from "../model/releases.js";
import type { Definition } from "../model/types.js";
import { type Destination, stage, type StagedFile } from "../output/staging.js";
import { parseFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import type { EmitterRunner } from "./emitter-runner.js";
import { type EmitterSource, loadEmitters } from "./emitters.js";
import { type PieceScan, scanOf } from "./scan.js";

export interface EmitSettings {
  referenceTargets: GroupKind[];
  references: ReferenceFact[];
  fields: FieldDescription[];
  /** The release of Kubernetes that was asked for. */
  release: string | undefined;
  emitters: EmitterSource[];
  context: EmitContext;
  destination: Destination;
}

/** One emitter's work on one definition, each named by its position: among the emitters, and in its piece. */
export interface EmitStep {
  emitter: number;
  position: number;
  /** The name of a document's operations, which depends on the other documents. */
  kind?: string;
}

export interface StepResult {
  files: StagedFile[];
  summary: unknown;
  warnings: string[];
}

/** The heavy parts of a build. They take and give plain data, so they run alike in this thread or another. */
export class Tasks {
  private readonly kept = new Map<number, Definition[]>();
  private prepared: { settings: EmitSettings; kinds: KindIndex; emitters: EmitterRunner[] } | undefined;

  /** With a `key`, it keeps the definitions for `emit`. Sending them to another thread would take as long as parsing. */
  scan({ file, key }: { file: SourceFile; key: number | undefined }): PieceScan {
    const parsed = parseFile(file);
    if (key !== undefined) this.kept.set(key, parsed.definitions);
    return scanOf(parsed, headingForEmitters);
  }

  /** Hands over what `scan` kept. */
  take(key: number): Definition[] {
    const definitions = this.kept.get(key) as Definition[];
    this.kept.delete(key);
    return definitions;
  }

  async prepare(settings: EmitSettings): Promise<void> {
    const emitters = await loadEmitters(settings.emitters, settings.context.options);
    this.prepared = { settings, emitters, kinds: kindIndex(settings.referenceTargets) };
  }

  /** Runs steps on one piece, given as its definitions, their key or its text, and stages their files. */
  async emit({
    piece,
    steps,
  }: {
    piece: Definition[] | number | SourceFile;
    steps: EmitStep[];
  }): Promise<StepResult[]> {
    if (!this.prepared) throw new Error("emit was called before prepare");
    const { settings, kinds, emitters } = this.prepared;
    const definitions =
      typeof piece === "number" ? this.take(piece) : Array.isArray(piece) ? piece : parseFile(piece).definitions;
    // Definitions of one document share types, so all get their facts before any is printed.
    for (const position of new Set(steps.map((step) => step.position))) {
      if (settings.release) judgeBy(definitions[position] as Definition, settings.release);
      applyDialects(definitions[position] as Definition, {
        kinds,
        references: settings.references,
        fields: settings.fields,
      });
    }
    const results: StepResult[] = [];
    for (const { emitter, position, kind } of steps) {
      const runner = emitters[emitter] as EmitterRunner;
      const definition = definitions[position] as Definition;
      const { files, ...rest } = await runner.emitDefinition(
        kind ? { ...definition, kind } : definition,
        settings.context,
      );
      results.push({ ...rest, files: await Promise.all(files.map((file) => stage(file, settings.destination))) });
    }
    return results;
  }
}
