import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { isObject } from "../../../runtime/objects.js";
import { InputError } from "../../base/errors.js";
import { cacheFolder } from "../../sources/cache.js";

const HINT = "End it with `export default [a, b]`, where each is a Kubernetes object.";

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

/** Runs a TypeScript or JavaScript module, and gives the objects of its default export. Lists may be nested. */
export async function loadObjects(module: string, cwd = ""): Promise<object[]> {
  const path = resolve(cwd, module);
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new InputError("no such file", { file: module, hint: "Check the path." });
  let exported: unknown;
  try {
    const compiler = createJiti(pathToFileURL(path).href, { fsCache: false });
    // Without the module cache, a second call sees what was edited since the first.
    const jiti = createJiti(pathToFileURL(path).href, {
      moduleCache: false,
      fsCache: join(cacheFolder(), "render"),
      tsconfigPaths: true,
      extensions: [".js", ".ts", ".mjs", ".mts"],
      transform: (file) => ({
        code: compiler.transform({ ...file, babel: { plugins: [droppingExtensions(dirname(file.filename ?? path))] } }),
      }),
    });
    const exports = await jiti.import(path);
    exported = await (isObject(exports) && "default" in exports ? exports["default"] : undefined);
  } catch (error) {
    const { message = String(error), stack = "" } = error instanceof Error ? error : {};
    const at = stack.indexOf(`${path}:`);
    const line = at === -1 ? undefined : Number.parseInt(stack.slice(at + path.length + 1));
    throw new InputError(`failed to run: ${message.replace(/\nRequire stack:[^]*/, "").trim()}`, {
      file: module,
      line,
    });
  }
  if (exported === undefined) throw new InputError("has no default export", { file: module, hint: HINT });
  const objects: unknown[] = [exported].flat(Infinity);
  // An empty folder would have a GitOps controller delete everything that the last run wrote.
  if (objects.length === 0) throw new InputError("exports no objects", { file: module, hint: HINT });
  const stray = objects.findIndex((object) => !isObject(object));
  if (stray === -1) return objects as object[];
  const found =
    objects[stray] === null || objects[stray] === undefined ? String(objects[stray]) : `a ${typeof objects[stray]}`;
  throw new InputError(`exports ${found} as object ${stray + 1}`, { file: module, hint: HINT });
}
