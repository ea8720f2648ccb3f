// Where text from a manifest becomes source code.

import { quote } from "../../emitters/kit/text.js";

/** What the compiler, Prettier and linters would take as an instruction at the start of a comment. */
const DIRECTIVE = /^[\s/]*(?:@|<reference|<amd-|prettier-ignore|eslint-|[#@]\s*sourceMappingURL)/i;

/** What follows a YAML `#`, as a line comment. One that would be an instruction keeps its `#`, and so stays text. */
export function lineComment(text: string): string {
  const line = text.replace(/[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069]/gu, " ").trimEnd();
  const spaced = /^(?:\s|$)/.test(line) ? line : ` ${line}`;
  return DIRECTIVE.test(line) ? `// #${spaced}` : `//${spaced}`;
}

/** A string literal. Text of several lines, such as a script, keeps its lines. */
export function stringLiteral(text: string): string {
  if (!text.trimEnd().includes("\n")) return quote(text);
  const lines = text.split("\n").map((line) =>
    quote(line)
      .slice(1, -1)
      .replace(/\\.|`|\$\{/g, (match) => (match === '\\"' ? '"' : match.startsWith("\\") ? match : `\\${match}`))
      // Editors trim the ends of lines.
      .replace(/ $/, "\\x20"),
  );
  return `\`${lines.join("\n")}\``;
}
