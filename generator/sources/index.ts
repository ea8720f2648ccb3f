import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { GLOB_SYNTAX, globBase, readGlob, readPath, readPipe } from "./local.js";
import type { SourceFile, SourceOptions } from "./types.js";

export type { SourceFile, SourceOptions } from "./types.js";

/** The files that the inputs stand for, in the order of the inputs. */
export async function resolveSources(inputs: string[], options: SourceOptions = {}): Promise<SourceFile[]> {
  const files: SourceFile[][] = [];
  for (const input of new Set(inputs)) {
    if (input === "-") files.push([await readPipe(process.stdin, "<stdin>")]);
    else if (!existsSync(input) && GLOB_SYNTAX.test(input)) files.push(await readGlob(input, options));
    else files.push(await readPath(input, options));
  }
  return files.flat();
}

/** The local files and folders whose changes can change what the inputs hold. */
export function watchPaths(inputs: string[]): string[] {
  return inputs.filter((input) => input !== "-").map((input) => resolve(existsSync(input) ? input : globBase(input)));
}
