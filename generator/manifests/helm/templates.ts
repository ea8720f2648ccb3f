import type { Path } from "../../../runtime/result.js";
import type { Document } from "../../documents/index.js";

/**
 * Helm copies a template's own text as it stands, so the keys on the way to a field are found there with the same
 * indentation. Where they run out, a helper or a value wrote the rest, and the last key found is the place.
 */
export function placeInTemplate(document: Document, path: Path, lines: string[]): { line: number; column: number } {
  const outline = document.outline();
  const renderedLine = (steps: Path): string | undefined => {
    const { place, exact } = outline.find([...document.prefix, ...steps]);
    const { start, end } = outline.lineAround(place.start);
    return exact ? outline.source.text.slice(start, end).trimEnd() : undefined;
  };
  const isSeparator = (line: string): boolean => line.startsWith("---");
  const endFrom = (start: number): number => {
    const end = lines.findIndex((line, index) => index > start && isSeparator(line));
    return end === -1 ? lines.length : end;
  };
  const find = (wanted: string | undefined, from: number, to: number): number => {
    const key = wanted?.slice(0, wanted.includes(":") ? wanted.indexOf(":") + 1 : wanted.search(/[^\s-]/));
    const within = (fits: (line: string) => boolean): number =>
      lines.findIndex((line, index) => index >= from && index < to && fits(line));
    const same = within((line) => line.trimEnd() === wanted);
    return same === -1 && key ? within((line) => line.startsWith(key) && line.includes("{{")) : same;
  };

  const kindAt = Math.max(0, find(renderedLine(["kind"]), 0, lines.length));
  const nameAt = lines.findIndex(
    (line, index) => index >= kindAt && line.trimEnd() === renderedLine(["metadata", "name"]),
  );
  const anchor = nameAt === -1 ? kindAt : nameAt;
  let at = lines.findLastIndex((line, index) => index < anchor && isSeparator(line)) + 1;
  const end = endFrom(at);
  for (let depth = 1; depth <= path.length; depth++) {
    const next = find(renderedLine(path.slice(0, depth)), at, end);
    if (next === -1) break;
    at = next;
  }
  return { line: at + 1, column: Math.max(0, lines[at]?.search(/[^\s-]/) ?? 0) + 1 };
}
