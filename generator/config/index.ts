import type { FieldSchema, ReferenceFact } from "../model/facts.js";
import type { SourceFile } from "../sources/types.js";
import type { Pin } from "./lock.js";
import { filesOf, resolveOutput, type FilesBySource, type ResolvedOutput } from "./outputs.js";
import { openProject, readSourceOf, type Project } from "./project.js";
import { saveProject } from "./saving.js";
import type { ConfigOptions } from "./types.js";

/**
 * Reads `crd-gen.yaml` and its sources, checks them against the lock, and pins those that are new to it.
 * With `frozen`, a source without a pin is an error and the lock is never written.
 */
export async function resolveOutputs(
  options: ConfigOptions & { frozen?: boolean | undefined } = {},
): Promise<{ configPath: string; outputs: ResolvedOutput[] }> {
  const project = openProject(options);
  const { config, lock } = project;
  const { read, pins } = await readAll(project);
  const outputs = config.outputs.flatMap((output) => resolveOutput(config, output, read));
  if (!options.frozen) {
    saveProject(config.file, lock, pins);
    for (const [name, pin] of pins) if (pin !== lock.pins.get(name)) reportPin(project, name, pin);
  }
  return { configPath: config.file.path, outputs };
}

function reportPin({ config, lock, options }: Project, name: string, pin: Pin): void {
  options.log?.(`Pinned ${name} to ${pin.from}`);
  const hasChanged = (lock.pins.get(name) ?? pin).digest !== pin.digest;
  const isPackaged = config.outputs.some(
    (output) => output.options.package && output.uses.some(({ source }) => source.name === name),
  );
  if (!hasChanged || !isPackaged) return;
  // Otherwise the new schemas would never be published, as their version already is.
  options.log?.(
    `warning: the schemas of "${name}" changed, so its packages need new versions. Set them in ${config.file.name}, ` +
      `or restore it and the lock and run \`crd-gen update ${name}@REF\`, which works them out.`,
  );
}

/** The schema files of every output and of `validate` together. They are checked against the lock, which is left as it is. */
export async function configuredSchemas(
  options: ConfigOptions,
): Promise<{ files: SourceFile[]; references: ReferenceFact[]; fields: FieldSchema[] }> {
  const project = openProject(options);
  const { config } = project;
  const { read } = await readAll(project);
  const uses = [...config.outputs, config.validate].flatMap((user) => user?.uses ?? []);
  return {
    files: filesOf(config, { uses }, read),
    references: config.outputs.flatMap((output) => output.options.references ?? []),
    fields: config.outputs.flatMap((output) => output.options.fields ?? []),
  };
}

async function readAll(project: Project): Promise<{ read: FilesBySource; pins: Map<string, Pin> }> {
  const read: FilesBySource = new Map();
  const pins = new Map<string, Pin>();
  for (const source of project.config.sources) {
    const { files, pin } = await readSourceOf(project, source);
    read.set(source, files);
    if (pin) pins.set(source.name, pin);
  }
  return { read, pins };
}
