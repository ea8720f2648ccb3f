import { readFileSync } from "node:fs";
import { createRequire, register } from "node:module";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { once } from "../../runtime/once.js";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import type { Emitter, EmitterFunction } from "../emitters/kit/emitter.js";
import { checkProducts, emits, emitsTypeScript, type GenerateOptions } from "../emitters/kit/options.js";
import { jsonSchemaEmitter } from "../emitters/json-schema/index.js";
import { packageEmitter } from "../emitters/package/index.js";
import { typescriptEmitter } from "../emitters/typescript/index.js";
import { emitterFile } from "./emitter-file.js";
import { modulesOf } from "./emitter-modules.js";
import { EmitterRunner } from "./emitter-runner.js";

/** A user's emitter, or the path or package name of a module whose default export is one. */
export type EmitterSource = string | Emitter<unknown> | EmitterFunction;

/** The emitters of crd-gen's own that the options ask for. */
export function ownEmitters(options: GenerateOptions): EmitterRunner[] {
  checkProducts(options);
  const emitters: Emitter<unknown>[] = emitsTypeScript(options)
    ? [typescriptEmitter, ...(options.package ? [packageEmitter] : [])]
    : [];
  if (emits(options, "json-schema")) emitters.push(jsonSchemaEmitter);
  return emitters.map((emitter) => new EmitterRunner(emitter));
}

/** Ours, and then the user's. Each thread of a build calls this for itself. */
export async function loadEmitters(sources: EmitterSource[], options: GenerateOptions): Promise<EmitterRunner[]> {
  const theirs: EmitterRunner[] = [];
  for (const source of new Set(sources)) {
    theirs.push(typeof source === "string" ? await loadModule(source) : adopt(source, source.name || "emitter", ""));
  }
  return [...ownEmitters(options), ...theirs];
}

const loadedVersions = new Map<string, string>();

/** Gives an ES module of the user's own the query of the one that imports it. */
const PASS_QUERY_ON = `export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const query = /\\?[0-9a-f]{20}$/.exec(context.parentURL ?? "")?.[0];
  return query && /^file:(?!.*node_modules)[^?]*$/.test(found.url) ? { ...found, url: found.url + query } : found;
}`;
const passQueriesOn = once(() => register(`data:text/javascript,${encodeURIComponent(PASS_QUERY_ON)}`) ?? true);

/** Node keeps a module for good under its URL or its path, and `--watch` must see an edit. */
function forgetModules(files: string[]): void {
  passQueriesOn();
  for (const file of files) delete createRequire(file).cache[file];
}

async function loadModule(specifier: string): Promise<EmitterRunner> {
  let loaded: { default?: unknown };
  let digest: string | undefined;
  try {
    const file = emitterFile(specifier);
    const { files, isComplete } = modulesOf(file);
    const version = digestOf(files.map((each) => digestOf(readFileSync(each))).join());
    if (isComplete) digest = version;
    if ((loadedVersions.get(file) ?? version) !== version) forgetModules(files);
    loadedVersions.set(file, version);
    loaded = /\.[cm]?ts$/.test(file)
      ? await (await import("jiti")).createJiti(file, { moduleCache: false, fsCache: false }).import(file)
      : ((await import(`${pathToFileURL(file).href}?${version}`)) as typeof loaded);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : firstLine(error);
    throw new InputError(`the emitter cannot be loaded: ${cause}`, { file: specifier });
  }
  return adopt(loaded.default, specifier, digest);
}

function adopt(exported: unknown, label: string, digest: string | undefined): EmitterRunner {
  const emitter: Emitter<unknown> | undefined =
    typeof exported === "function"
      ? { finish: (_kinds, context) => (exported as EmitterFunction)(context.model()) }
      : (exported as Emitter<unknown> | undefined);
  if (typeof emitter?.emitDefinition !== "function" && typeof emitter?.finish !== "function") {
    throw new InputError("its default export is not an emitter", {
      file: label,
      hint: "Export a function from a model to files, or an object with `emitDefinition` or `finish`.",
    });
  }
  return new EmitterRunner(emitter, { label, digest, defaultName: basename(label) });
}

function firstLine(error: unknown): string {
  return String(error instanceof Error ? error.message : error).split("\n", 1)[0] ?? "";
}
