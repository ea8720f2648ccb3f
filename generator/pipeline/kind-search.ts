import { append } from "../base/lists.js";
import { InputError } from "../base/errors.js";
import { readWhole } from "../sources/text.js";
import type { SourceFile } from "../sources/types.js";

/** The value of a `kind` key outside a default, or the first character of the comment, alias, tag or block that hides it. */
const KIND = /kind(?<!^[ \t]*default:\s+kind)["']?[ \t]*:\s*["']?([A-Z][\w-]*(?![\w\\-])|[A-Z\\#*&!|>])/gm;
const ENVELOPE = /^(?:List|(?:Custom|Composite|Managed)ResourceDefinition(?:List)?)$/;

/** Which schema files may define which kinds, going by their text. Searching is many times faster than parsing. */
export class KindSearch {
  /** The files whose text does not tell what they define. */
  readonly unclear: SourceFile[] = [];
  private readonly filesByKind = new Map<string, SourceFile[]>();

  constructor(files: SourceFile[]) {
    for (const file of files) {
      if (file.template !== undefined) continue;
      const kinds = file.catalog ? [file.catalog.kind.toLowerCase()] : kindsIn(file);
      if (kinds.length === 0 || kinds.some((kind) => !/^\w\w/.test(kind))) this.unclear.push(file);
      for (const kind of kinds.filter((word) => /^\w/.test(word))) {
        append(this.filesByKind, kind, file);
      }
    }
  }

  filesOf(kind: string): SourceFile[] {
    // A catalog's files are named for their kinds, in lower case.
    return [...new Set([kind, kind.toLowerCase()])].flatMap((name) => this.filesByKind.get(name) ?? []);
  }
}

function kindsIn(file: SourceFile): string[] {
  try {
    const text = readWhole(file);
    const words = [...new Set(Array.from(text.matchAll(KIND), (match) => match[1] ?? ""))];
    const isOpenApi = text.includes("x-kubernetes-group-version-kind");
    // A substring keeps its whole text in memory, and a copy does not.
    return structuredClone(words.filter((word) => isOpenApi || !ENVELOPE.test(word)));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
