// JSON that keeps an int64 exact. An integer that a number would change is a bigint.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parseJson(text: string): unknown {
  if (!/[:,[]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  const mark = markFor(text);
  const marked = text.replace(TOKEN, (token) =>
    /^-?[1-9]\d{15,18}$/.test(token) && String(Number(token)) !== token ? `"${mark}${token}"` : token,
  );
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

export function printJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    const print = (mark: string): string =>
      JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? mark + String(item) : item));
    const mark = markFor(print(""));
    return print(mark).replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
  }
}

/** Writes the characters that a global pattern matches as `\u` escapes. They must be ones that only strings can hold. */
export function escapeJson(json: string, characters: RegExp): string {
  return json.replace(characters, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A word that the text does not hold. */
function markFor(text: string): string {
  const mark = `int64_${Math.random().toString(36).slice(2)}_`;
  return text.includes(mark) ? markFor(text) : mark;
}
