import { applyDialects, kindIndex, type KindIndex } from "../dialects/index.js";
import { emitModule, type ModuleSummary } from "../emitters/typescript/module.js";
import type { GroupKind, ReferenceFact } from "../model/facts.js";
import type { Heading } from "../model/selection.js";
import type { GenerateOptions } from "../emitters/kit/options.js";
import { type Destination, stage, type StagedFile } from "../output/staging.js";
import { parseFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import { park, type Parked, unpark } from "./spool.js";

export interface Scan {
  headings: Heading[];
  skipped: string[];
}

export interface EmitSettings {
  kinds: GroupKind[];
  references: ReferenceFact[];
  options: GenerateOptions;
  destination: Destination;
}

export interface BuiltModule {
  summary: ModuleSummary;
  files: StagedFile[];
  /** What its files were formatted under. Without it they are not used again. */
  formatting?: string | undefined;
}

/** The heavy steps of a build. They take and give plain data, so they run alike in this thread or another. */
export class Tasks {
  private readonly spool: number | undefined;
  private prepared: { settings: EmitSettings; kinds: KindIndex } | undefined;

  constructor(spool?: number) {
    this.spool = spool;
  }

  scan(file: SourceFile): { scan: Scan; parked: Parked } {
    const { definitions, skipped } = parseFile(file);
    const headings = definitions.map(({ group, version, kind, origin, needs }) => ({
      group,
      version,
      kind,
      origin,
      ...(needs && { needs }),
    }));
    // A name cut from the file's text would keep all of that text in memory.
    return { scan: structuredClone({ headings, skipped }), parked: park(definitions, this.spool) };
  }

  prepare(settings: EmitSettings): void {
    this.prepared = { settings, kinds: kindIndex(settings.kinds) };
  }

  /** Emits and stages the definitions of a scan that are at `positions`. */
  async emit({ parked, positions }: { parked: Parked; positions: number[] }): Promise<BuiltModule[]> {
    if (!this.prepared) throw new Error("emit was called before prepare");
    const { settings, kinds } = this.prepared;
    const definitions = unpark(parked).filter((_, position) => positions.includes(position));
    // Definitions of one document share types, so all get their facts before any is printed.
    for (const definition of definitions) applyDialects(definition, { kinds, references: settings.references });
    const modules: BuiltModule[] = [];
    for (const definition of definitions) {
      const { files, summary } = emitModule(definition, settings.options);
      modules.push({ summary, files: await Promise.all(files.map((file) => stage(file, settings.destination))) });
    }
    return modules;
  }
}
