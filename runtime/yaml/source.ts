export interface Position {
  line: number;
  column: number;
}

/** The text of one document, and where it starts in its file. Lines and columns count from 1. */
export interface YamlSource extends Position {
  text: string;
}

export interface Limits {
  /** Levels of nesting. */
  nesting: number;
  /** Nodes that aliases and merge keys may add to one document. */
  aliasNodes: number;
}

/** Text that cannot be read. Its message never quotes the text, which may be a Secret's. */
export class YamlError extends Error {
  override readonly name: string = "YamlError";
  readonly problem: string;
  readonly hint: string;
  readonly line: number;
  readonly column: number;

  constructor(problem: string, hint: string, { line, column }: Position) {
    super(`line ${String(line)}, column ${String(column)}: ${problem}. ${hint}`);
    this.problem = problem;
    this.hint = hint;
    this.line = line;
    this.column = column;
  }
}

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(lineBreak.lastIndex);
  return starts;
}

/** Where an offset into a document's text lies in its file. Pass `starts` when asking many times. */
export function positionAt(source: YamlSource, offset: number, starts: number[] = lineStarts(source.text)): Position {
  const index = lastAtOrBefore(starts, offset);
  return { line: source.line + index, column: offset - (starts[index] ?? 0) + (index === 0 ? source.column : 1) };
}

/** The index of the last of some ascending numbers that does not exceed `limit`, or -1. */
export function lastAtOrBefore(ascending: number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
