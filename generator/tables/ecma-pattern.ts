// JSON Schema's patterns are ECMA-262. Most can be said in RE2, which the runtime matches in linear time.
import type { AST } from "@eslint-community/regexpp";
import { matches } from "../../runtime/pattern.js";
import type { SchemaNode } from "../../runtime/schema.js";
import { backtrack } from "../../runtime/validate/parts/backtracking.js";
import { regexpp } from "../base/on-demand.js";
import { stepsOf } from "./backtracking.js";
import { compilePattern } from "./pattern.js";

const LAST_CODE_POINT = 0x10ffff;

/** Without the `u` flag these would stand for a letter or a bracket, where their author surely meant Go's or Perl's. */
const FOREIGN_SYNTAX = /(?<!\\)(?:\\\\)*\\[AzZpPQE]|\[\[:[a-z]+:\]/;

type Compiled = Pick<SchemaNode, "pattern" | "regExp">;

const compiled = new Map<string, Compiled>();
const sets = new Map<string, string>();

/** The flags that a pattern is read with. Nothing when it is not ECMA-262. */
export function ecmaFlags(source: string): "u" | "" | undefined {
  const { RegExpValidator } = regexpp();
  // Escapes such as `\-` and `\_` are common in schemas, and are allowed only without the flag.
  return (["u", ""] as const).find((flags) => {
    try {
      // The edition that every supported Node runs.
      new RegExpValidator({ ecmaVersion: 2024 }).validatePattern(source, 0, source.length, { unicode: flags === "u" });
      return flags === "u" || !FOREIGN_SYNTAX.test(source);
    } catch {
      return false;
    }
  });
}

/** The keyword of a table that checks a pattern which `ecmaFlags` accepts. */
export function compileEcmaPattern(source: string): Compiled {
  let result = compiled.get(source);
  if (!result) {
    const flags = ecmaFlags(source) ?? "u";
    const tree = new (regexpp().RegExpParser)().parsePattern(source, 0, source.length, { unicode: flags === "u" });
    try {
      result = { pattern: { ...compilePattern(inRe2(tree)), source } };
    } catch {
      // RE2 has no lookaround or backreferences, and repeats nothing more than 1,000 times.
      result = { regExp: { source, flags, steps: stepsOf(tree) } };
    }
    compiled.set(source, result);
  }
  return result;
}

export function matchesEcmaPattern(source: string, text: string): boolean {
  const { pattern, regExp } = compileEcmaPattern(source);
  return pattern ? matches(pattern, text) : regExp !== undefined && backtrack(regExp, text) === true;
}

function inRe2(node: AST.Node): string {
  switch (node.type) {
    case "Pattern":
    case "Group":
    case "CapturingGroup":
      return `(?:${node.alternatives.map(inRe2).join("|")})`;
    case "Alternative":
      return node.elements.map(inRe2).join("");
    case "Quantifier":
      return `(?:${inRe2(node.element)}){${node.min},${node.max === Infinity ? "" : node.max}}`;
    case "Character":
    case "CharacterSet":
      return `[${classMember(node)}]`;
    case "CharacterClass":
      if (node.elements.length === 0) return `[${node.negate ? "" : "^"}${range(0, LAST_CODE_POINT)}]`;
      return `[${node.negate ? "^" : ""}${node.elements.map(classMember).join("")}]`;
    default:
      if (node.type === "Assertion" && ["start", "end", "word"].includes(node.kind)) return node.raw;
      throw new Error(`RE2 has no ${node.raw}`);
  }
}

function classMember(node: AST.Node): string {
  if (node.type === "CharacterClassRange") return range(node.min.value, node.max.value);
  if (node.type === "Character" && (node.value < 0xd800 || node.value > 0xdfff)) return range(node.value, node.value);
  if (node.type !== "CharacterSet") throw new Error(`RE2 has no ${node.raw}`);
  if (node.kind === "digit" || node.kind === "word") return node.raw;
  if (node.kind === "any") return range(0, 9) + range(11, 12) + range(14, 0x2027) + range(0x202a, LAST_CODE_POINT);
  // RE2 knows fewer spaces, and other names for Unicode's properties.
  if (!sets.has(node.raw)) sets.set(node.raw, rangesOf(new RegExp(node.raw, "u"), node.kind === "space"));
  return sets.get(node.raw) ?? "";
}

/** Asks JavaScript which characters a set holds. No space lies beyond the first plane. */
function rangesOf(set: RegExp, isAboutSpace: boolean): string {
  const last = isAboutSpace ? 0x10000 : LAST_CODE_POINT;
  let text = "";
  let start: number | undefined;
  for (let point = 0; point <= last; point++) {
    if (set.test(String.fromCodePoint(point))) start ??= point;
    else if (start !== undefined) [text, start] = [text + range(start, point - 1), undefined];
  }
  return start === undefined ? text : text + range(start, LAST_CODE_POINT);
}

function range(first: number, last: number): string {
  return `\\x{${first.toString(16)}}-\\x{${last.toString(16)}}`;
}
