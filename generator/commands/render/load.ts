import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { isObject } from "../../../runtime/objects.js";
import { InputError } from "../../base/errors.js";
import { textAt } from "../../base/values.js";
import { GENERATED_MARK } from "../../emitters/kit/module-format.js";
import { cacheFolder } from "../../sources/cache.js";
import { cacheEntries, removeEntries } from "../../sources/eviction.js";

export const EXPORT_HINT = "End it with `export default [a, b]`, where each is a Kubernetes object.";

/**
 * A Babel plugin that turns an import of `./a.js` into one of `./a`. Both find `a.ts`, but jiti tries about eighty
 * other paths for the first, which was most of a run.
 */
function droppingExtensions(folder: string): object {
  const Program = ({ node }: { node: { body: { source?: { value: string } | null }[] } }): void => {
    for (const { source } of node.body) {
      const stem = /^(\.\.?\/.*)\.js$/.exec(source?.value ?? "")?.[1];
      if (source && stem && !existsSync(resolve(folder, stem))) source.value = stem;
    }
  };
  return { visitor: { Program } };
}

export interface ModuleExports {
  /** Those of the default export, whose lists may be nested. */
  objects: object[];
  /** The other exports that are named objects. */
  named: [name: string, object: unknown][];
}

/** Runs a TypeScript or JavaScript module. */
export async function loadModule(module: string, cwd = ""): Promise<ModuleExports> {
  const path = resolve(cwd, module);
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new InputError("no such file", { file: module, hint: "Check the path." });
  // Earlier versions cached the user's modules too.
  removeEntries(cacheEntries(cacheFolder(), ["render"]));
  let exported: unknown;
  let named: ModuleExports["named"];
  try {
    // The user's modules may hold a Secret's values, so only generated code is cached once it is compiled.
    const uncached = createJiti(pathToFileURL(path).href, { fsCache: false });
    const cached = createJiti(pathToFileURL(path).href, { fsCache: join(cacheFolder(), "compiled") });
    // Without the module cache, a second call sees what was edited since the first.
    const jiti = createJiti(pathToFileURL(path).href, {
      moduleCache: false,
      fsCache: false,
      tsconfigPaths: true,
      extensions: [".js", ".ts", ".mjs", ".mts"],
      transform: (file) => ({
        code: (file.source.startsWith(GENERATED_MARK) ? cached : uncached).transform({
          ...file,
          babel: { plugins: [droppingExtensions(dirname(file.filename ?? path))] },
        }),
      }),
    });
    const exports = await jiti.import(path);
    exported = await (isObject(exports) && "default" in exports ? exports["default"] : undefined);
    named = Object.entries(exports as object).filter(
      ([name, value]) => name !== "default" && textAt(value, "kind") && textAt(value, "metadata", "name"),
    );
  } catch (error) {
    const { message = String(error), stack = "" } = error instanceof Error ? error : {};
    const at = stack.indexOf(`${path}:`);
    const line = at === -1 ? undefined : Number.parseInt(stack.slice(at + path.length + 1));
    throw new InputError(`failed to run: ${message.replace(/\nRequire stack:[^]*/, "").trim()}`, {
      file: module,
      line,
    });
  }
  if (exported === undefined) throw new InputError("has no default export", { file: module, hint: EXPORT_HINT });
  const objects: unknown[] = [exported].flat(Infinity);
  const stray = objects.findIndex((object) => !isObject(object));
  if (stray === -1) return { objects: objects as object[], named };
  const found =
    objects[stray] === null || objects[stray] === undefined ? String(objects[stray]) : `a ${typeof objects[stray]}`;
  throw new InputError(`exports ${found} as object ${stray + 1}`, { file: module, hint: EXPORT_HINT });
}
