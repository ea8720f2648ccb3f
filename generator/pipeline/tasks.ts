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
import { readSpooled, spool, type Spooled } from "./spool.js";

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
  private readonly spoolFile: number | undefined;
  private prepared: { settings: EmitSettings; kinds: KindIndex; emitters: EmitterRunner[] } | undefined;

  constructor(spoolFile?: number) {
    this.spoolFile = spoolFile;
  }

  scan(file: SourceFile): { scan: PieceScan; parsed: Spooled } {
    const parsed = parseFile(file);
    return { scan: scanOf(parsed, headingForEmitters), parsed: spool(parsed.definitions, this.spoolFile) };
  }

  async prepare(settings: EmitSettings): Promise<void> {
    const emitters = await loadEmitters(settings.emitters, settings.context.options);
    this.prepared = { settings, emitters, kinds: kindIndex(settings.referenceTargets) };
  }

  /** Runs steps on the definitions of one piece, and stages their files. */
  async emit({ parsed, steps }: { parsed: Spooled; steps: EmitStep[] }): Promise<StepResult[]> {
    if (!this.prepared) throw new Error("emit was called before prepare");
    const { settings, kinds, emitters } = this.prepared;
    const definitions = readSpooled(parsed);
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
