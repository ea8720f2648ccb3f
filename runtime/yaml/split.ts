import { positionAt, type YamlSource } from "./source.js";

/** Searching the pending text copies it, which is worth doing only after a chunk that has this. */
const LIKELY_END = /\n---|\}\s*\{/;

/**
 * Cuts a stream into documents where kubectl does: before each line that starts with `---`, and between the objects of
 * a JSON stream. It holds little more than one document at a time, and a broken one does not spoil the next.
 */
export function* splitDocuments(chunks: Iterable<string>): Generator<YamlSource, void> {
  let pending = "";
  let { line, column } = { line: 1, column: 1 };
  let retryAtLength = 0;
  const takeComplete = (): YamlSource[] => {
    const sources: YamlSource[] = [];
    let start = 0;
    for (let end = documentEnd(pending, 0); end !== undefined; end = documentEnd(pending, start)) {
      const source = { text: pending.slice(start, end), line, column };
      sources.push(source);
      ({ line, column } = positionAt(source, source.text.length));
      start = end;
    }
    pending = pending.slice(start);
    // Waiting for twice the text keeps the search for the end of a long document linear.
    retryAtLength = pending.length * 2;
    return sources;
  };
  for (const chunk of chunks) {
    pending += chunk;
    if (pending.length >= retryAtLength && LIKELY_END.test(chunk)) yield* takeComplete();
  }
  if (pending.length * 2 > retryAtLength) yield* takeComplete();
  if (pending) yield { text: pending, line, column };
}

/** Where the next document starts, if the text reaches that far. */
function documentEnd(text: string, start: number): number | undefined {
  const objectEnd = startsJsonObject(text, start) ? jsonObjectEnd(text, start) : undefined;
  if (objectEnd !== undefined && startsJsonObject(text, objectEnd)) return text.indexOf("{", objectEnd);

  // Joining files leaves byte order marks between them, on either side of the `---`.
  SEPARATOR_BEFORE_MARK.lastIndex = start;
  if (SEPARATOR_BEFORE_MARK.test(text)) return SEPARATOR_BEFORE_MARK.lastIndex;
  for (let at = text.indexOf("---", start + 1); at !== -1; at = text.indexOf("---", at + 3)) {
    const lineStart = text[at - 1] === "\uFEFF" ? at - 1 : at;
    if (lineStart > start && (text[lineStart - 1] === "\n" || text[lineStart - 1] === "\r")) return lineStart;
  }
  return undefined;
}

const SEPARATOR_BEFORE_MARK = /---.*\r?\n(?=\uFEFF)/y;
const JSON_OBJECT_START = /\s*\{\s*["}]/y;

export function startsJsonObject(text: string, offset: number): boolean {
  JSON_OBJECT_START.lastIndex = offset;
  return JSON_OBJECT_START.test(text);
}

/** The offset after the brace that closes the object at `start`. */
export function jsonObjectEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (character === "\\") at++;
    else if (character === "\n" && (inString || text.startsWith("---", at + 1))) return undefined;
    else if (inString) continue;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}
