import type { Heading } from "../model/selection.js";
import { write, type WriteResult, writeStaged } from "../output/index.js";
import { refuseClashes } from "../output/paths.js";
import { usesPrettier } from "../output/prettier.js";
import { stage } from "../output/staging.js";
import { totalSize } from "../sources/read.js";
import type { SourceFile } from "../sources/types.js";
import { BuildCache } from "./cache.js";
import type { EmitterRunner } from "./emitter-runner.js";
import { loadEmitters } from "./emitters.js";
import { optionsDigest } from "./inputs.js";
import type { OutputOptions } from "./options.js";
import { type BuildReport, decodeReport, encodeReport, reportOf } from "./report.js";
import type { ScannedKind, ScannedPiece } from "./scan.js";
import { canSeal, checkBySeal, sealDigest } from "./seal.js";
import { SchemaSet } from "./schema-set.js";
import { type DoneStep, runSteps } from "./steps.js";
import { scanOnThreads } from "./threaded-scan.js";
import { ThreadPool } from "./threads.js";

/** Less input than this is built as fast as its cache would be read. */
const CACHED_BYTES = 512 * 1024;

export interface BuildOptions extends OutputOptions {
  /** Called with the share of the work that is done, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

export interface BuildResult extends WriteResult, BuildReport {
  docs?: WriteResult;
}

interface RunningBuild {
  schemas: SchemaSet;
  emitters: EmitterRunner[];
  pool: ThreadPool;
  cache: BuildCache | undefined;
  prettier: boolean;
  pieces: ScannedPiece[];
}

/**
 * Does what `load`, `generate` and `write` do in turn, with the same result, but suits a whole provider:
 * it uses several threads, holds few kinds in memory at once, and skips those that have not changed.
 */
export async function build(files: SourceFile[], options: BuildOptions): Promise<BuildResult> {
  const { emitters: sources = [], docs, check } = options;
  const emitters = await loadEmitters(sources, options);
  const inputBytes = totalSize(files);
  const isLarge = inputBytes > CACHED_BYTES;
  const prettier = await usesPrettier(options.out, options.prettier);
  const sealed = check && isLarge && canSeal(options) ? await checkBySeal(files, options, prettier) : undefined;
  if (sealed) return { ...sealed.result, ...decodeReport(sealed.seal.report, options) };
  const cache = isLarge ? new BuildCache(options.out) : undefined;
  // Another thread can load a module, but cannot be handed a function.
  const pool = new ThreadPool({ usesWorkers: sources.every((source) => typeof source === "string") });
  try {
    const pieces = await scanOnThreads(files, cache?.scans ?? {}, pool, (share) => options.onProgress?.(share / 2));
    const schemas = new SchemaSet(files, options, pieces);
    const { steps, result } = await writeCode({ schemas, emitters, pool, cache, prettier, pieces }, options);
    if (!check) cache?.save(pieces, steps);
    return {
      ...result,
      ...reportOf(schemas, steps, options),
      ...(docs && { docs: await writeDocs(schemas, docs, options) }),
    };
  } finally {
    await pool.close();
  }
}

async function writeCode(
  { schemas, emitters, pool, cache, prettier, pieces }: RunningBuild,
  buildOptions: BuildOptions,
): Promise<{ steps: DoneStep[]; result: WriteResult }> {
  const { out, check, references = [], onProgress, ...rest } = buildOptions;
  const options = { importExtension: rest.importExtension, package: rest.package, emit: rest.emit };
  const entries = schemas.entries();
  const headings = entries.map(headingOnly);
  for (const emitter of emitters) emitter.check(headings, options);
  const context = { options, kinds: headings.map(({ origin: _origin, ...kind }) => kind) };

  let steps: DoneStep[] = [];
  const result = await writeStaged(out, { check, prettier }, async (destination) => {
    const referenceTargets = schemas.referenceTargets();
    const settings = {
      referenceTargets,
      references,
      fields: schemas.fields,
      release: rest.kubernetesVersion === undefined ? undefined : schemas.release(),
      emitters: rest.emitters ?? [],
      context,
      destination,
    };
    const onShare = (share: number): void => onProgress?.(0.5 + share / 2);
    // Every upgrade changes a package's version, so it counts only for the emitters that show it.
    const digest = optionsDigest({ ...buildOptions, package: undefined });
    steps = await runSteps(entries, {
      settings,
      emitters,
      optionsDigest: digest,
      cached: cache?.steps ?? {},
      pool,
      report: onShare,
    });
    const staged = [];
    for (const [index, emitter] of emitters.entries()) {
      const results = steps.filter((step) => step.emitter === index).map((step) => step.result);
      const files = results.flatMap((each) => each.files);
      const kinds = headings.map((heading, position) => ({ ...heading, summary: results[position]?.summary }));
      for await (const file of emitter.finish(kinds, { options, model: () => schemas.model() })) {
        files.push(await stage(file, destination));
      }
      staged.push({ label: emitter.label, files });
    }
    refuseClashes(staged);
    const files = staged.flatMap((each) => each.files);
    if (!cache || !canSeal(buildOptions)) return { files };
    const report = encodeReport(reportOf(schemas, steps, buildOptions));
    return { files, seal: { digest: sealDigest(pieces, files, buildOptions), report } };
  });
  return { steps, result };
}

function headingOnly({ piece: _piece, position: _position, ...heading }: ScannedKind): Heading {
  return heading;
}

async function writeDocs(
  schemas: SchemaSet,
  { out, markdown }: NonNullable<OutputOptions["docs"]>,
  options: OutputOptions,
): Promise<WriteResult> {
  const { generateDocs } = await import("./docs.js");
  const pages = generateDocs(schemas.model(), { markdown, packageName: options.package?.name });
  return write(pages, out, { check: options.check, prettier: false, contents: "docs" });
}
