/** Users' text on one line, with nothing that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Surrogate}\p{Zl}\p{Zp}\uFFFE\uFFFF]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A message of any number of lines, none of which a terminal or a CI runner would take for a command. */
export function printableLines(text: string): string {
  return text
    .split("\n")
    .map((line) =>
      printable(line)
        .replace(/^(\s*)::/, "$1\\u003a:")
        .replace(/##(?=(vso)?\[)/g, "#\\u0023"),
    )
    .join("\n");
}
