import { positionAt, YamlError, type Limits, type YamlSource } from "./source.js";

export interface YamlFault {
  problem: string;
  hint: string;
}

/** Signs that a text is something other than YAML. They explain a failure better than the parser can. */
const IMPOSTORS: (YamlFault & { sign: RegExp })[] = [
  {
    sign: /^version https:\/\/git-lfs\./,
    problem: "this is a Git LFS pointer, not the file that it stands for",
    hint: "Run `git lfs pull` to fetch the file.",
  },
  {
    sign: /^\s*<(?:!doctype|!--|\?xml|[a-z][a-z\d]*[\s>])/i,
    problem: "this is an HTML or XML page, not YAML or JSON",
    hint: "A download may have saved an error or sign-in page. Fetch the raw file instead.",
  },
  {
    sign: /\0/,
    problem: "this is binary data, not text",
    hint: "Give a YAML or JSON file, saved as UTF-8, or as UTF-16 with a byte order mark.",
  },
  {
    sign: /^(?:<{7}|>{7})(?: |$)|^={7}$/m,
    problem: "this is the marker of an unresolved merge conflict",
    hint: "Resolve the conflict and remove its markers.",
  },
];

const TEMPLATE: YamlFault = {
  problem: "this looks like an unrendered Helm template",
  hint: "Render it first with `helm template`, or quote the value if its braces are meant as text.",
};
const HELM_ACTION = /\{\{[^}\n]{0,200}(?:\.Values|\.Release|\.Chart|include ")/;

/** Slips that explain a failure when they are on its line or the one before. */
const SLIPS: (YamlFault & { sign: RegExp })[] = [
  { sign: /(?<=^|[\s[])\{\{/, ...TEMPLATE },
  { sign: /^```/m, problem: "this is a Markdown code fence", hint: "Remove the lines that start with backticks." },
  {
    sign: /\u00A0(?<=(?:^ *|:).)/m,
    problem: "a no-break space (U+00A0) stands where YAML needs a plain one",
    hint: "Replace it. Text copied from a web page often has them.",
  },
  {
    sign: /\/[/*](?<=(?:^[ \t]*|, +)..)/m,
    problem: "neither JSON nor YAML has `//` or `/*` comments",
    hint: "Remove the comment.",
  },
];

const TABS: YamlFault = { problem: "a tab is used for indentation, which YAML forbids", hint: "Indent with spaces." };

export const UNCLOSED: YamlFault = {
  problem: "the quote or bracket that opens here is never closed",
  hint: "Close it. If the file was cut short (truncated), copy or download it again.",
};

export function tooDeep({ nesting }: Limits): YamlFault {
  return {
    problem: `nesting is deeper than the limit of ${String(nesting)} levels`,
    hint: "Flatten the document.",
  };
}

/** What a text that is not a YAML object is instead, when that can be told. */
export function impostorError(source: YamlSource): YamlError | undefined {
  for (const { sign, problem, hint } of IMPOSTORS) {
    const offset = source.text.search(sign);
    if (offset !== -1) return new YamlError(problem, hint, positionAt(source, offset));
  }
  return undefined;
}

/** The error for a fault at an offset, or for its likelier cause. */
export function syntaxError(source: YamlSource, offset: number, fault: YamlFault): YamlError {
  const { text } = source;
  const errorAt = (at: number, { problem, hint }: YamlFault): YamlError =>
    new YamlError(problem, hint, positionAt(source, at));
  const impostor = impostorError(source);
  if (impostor) return impostor;

  const startOfLineAt = (at: number): number => (at <= 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const lineStart = startOfLineAt(offset);
  const line = /.*/.exec(text.slice(lineStart))?.[0] ?? "";
  const nearStart = startOfLineAt(lineStart - 1);
  for (const slip of SLIPS) {
    const index = text.slice(nearStart, lineStart + line.length).search(slip.sign);
    if (index !== -1) return errorAt(nearStart + index, slip);
  }
  if (/^ *\t/.test(line) && !/^\s*[[{]/.test(text)) return errorAt(lineStart + line.indexOf("\t"), TABS);
  if (HELM_ACTION.test(text)) return errorAt(text.indexOf("{{"), TEMPLATE);
  return errorAt(offset, fault);
}

/** js-yaml's reason as a fault, without the piece of the input that some reasons end with. */
export function parserFault(reason: string): YamlFault {
  const cause = reason.replace(/(?<=such characters): .*|(?<=tag handle) ".*/s, "");
  const isAboutTag = /\btag\b|anchor|alias/.test(cause);
  return {
    problem: `invalid YAML or JSON: ${cause}`,
    hint: isAboutTag
      ? "Quote a value that starts with `!`, `&` or `*`."
      : "Check the indentation and punctuation here and on the line before. A value that holds `: ` needs quotes.",
  };
}
