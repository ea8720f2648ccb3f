// Files that are not meant for kubectl: one value each, in which a key `y` or a value `NO` is text.
import { readValue } from "../../runtime/yaml/read.js";
import type { YamlSource } from "../../runtime/yaml/source.js";
import { splitDocuments } from "../../runtime/yaml/split.js";
import { readText } from "../sources/text.js";
import type { SourceFile } from "../sources/types.js";
import { asInputError, type Document } from "./index.js";
import { Outline } from "./outline.js";
import { READ_SETTINGS } from "./settings.js";

/** The first value of a file, with no List unwrapped. Throws `InputError`. */
export function readWholeDocument(file: SourceFile): Document {
  try {
    for (const source of splitDocuments(readText(file))) {
      const value = readValue(source, { ...READ_SETTINGS, keepsWords: true });
      if (value !== null) return documentOf(value, file.name, source);
    }
    return inlineDocument(null, file.name);
  } catch (error) {
    throw asInputError(error, file.name);
  }
}

/** A value that was never text. */
export function inlineDocument(value: unknown, name: string): Document {
  return documentOf(value, name, { text: "null", line: 1, column: 1 });
}

function documentOf(value: unknown, file: string, source: YamlSource): Document {
  let cached: Outline | undefined;
  const outline = (): Outline => (cached ??= new Outline(source));
  const locate: Document["locate"] = (path) => outline().position(outline().find(path).place.start);
  return { value, file, locate, source, prefix: [], outline, mayRepeatKeys: false };
}
