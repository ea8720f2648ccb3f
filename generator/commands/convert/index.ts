import { InputError } from "../../base/errors.js";
import type { ManifestResult } from "../../judge/types.js";
import { asWritten, openUnbuilt } from "../../manifests/deployed.js";
import type { Manifest } from "../../manifests/types.js";
import type { SourceFile } from "../../sources/types.js";
import { SchemaSet } from "../../pipeline/schema-set.js";
import { ValidationRun } from "../../validation/run.js";
import { resolveSettings, type ValidationOptions } from "../../validation/settings.js";
import { addLoneComments, constantsOf, droppedNote, type ObjectConstant } from "./constants.js";
import { printModule, printModules } from "./module.js";
import { namesOf } from "./names.js";
import { saveModules } from "./save.js";
import { planReferences } from "./references.js";
import { withoutServerFields } from "./server-set.js";
import { dropCircularLinks } from "./split.js";
import type { ConvertNote, ConvertResult, ConvertedManifest, ModuleOptions } from "./types.js";

export interface ConvertOptions
  extends
    ModuleOptions,
    Omit<
      ValidationOptions,
      "schema" | "old" | "skip" | "ignore" | "strict" | "skipUnknownKinds" | "checkReferences" | "unknownFields"
    > {
  /** Inputs that hold schemas, or a set that several calls share so that each schema is read once. */
  schema?: string[] | SchemaSet | undefined;
  /** Writes the module to `out`. With `"force"`, it replaces files that exist. */
  save?: boolean | "force" | undefined;
}

/** Each manifest becomes typed code, so none may be passed over or keep an unknown field. */
const EVERY_FIELD = {
  skip: [],
  skipUnknownKinds: false,
  unknownFields: "error" as const,
  strict: false,
  checkReferences: false,
};

/** Turns manifests into a TypeScript module. Unreadable input throws `InputError`. */
export async function convert(inputs: string[] | SourceFile[], options: ConvertOptions): Promise<ConvertResult> {
  if (!/^[^\p{Cc}"']+$/u.test(options.importFrom.trim())) {
    throw new InputError(`cannot import from ${JSON.stringify(options.importFrom)}`, {
      hint: "Give the generated folder, such as ./generated, or the name of a generated package.",
    });
  }
  const [schema, schemas] = options.schema instanceof SchemaSet ? [[], options.schema] : [options.schema, undefined];
  const settings = {
    ...(await resolveSettings(
      { ...options, schema },
      inputs.filter((input) => typeof input === "string"),
    )),
    ...EVERY_FIELD,
  };
  const deployed = inputs.every((input) => typeof input === "string")
    ? await openUnbuilt(inputs, settings)
    : asWritten(inputs, settings);
  const run = await ValidationRun.open(deployed, settings, [], { schemas });
  // As in `generate`, so that references have the targets that the generated types have.
  run.judge.kinds.schemas.known();
  const notes: ConvertNote[] = [];
  const { items, failures } = judgeAll(run, deployed.written(), notes);
  if (failures.length > 0) return { valid: false, failures };

  const names = namesOf(items);
  const { order, links } = planReferences(items);
  if (options.split) dropCircularLinks(links, order);
  const constants = constantsOf(items, names, links, notes);
  addLoneComments(deployed.files, constants);
  const declared = new Map(order.map((item) => [item, constants.get(item) as ObjectConstant]));
  const conversion = { names, links: [...links.values()], constants: declared };
  const files = options.split ? await printModules(conversion, options) : undefined;
  const code = files ? (files.at(-1)?.content ?? "") : await printModule(conversion, options);
  if (options.save) saveModules(files ?? code, options, [...deployed.files, ...settings.schemaFiles]);
  const skipped = [...run.account.skipped].flatMap(([cause, times]) => Array<string>(times).fill(cause));
  return { valid: true, objects: items.length, notes, skipped, code, ...(files && { files }) };
}

/** Judges each manifest as it will be written, so a stale `status` is no obstacle. Its variables stay in the code. */
function judgeAll(
  run: ValidationRun,
  written: Manifest[],
  notes: ConvertNote[],
): { items: ConvertedManifest[]; failures: ManifestResult[] } {
  const { kinds } = run.judge;
  const withoutServerSet = (manifest: Manifest): Manifest => {
    const [definition] = kinds.definitionsOf(manifest);
    return definition ? { ...manifest, object: withoutServerFields(manifest.object, definition).object } : manifest;
  };
  const failures = [...run.judged({ prepare: withoutServerSet })].flatMap(({ result }) =>
    result && !result.valid ? { ...result, warnings: [] } : [],
  );
  if (failures.length > 0) return { items: [], failures };

  let hasMetBuiltin = false;
  const items = written.map((manifest): ConvertedManifest => {
    const { kind, document } = manifest;
    const [definition] = kinds.definitionsOf(manifest);
    const place = (): { file: string; line: number } => ({ file: document.file, line: document.locate([]).line });
    if (!definition)
      throw new InputError(`no schema gives a type to ${kind}`, { ...place(), hint: "Give its CRD with --schema." });
    const { object, dropped } = withoutServerFields(manifest.object, definition);
    const item = { manifest, definition, object };
    if (!hasMetBuiltin && definition.flavor === "builtin" && !kinds.schemas.supplies(definition)) {
      hasMetBuiltin = true;
      notes.push({
        ...place(),
        message: `${kind} is built in, so the generated code needs the input kubernetes:${kinds.schemas.release()}`,
      });
    }
    if (dropped.length > 0) notes.push(droppedNote(item, dropped));
    return item;
  });
  return { items, failures };
}
