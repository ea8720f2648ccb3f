import { InputError } from "../base/errors.js";
import type { SourceFile } from "../sources/types.js";
import { streamDocuments, type Document } from "./index.js";

/** A text that is not on disk, as a file that the user named. */
export function fileOfText(text: string, name: string): SourceFile {
  const bytes = Buffer.from(text);
  return { name, content: { bytes }, size: bytes.length, explicit: true, source: { name } };
}

/** The documents of a text, with an error in the place of each that cannot be read. */
export function documentsIn(text: string, name: string): (Document | InputError)[] {
  return [...streamDocuments(fileOfText(text, name))];
}

export function readable(documents: Iterable<Document | InputError>): Document[] {
  return [...documents].filter((document): document is Document => !(document instanceof InputError));
}
