import type { Snippet } from "./examples/snippets.js";

export interface StyledText {
  text: string;
  /** A class of the style sheet. */
  style?: string;
}

// These know only what our own snippets hold. Each group is named for its style.
const TOKENS = {
  yaml: /(?<key>(?<=^[ -]*)[^\s:-][^\n:]*(?=:( |$)))|(?<literal>(?<=[:-] )(-?[\d.]+|true|false|null)$)|(?<string>(?<=[:-] ).+)/gm,
  json: /(?<key>"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*")|(?<literal>-?[\d.]+|true|false|null)/g,
  http: /(?<keyword>^[A-Z]+(?= \/))|(?<key>^[\w-]+(?=: )|"(?:[^"\\]|\\.)*"(?=:))|(?<string>"(?:[^"\\]|\\.)*")/gm,
  ts: /(?<string>"(?:[^"\\]|\\.)*")|(?<key>[\w$]+(?=: ))|(?<method>(?<=\.)[\w$]+(?=\())|(?<keyword>\b(?:import|export|type|from|const)\b(?= ))|(?<literal>\b(?:\d+|true|false|null)\b)/g,
};

/** Splits a snippet for colouring. The tokens' texts add up to the snippet. */
export function highlight({ language, text }: Snippet): StyledText[] {
  const tokens: StyledText[] = [];
  let position = 0;
  for (const match of text.matchAll(TOKENS[language])) {
    const [style = ""] = Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined) ?? [];
    tokens.push({ text: text.slice(position, match.index) }, { text: match[0], style });
    position = match.index + match[0].length;
  }
  return [...tokens, { text: text.slice(position) }];
}
