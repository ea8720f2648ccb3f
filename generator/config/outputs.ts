import picomatch from "picomatch";
import { cached } from "../base/lists.js";
import type { GroupKind } from "../model/facts.js";
import { emitterPaths } from "../pipeline/emitter-file.js";
import type { OutputOptions } from "../pipeline/options.js";
import { parseFile } from "../parser/index.js";
import { linkedPaths, watchPaths } from "../sources/index.js";
import { splitNegated } from "../sources/ignore.js";
import { isRemote } from "../sources/location.js";
import type { SourceFile } from "../sources/types.js";
import { valuesFilesOf } from "./pins.js";
import { SERVICE, splitByService, type Share } from "./services.js";
import type { Config, Output, Source, Use } from "./types.js";

export interface ResolvedOutput {
  files: SourceFile[];
  options: OutputOptions;
  /** The local files and folders that it is made from. */
  watch: string[];
}

export type FilesBySource = Map<Source, SourceFile[]>;

const kindsByFile = new WeakMap<SourceFile, GroupKind[]>();

/** Everything that building an entry of `outputs` takes: once, or once for each service that it is split into. */
export function resolveOutput(config: Config, output: Output, read: FilesBySource): ResolvedOutput[] {
  const shares = sharesOf(output, filesOf(config, output, read));
  const others = new Set(config.outputs.filter((other) => other !== output).map(({ options }) => options.out));
  const taken = shares.find(({ options }) => others.has(options.out));
  if (taken || shares.length === 0) {
    const problem = taken ? `${taken.options.out} is written to twice` : "its sources hold no kinds to split";
    throw config.file.error(["outputs", config.outputs.indexOf(output), "out"], problem);
  }
  return shares.map((share) => resolveShare(output, share, read));
}

export function sharesOf(output: Output, files: SourceFile[]): Share[] {
  const { options } = output;
  return options.out.includes(SERVICE) ? splitByService(output, files, kindsIn) : [{ files, options }];
}

function resolveShare(output: Output, { files, options }: Share, read: FilesBySource): ResolvedOutput {
  const chosen = new Set(files);
  const otherKinds = output.uses
    .flatMap(({ source }) => read.get(source) ?? [])
    .filter((file) => !chosen.has(file))
    .flatMap(kindsIn);
  const watch = output.uses.flatMap(({ source }) => {
    const inputs = isRemote(source.location) ? [] : [source.input];
    return watchPaths(inputs, { cwd: source.folder, values: valuesFilesOf(source) });
  });
  watch.push(...linkedPaths(files));
  watch.push(...(output.options.fields ?? []).flatMap(({ schema }) => (typeof schema === "string" ? schema : [])));
  watch.push(
    ...(output.options.emitters ?? [])
      .filter((emitter) => typeof emitter === "string")
      .flatMap((path) => [path, ...emitterPaths(path)]),
  );
  return { files, options: { ...options, ...(otherKinds.length > 0 && { otherKinds }) }, watch };
}

export function filesOf(config: Config, output: Pick<Output, "uses">, read: FilesBySource): SourceFile[] {
  for (const use of output.uses) {
    const [first] = read.get(use.source) ?? [];
    if (!first || chosenFiles([use], read).length > 0) continue;
    const hint = `The globs match file names, such as ${fileName(first)}.`;
    throw config.file.error([...use.path, "files"], `matches no file of "${use.source.name}"`, hint);
  }
  return chosenFiles(output.uses, read);
}

export function chosenFiles(uses: Use[], read: FilesBySource): SourceFile[] {
  return [...new Set(uses.flatMap((use) => chooseFiles(use, read.get(use.source) ?? [])))];
}

function chooseFiles({ files: globs = [], isIgnored }: Use, files: SourceFile[]): SourceFile[] {
  const { wanted, globs: unwanted } = splitNegated(globs);
  const [isWanted, isUnwanted] = [picomatch(wanted), picomatch(unwanted)];
  const matches = (name: string): boolean => (wanted.length === 0 || isWanted(name)) && !isUnwanted(name);
  return files.filter((file) => file.template !== undefined || (matches(fileName(file)) && !isIgnored(file.name)));
}

function fileName({ name }: SourceFile): string {
  return name.replace(/^.*[/\\:]| \(rendered\)$/g, "");
}

/** Each file is parsed for its kinds once, however many outputs leave it out. */
function kindsIn(file: SourceFile): GroupKind[] {
  // The copy lets go of the file's text, which a parsed string is only a slice of.
  return cached(kindsByFile, file, () =>
    structuredClone(parseFile(file).definitions.map(({ group, kind }) => ({ group, kind }))),
  );
}
