import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { picomatch } from "../base/on-demand.js";
import { withSlashes } from "../base/paths.js";

/** An input such as `!drafts/*` leaves files out. `!(a|b)` is an ordinary glob, and a path that exists is that path. */
export function splitNegated(inputs: string[], cwd = ""): { wanted: string[]; globs: string[] } {
  const isNegated = (input: string): boolean => /^!(?!\()/.test(input) && !existsSync(resolve(cwd, input));
  return {
    wanted: inputs.filter((input) => !isNegated(input)),
    globs: inputs.filter(isNegated).map((input) => input.slice(1)),
  };
}

/**
 * Tells the files that some globs leave out, by their names in messages. A glob starts from any of the `starts`, and
 * one that matches a folder takes all that is in it. As in .gitignore, one with no slash matches a name at any depth.
 */
export function ignorer(globs: string[], cwd: string, starts: string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.filter(Boolean).flatMap((glob) => {
    const pattern = withSlashes(glob).replace(/(?<=.)\/$/, "");
    const anchored = pattern.includes("/") ? pattern.replace(/^\.\//, "") : `**/${pattern}`;
    return [anchored, `${anchored}/**`];
  });
  const matches = picomatch()(patterns, { dot: true });
  const matchesAbsolute = picomatch()(patterns.filter(isAbsolute), { dot: true });
  const folders = starts.map((start) => resolve(cwd, start) + sep);
  return (name) => {
    const path = resolve(name);
    const bases = [resolve(cwd), ...folders.filter((folder) => path.startsWith(folder))];
    return matchesAbsolute(withSlashes(path)) || bases.some((base) => matches(withSlashes(relative(base, path))));
  };
}
