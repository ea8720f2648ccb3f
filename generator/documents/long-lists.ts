import { positionAt, type YamlSource } from "../../runtime/yaml/source.js";
import { jsonObjectEnd } from "../../runtime/yaml/split.js";

/** A List cut up by the look of its text. Whether it was cut in the right places shows when the pieces are read. */
export interface CutList {
  /** The document without its items. */
  envelope: YamlSource;
  /** Each is a JSON object, or a YAML list of one item. */
  items: Iterable<YamlSource>;
}

interface Cuts {
  /** Where each item starts and ends. */
  starts: number[];
  ends: number[];
}

/** Cuts up what `kubectl get` prints, so that its items need not be in memory together. */
export function cutList(source: YamlSource): CutList | undefined {
  const { text } = source;
  const { starts, ends } = /^\s*[[{]/.test(text) ? cutJson(text) : cutYaml(text);
  if (starts.length === 0) return undefined;
  return { envelope: { ...source, text: text.slice(0, starts[0]) + text.slice(ends.at(-1)) }, items: items() };

  function* items(): Generator<YamlSource, void> {
    let { line, column } = source;
    let passed = 0;
    for (const [index, start] of starts.entries()) {
      ({ line, column } = positionAt({ text: text.slice(passed, start), line, column }, start - passed));
      passed = start;
      yield { text: text.slice(start, ends[index]), line, column };
    }
  }
}

function cutYaml(text: string): Cuts {
  const head = /^items:[ \t]*\r?\n(?=( *)-\s)/m.exec(text);
  if (!head) return { starts: [], ends: [] };
  const dash = `${head[1]}-`;
  const starts: number[] = [];
  // The next dash at the level of the first, or the next key of the List itself.
  const boundary = new RegExp(String.raw`\n(?=${dash}\s|[^\s#])`, "g");
  boundary.lastIndex = head.index + head[0].length - 1;
  while (boundary.test(text)) {
    if (!text.startsWith(dash, boundary.lastIndex)) return { starts, ends: [...starts.slice(1), boundary.lastIndex] };
    starts.push(boundary.lastIndex);
  }
  return { starts, ends: [...starts.slice(1), text.length] };
}

function cutJson(text: string): Cuts {
  const cuts: Cuts = { starts: [], ends: [] };
  const head = /(?:^\s*|"items"\s*:\s*)\[\s*(?=\{)/.exec(text);
  const comma = /\s*,\s*(?=\{)/y;
  for (let start = head && head.index + head[0].length; start !== null;) {
    const end = jsonObjectEnd(text, start);
    if (end === undefined) break;
    cuts.starts.push(start);
    cuts.ends.push(end);
    comma.lastIndex = end;
    start = comma.test(text) ? comma.lastIndex : null;
  }
  return cuts;
}
