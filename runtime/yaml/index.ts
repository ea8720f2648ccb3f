import { parseEvents } from "js-yaml";
import type { ReadSettings } from "./events.js";
import { readValue } from "./read.js";
import { splitDocuments } from "./split.js";

export { YamlError } from "./source.js";
export { toYaml } from "./write.js";

const SETTINGS: ReadSettings = { nesting: 256, aliasNodes: 1_000_000, parseEvents };

/**
 * The documents of a YAML or JSON text, read as kubectl reads them. Empty ones are left out, and an integer beyond 2^53
 * is a bigint. Throws `YamlError`.
 */
export function fromYaml(text: string): unknown[] {
  const sources = splitDocuments([text.replace(/^\uFEFF/, "")]);
  return Array.from(sources, (source) => readValue(source, SETTINGS)).filter((value) => value !== null);
}
