import { ecmaFlags } from "../../tables/ecma-pattern.js";

const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: "0-9A-Za-z",
    alpha: "A-Za-z",
    ascii: "\\x00-\\x7f",
    blank: "\\t ",
    digit: "0-9",
    lower: "a-z",
    space: "\\t-\\r ",
    upper: "A-Z",
    word: "\\w",
    xdigit: "0-9A-Fa-f",
  }),
);

const RE2_ESCAPES = new Map(Object.entries({ "\\A": "^", "\\z": "$" }));

/** An escape, a POSIX class, a named group, a repeat, or a bracket. */
const TOKEN = /\\x\{\w+\}|\\[pP]\{\w+\}|\\[pP]\w|\\.|\[:\w+:\]|\(\?P<|\{\d+(?:,\d*)?\}|[[\]{}]/gs;

/** A pattern as JavaScript reads it with the `u` flag, which Ajv and editors use. Nothing when it cannot be said so. */
export function portablePattern(source: string, isEcma: boolean): string | undefined {
  if (isEcma && ecmaFlags(source) === "u") return source;
  let classStart: number | undefined;
  const rewritten = source.replace(TOKEN, (token, at: number) => {
    const isInClass = classStart !== undefined;
    if (token.startsWith("\\")) return portableEscape(token, isInClass);
    if (token.startsWith("[:")) return (isInClass && POSIX_CLASSES.get(token.slice(2, -2))) || "\\!";
    if (token === "(?P<") return isInClass ? token : "(?<";
    if (token === "[" && !isInClass) classStart = at + (source[at + 1] === "^" ? 2 : 1);
    // To RE2 a bracket that comes first is a member of the class.
    else if (token === "]" && isInClass && (isEcma || at > (classStart ?? 0))) classStart = undefined;
    else if (token.length === 1) return `\\${token}`;
    return token;
  });
  // Beside a set such as `\w`, a hyphen can only stand for itself.
  const hyphenated = rewritten.replace(/\\.-?|\[/gs, (token) =>
    /^\\[wds]-$/i.test(token) ? `${token.slice(0, 2)}\\x2d` : token,
  );
  return [rewritten, hyphenated].find((candidate) => ecmaFlags(candidate) === "u");
}

function portableEscape(escape: string, isInClass: boolean): string {
  if (escape.startsWith("\\x{")) return `\\u${escape.slice(2)}`;
  if (/^\\[pP]\w$/.test(escape)) return `${escape.slice(0, 2)}{${escape.slice(2)}}`;
  const isNeedless = /^\\[ !"#%&',:;<=>@_`~]$/.test(escape) || (escape === "\\-" && !isInClass);
  return isNeedless ? escape.slice(1) : (RE2_ESCAPES.get(escape) ?? escape);
}
