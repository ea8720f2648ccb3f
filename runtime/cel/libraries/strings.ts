import { scanCost, work } from "../budget.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { backslashed, trimSpace } from "../text.js";
import { fail, isNarrow, list, NO_OVERLOAD, read, sizeOf, type List, type Value } from "../values.js";
import { traversalCost } from "./traversal-cost.js";

/** The characters from one position to another. Positions count code points. */
function slice(text: string, start: bigint, end?: bigint): string {
  const range = [Number(start), end === undefined ? undefined : Number(end)];
  return isNarrow(text)
    ? text.slice(...range)
    : Array.from(text)
        .slice(...range)
        .join("");
}

function checkPosition(text: string, position: bigint): void {
  if (position < 0 || position > sizeOf(text)) fail(`index out of range: ${String(position)}`);
}

function charAt(text: string, position: bigint): string {
  checkPosition(text, position);
  return slice(text, position, position + BigInt(1));
}

function substring(text: string, start: bigint, end?: bigint): string {
  if (end !== undefined && start > end) fail(`invalid substring range. start: ${String(start)}, end: ${String(end)}`);
  checkPosition(text, start);
  checkPosition(text, end ?? start);
  return slice(text, start, end);
}

/** At worst, a search compares all of the part at each position. */
function countSearch(text: string, part: string): void {
  work((Math.max(0, text.length - part.length) * part.length) / 256);
}

function search(text: string, part: string, from: bigint, direction: "indexOf" | "lastIndexOf"): bigint {
  if (part === "") return from;
  if (from < 0) fail(`index out of range: ${String(from)}`);
  if (from >= sizeOf(text)) return BigInt(-1);
  countSearch(text, part);
  const found = text[direction](part, slice(text, BigInt(0), from).length);
  return BigInt(found < 0 ? found : sizeOf(text.slice(0, found)));
}

function indexOf(text: string, part: string, from = BigInt(0)): bigint {
  return search(text, part, from, "indexOf");
}

function lastIndexOf(text: string, part: string, from?: bigint): bigint {
  if (from === undefined && text === "" && part !== "") return BigInt(-1);
  return search(text, part, from ?? BigInt(sizeOf(text) - (part ? 1 : 0)), "lastIndexOf");
}

/** At most `limit` pieces, unless that is negative. The last piece holds the rest. */
function pieces(text: string, separator: string, limit: bigint): string[] {
  countSearch(text, separator);
  const all = separator ? text.split(separator) : Array.from(text);
  work(all.length);
  if (limit < 0 || limit >= all.length) return all;
  return limit ? [...all.slice(0, Number(limit) - 1), all.slice(Number(limit) - 1).join(separator)] : [];
}

function split(text: string, separator: string, limit = BigInt(-1)): List {
  return list(pieces(text, separator, limit));
}

function joinTexts(texts: string[], separator: string): string {
  work(texts.reduce((total, text) => total + 1 + (text.length + separator.length) / 2, 0));
  return texts.join(separator);
}

function join({ items }: List, separator = ""): string {
  return joinTexts(
    items.map((item) => (typeof read(item) === "string" ? (item as string) : fail(NO_OVERLOAD))),
    separator,
  );
}

function replace(text: string, part: string, replacement: string, limit = BigInt(-1)): string {
  countSearch(text, part);
  // The empty text occurs before and after each character.
  const between = part ? text.split(part) : ["", ...Array.from(text), ""];
  const count = limit < 0 ? between.length : Number(limit) + 1;
  const rest = between.slice(count).map((piece) => part + piece);
  work(rest.length);
  return joinTexts(between.slice(0, count), replacement) + rest.join("");
}

function changeCase(text: string, letters: RegExp, change: "toLowerCase" | "toUpperCase"): string {
  return text.replace(letters, (run) => run[change]());
}

function quote(text: string): string {
  return `"${Array.from(text, (character) => backslashed(character) ?? character).join("")}"`;
}

function rebuildCost(text: string): number {
  return scanCost(2 * sizeOf(text));
}

function joinCost(...argsAndResult: Value[]): number {
  return scanCost(2 * sizeOf(argsAndResult.at(-1) as Value));
}

export const celStrings: CelPart = {
  celLibrary: {
    functions: {
      "string.charAt(int)": charAt,
      "string.indexOf(string)": { run: indexOf, cost: traversalCost },
      "string.indexOf(string, int)": { run: indexOf, cost: traversalCost },
      "string.lastIndexOf(string)": { run: lastIndexOf, cost: traversalCost },
      "string.lastIndexOf(string, int)": { run: lastIndexOf, cost: traversalCost },
      "string.lowerAscii()": {
        run: (text: string) => changeCase(text, /[A-Z]+/g, "toLowerCase"),
        cost: firstArgumentCost,
      },
      "string.upperAscii()": {
        run: (text: string) => changeCase(text, /[a-z]+/g, "toUpperCase"),
        cost: firstArgumentCost,
      },
      "string.replace(string, string)": { run: replace, cost: rebuildCost },
      "string.replace(string, string, int)": { run: replace, cost: rebuildCost },
      "string.split(string)": { run: split, cost: rebuildCost },
      "string.split(string, int)": { run: split, cost: rebuildCost },
      "string.substring(int)": { run: substring, cost: firstArgumentCost },
      "string.substring(int, int)": { run: substring, cost: firstArgumentCost },
      "string.trim()": { run: trimSpace, cost: firstArgumentCost },
      "list.join()": { run: join, cost: joinCost },
      "list.join(string)": { run: join, cost: joinCost },
      "strings.quote(string)": { run: quote, cost: firstArgumentCost },
    },
  },
};
