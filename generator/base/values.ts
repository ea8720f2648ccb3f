// Questions about plain data of any shape, as a manifest is before it has been judged.
import { getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";

export function valueAt(value: unknown, path: Path): unknown {
  for (let index = 0; index < path.length && value !== undefined; index++) value = getOwn(value, path[index] as string);
  return value;
}

export function listAt(value: unknown, ...path: Path): unknown[] {
  const list = valueAt(value, path);
  return Array.isArray(list) ? list : [];
}

export function mapAt(value: unknown, ...path: Path): Record<string, unknown> {
  const map = valueAt(value, path);
  return isObject(map) ? map : {};
}

/** Empty where there is no string. */
export function textAt(value: unknown, ...path: Path): string {
  const text = valueAt(value, path);
  return typeof text === "string" ? text : "";
}

/** Every scalar in a value, with its path. The reader's limit on nesting bounds the recursion. */
export function* leavesOf(value: unknown, path: Path = []): Generator<[Path, unknown], void> {
  if (typeof value !== "object" || value === null) {
    yield [path, value];
    return;
  }
  for (const [key, child] of Object.entries(value)) {
    yield* leavesOf(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}

/** A copy of a value with each scalar replaced. */
export function mapLeaves(value: unknown, replace: (leaf: unknown, path: Path) => unknown, path: Path = []): unknown {
  const below = (inner: unknown, step: string | number): unknown => mapLeaves(inner, replace, [...path, step]);
  if (Array.isArray(value)) return value.map(below);
  if (!isObject(value)) return replace(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, below(inner, key)]));
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}

/** The paths in a value that fit a pattern such as `spec.rules.*.name`. */
export function pathsMatching(value: unknown, pattern: string): Path[] {
  const stepsBelow = (path: Path, step: string): Path => {
    if (step === "*") return [...listAt(value, ...path).keys()];
    return getOwn(valueAt(value, path), step) === undefined ? [] : [step];
  };
  return pattern
    .split(".")
    .reduce<Path[]>(
      (paths, step) => paths.flatMap((path) => stepsBelow(path, step).map((key) => [...path, key])),
      [[]],
    );
}
