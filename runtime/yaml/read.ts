import { parse, type ReadSettings } from "./events.js";
import { impostorError, syntaxError } from "./faults.js";
import type { Limits, YamlSource } from "./source.js";
import { startsJsonObject } from "./split.js";
import { refuseWhatKubectlDoes } from "./strict.js";
import { ValueBuilder } from "./values.js";

const DIRECTIVE = /^%(?:YAML|TAG) /m;
const DIRECTIVE_FAULT = { problem: "kubectl refuses YAML directives", hint: "Remove this line." };
const CONTENT = /^[ \t]*[^\s#%]/m;

/** The value of one YAML or JSON document, as kubectl reads it; null when it is empty. Throws `YamlError`. */
export function readValue(source: YamlSource, settings: ReadSettings): unknown {
  const json = readJson(source.text, settings);
  if (json !== undefined) return json;
  // A directive such as `%YAML 1.1` comes before `---`, so it is cut off from its document.
  if (!CONTENT.test(source.text) && DIRECTIVE.test(source.text)) {
    if (settings.strict) throw syntaxError(source, source.text.search(DIRECTIVE), DIRECTIVE_FAULT);
    return null;
  }
  const parsed = parse(source, settings);
  const value = new ValueBuilder(parsed, settings).build();
  // Almost any text is a YAML string.
  const impostor = typeof value === "string" || /^\s*</.test(source.text) ? impostorError(source) : undefined;
  if (impostor) throw impostor;
  if (settings.strict && !startsJsonObject(source.text, 0)) refuseWhatKubectlDoes(parsed);
  return value;
}

/** `JSON.parse` is many times faster. What it refuses, or would round, is left to the YAML parser. */
function readJson(text: string, limits: Limits): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isExact(value, limits.nesting) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isExact(value: unknown, levelsLeft: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  return levelsLeft > 0 && Object.values(value).every((item) => isExact(item, levelsLeft - 1));
}
