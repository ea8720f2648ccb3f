import { fieldName } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import type { YamlSource } from "../../../runtime/yaml/source.js";
import { splitDocuments } from "../../../runtime/yaml/split.js";
import { groupBy } from "../../base/lists.js";
import { readText } from "../../sources/text.js";
import type { Document } from "../../documents/index.js";
import type { SourceFile } from "../../sources/types.js";
import { commentsAlone } from "./comment-scan.js";
import { Comments } from "./comments.js";
import { initLiteral } from "./literal.js";
import type { ConstantNames } from "./names.js";
import type { ObjectLink } from "./references.js";
import { fileOf } from "./split.js";
import { lineComment } from "./text.js";
import type { ConvertNote, ConvertedManifest } from "./types.js";

export interface ObjectConstant {
  name: string;
  initializer: string;
  /** Lines of code, each a comment or empty. */
  above: string[];
  below: string[];
}

export function noteAt({ file, locate }: Document, path: Path, message: string): ConvertNote {
  return { file, line: locate(path).line, message };
}

export function droppedNote({ manifest }: ConvertedManifest, dropped: Path[]): ConvertNote {
  const subject = [manifest.kind, manifest.name].filter(Boolean).join(" ");
  return noteAt(manifest.document, [], `${subject}: dropped what the server set: ${dropped.map(fieldName).join(", ")}`);
}

/** A constant for each item. They must come in input order, so that an anchor keeps its comments. */
export function constantsOf(
  items: ConvertedManifest[],
  names: ConstantNames,
  links: Map<unknown, ObjectLink>,
  notes: ConvertNote[],
): Map<ConvertedManifest, ObjectConstant> {
  const constants = new Map<ConvertedManifest, ObjectConstant>();
  const documents = new Map<YamlSource, { comments: Comments; first: ObjectConstant; document: Document }>();
  for (const item of items) {
    const { document } = item.manifest;
    const known = documents.get(document.source);
    const comments = known?.comments ?? new Comments(document.outline());
    const { place } = document.outline().find(document.prefix);
    const note = (path: Path, message: string): void => void notes.push(noteAt(document, path, message));

    const below = comments.take(place, "below");
    const initializer = `${names.kinds.get(item.definition)}.create(${initLiteral(place, { item, comments, links, names, note })})`;
    // Those of apiVersion, kind and dropped fields have no line of their own any more.
    const above = comments.takeRest(place);
    const constant = { name: names.constants.get(item) ?? "", initializer, above, below };
    constants.set(item, constant);
    if (!known) documents.set(document.source, { comments, first: constant, document });
  }
  // What remains is about a List itself.
  for (const { comments, first, document } of documents.values()) {
    first.above.unshift(...paragraph(comments.takeRest(document.outline().root)));
  }
  return constants;
}

/** A document of comments alone, such as a licence, goes with the next object of its file, or else with the last. */
export function addLoneComments(files: SourceFile[], constants: Map<ConvertedManifest, ObjectConstant>): void {
  const byFile = groupBy(constants, ([item]) => fileOf(item));
  for (const file of files) {
    const entries = byFile.get(file.name) ?? [];
    if (entries.length === 0) continue;
    const ending: string[] = [];
    for (const source of [...splitDocuments(readText(file))].reverse()) {
      const lines = paragraph(commentsAlone(source).map(lineComment));
      if (lines.length)
        (entries.find(([{ manifest }]) => manifest.document.source.line > source.line)?.[1].above ?? ending).unshift(
          ...lines,
        );
    }
    if (ending.length) entries.at(-1)?.[1].below.push("", ...ending);
  }
}

function paragraph(lines: string[]): string[] {
  return lines.length ? [...lines, ""] : [];
}
