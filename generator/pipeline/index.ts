import { checkReferenceFacts, checkReferenceKinds } from "../dialects/index.js";
import type { ModuleSummary } from "../emitters/typescript/module.js";
import { checkPackageOptions } from "../emitters/package/index.js";
import { emitShared, refuseClashingKinds } from "../emitters/typescript/shared.js";
import { loadFiles } from "./load.js";
import { sameDefinition } from "../model/equality.js";
import { compareText, definitionId, formatGroupKind } from "../model/query.js";
import { idleGlobs, nothingSelected, selected, withoutRepeats } from "../model/selection.js";
import type { OutputOptions } from "./options.js";
import { digestOf } from "../base/digest.js";
import { write, type WriteResult, writeStaged } from "../output/index.js";
import { usesPrettier } from "../output/prettier.js";
import { stage } from "../output/staging.js";
import { totalSize } from "../sources/read.js";
import type { SourceFile } from "../sources/types.js";
import { BuildCache } from "./cache.js";
import { Lanes } from "./lanes.js";
import { buildModules } from "./modules.js";
import { definitionReader, type Entry, entriesOf, scanFiles, type ScannedPiece } from "./scan.js";
import type { BuiltModule } from "./tasks.js";

/** Less input than this is built as fast as its cache would be read. */
const CACHED_BYTES = 512 * 1024;

export interface BuildOptions extends OutputOptions {
  /** Called with the share of the work that is done, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

export interface BuildResult extends WriteResult {
  kinds: Pick<ModuleSummary, "group" | "version" | "kind">[];
  warnings: string[];
  docs?: WriteResult;
}

/**
 * Does what `load`, `generate` and `write` do in turn, with the same result, but suits a whole provider:
 * it uses several threads, holds few kinds in memory at once, and skips those that have not changed.
 */
export async function build(files: SourceFile[], options: BuildOptions): Promise<BuildResult> {
  if (options.package) checkPackageOptions(options.package);
  const inputBytes = totalSize(files);
  const cache = inputBytes > CACHED_BYTES ? new BuildCache(options.out) : undefined;
  const lanes = new Lanes(inputBytes);
  try {
    const pieces = await scanFiles(files, cache?.previous.scans ?? {}, lanes, (share) =>
      options.onProgress?.(share / 2),
    );
    const all = pieces.flatMap(entriesOf);
    const { modules, result } = await writeCode(choose(all, pieces, options), all, options, lanes, cache);
    if (!options.check) {
      const scans = Object.fromEntries(pieces.map(({ digest, scan }) => [digest, scan]));
      cache?.save({ scans, modules: Object.fromEntries(modules) });
    }
    const summaries = [...modules.values()].map(({ summary }) => summary);
    return {
      ...result,
      kinds: summaries.map(({ group, version, kind }) => ({ group, version, kind })),
      warnings: [
        ...idleGlobs(all, options).map((glob) => `--include ${glob} matches no kind`),
        ...emptyInputs(pieces),
        ...summaries.flatMap((summary) => summary.unchecked.map((sentence) => `${definitionId(summary)}: ${sentence}`)),
      ],
      ...(options.docs && { docs: await writeDocs(files, options.docs, options) }),
    };
  } finally {
    await lanes.close();
  }
}

function choose(all: Entry[], pieces: ScannedPiece[], options: OutputOptions): Entry[] {
  const definitionOf = definitionReader();
  const agree = (a: Entry, b: Entry): boolean =>
    (a.piece.digest === b.piece.digest && a.position === b.position) ||
    sameDefinition(definitionOf(a), definitionOf(b));
  const entries = withoutRepeats(selected(all, options), agree);
  if (entries.length === 0) {
    const names = [...new Set(pieces.map(({ file }) => file.name))];
    const skipped = pieces.flatMap(({ scan }) => scan.skipped);
    throw nothingSelected(all, names, skipped);
  }
  refuseClashingKinds(entries);
  const { references = [] } = options;
  const withFacts = all.filter((entry) => references.some((fact) => fact.kind === formatGroupKind(entry)));
  checkReferenceKinds(all, references);
  checkReferenceFacts(withFacts.map(definitionOf), references);
  return entries;
}

async function writeCode(
  entries: Entry[],
  all: Entry[],
  { out, check, references = [], otherKinds = [], onProgress, ...rest }: BuildOptions,
  lanes: Lanes,
  cache: BuildCache | undefined,
): Promise<{ modules: Map<string, BuiltModule>; result: WriteResult }> {
  const prettier = await usesPrettier(out, rest.prettier);
  const options = { importExtension: rest.importExtension, package: rest.package };
  const kinds = [
    ...new Map([...all, ...otherKinds].map(({ group, kind }) => [formatGroupKind({ group, kind }), { group, kind }])),
  ]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, kind]) => kind);
  const settingsDigest = digestOf(
    JSON.stringify([kinds, references, options.importExtension, !options.package, prettier]),
  );

  let modules = new Map<string, BuiltModule>();
  const result = await writeStaged(out, { check, prettier }, async (destination) => {
    modules = await buildModules(entries, {
      settings: { kinds, references, options, destination },
      settingsDigest,
      remembered: cache?.previous.modules ?? {},
      lanes,
      report: (share) => onProgress?.(0.5 + share / 2),
    });
    const summaries = [...modules.values()].map(({ summary }) => summary);
    const shared = await Promise.all(emitShared(summaries, options).map((file) => stage(file, destination)));
    return [...[...modules.values()].flatMap(({ files }) => files), ...shared];
  });
  return { modules, result };
}

/** A file that the user named and that defines nothing is most likely the wrong file. */
function emptyInputs(pieces: ScannedPiece[]): string[] {
  const useful = new Set(pieces.filter(({ scan }) => scan.headings.length > 0).map(({ file }) => file));
  const idle = new Set(pieces.map(({ file }) => file).filter((file) => file.explicit && !useful.has(file)));
  return [...idle].map((file) => `${file.name} holds no CustomResourceDefinition or OpenAPI schema`);
}

async function writeDocs(
  files: SourceFile[],
  docs: NonNullable<OutputOptions["docs"]>,
  options: OutputOptions,
): Promise<WriteResult> {
  const { generateDocs } = await import("../emitters/site/index.js");
  const pages = generateDocs(loadFiles(files, options), {
    markdown: docs.markdown ?? false,
    packageName: options.package?.name,
  });
  return write(pages, docs.out, { check: options.check, prettier: false, contents: "docs" });
}
