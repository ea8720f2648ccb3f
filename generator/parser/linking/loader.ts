import { cached } from "../../base/lists.js";
import type { Document } from "../../documents/index.js";
import { readWholeDocument } from "../../documents/whole.js";
import type { SourceFile } from "../../sources/types.js";
import type { Loader } from "./resources.js";

/** Where a document stands, and the documents around it. */
export interface Neighbourhood {
  address: string;
  load: Loader;
}

/** A file is parsed once to find what it refers to, and would be again to read its schemas. */
const parsed = new WeakMap<SourceFile["content"], Document>();

export function documentOf(file: SourceFile): Document {
  return cached(parsed, file.content, () => readWholeDocument(file));
}

/** The files that were gathered for a file. */
export function neighbourhoodOf({ links }: Pick<SourceFile, "links">): Neighbourhood {
  return {
    address: links?.address ?? "input:/",
    load: (wanted) => links?.files[wanted] && documentOf(links.files[wanted]),
  };
}
