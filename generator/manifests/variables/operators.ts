import { isUtf8 } from "node:buffer";

/** What Flux makes of a value with an operator. Nothing for one that is not worked out here. */
export function applyOperator(operator: string, value: string, operands: string[]): string | undefined {
  const [first = "", second] = operands;
  switch (operator) {
    case "length":
      return String(Buffer.byteLength(value));
    case "^^":
      return value.toUpperCase();
    case ",,":
      return value.toLowerCase();
    case "^":
      return value.replace(/^./su, (letter) => letter.toUpperCase());
    case ",":
      return value.replace(/^./su, (letter) => letter.toLowerCase());
    case ":":
      return substring(value, operands);
    case "/":
      return value.replace(first, () => second ?? "");
    case "//":
      return first === "" ? undefined : value.replaceAll(first, () => second ?? "");
    // Without a replacement, these two leave the value alone.
    case "/#":
      return second !== undefined && value.startsWith(first) ? second + value.slice(first.length) : value;
    case "/%":
      return second !== undefined && value.endsWith(first)
        ? value.slice(0, value.length - first.length) + second
        : value;
    case "#":
    case "##":
    case "%":
    case "%%":
      return trimmed(value, first, operator);
    default:
      // `:?` and `:+` give a default too.
      return value || operands.join("");
  }
}

/** It counts bytes. Releases of Flux differ on a negative length. */
function substring(value: string, operands: string[]): string | undefined {
  if (!operands.every((operand) => /^[-+]?\d+$/.test(operand))) return value;
  const [start = 0, length = Infinity] = operands.map(Number);
  const bytes = Buffer.from(value).subarray(start).subarray(0, length);
  // Half a character makes Flux's YAML unreadable. A NUL stands for it.
  return length < 0 ? undefined : isUtf8(bytes) ? bytes.toString() : "\0";
}

/** Takes the shortest or, with a doubled operator, the longest match of a glob off the start or the end. */
function trimmed(value: string, glob: string, operator: string): string | undefined {
  if (/[[\\]/.test(glob)) return undefined;
  const characters = Array.from(value);
  const isSuffix = operator.startsWith("%");
  const [text, pattern] = [characters, Array.from(glob)].map((list) => (isSuffix ? list.toReversed() : list)) as [
    string[],
    string[],
  ];
  // The lengths of the starts of the text that the pattern so far matches.
  let lengths = [0];
  for (const wanted of pattern) {
    const shortest = lengths[0] ?? text.length + 1;
    lengths =
      wanted === "*"
        ? Array.from({ length: text.length + 1 - shortest }, (_, index) => shortest + index)
        : lengths.filter((at) => at < text.length && (wanted === "?" || text[at] === wanted)).map((at) => at + 1);
  }
  const cut = lengths.filter((length) => length > 0).at(operator.length === 1 ? 0 : -1) ?? 0;
  return (isSuffix ? characters.slice(0, characters.length - cut) : characters.slice(cut)).join("");
}
