import { binaryTag, NOT_RESOLVED } from "js-yaml";

export type Scalar = string | number | bigint | boolean | null;

const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const NULL = /^(?:|~|null|Null|NULL)$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

/** What an unquoted scalar means to Kubernetes clients: YAML 1.1 with Go's numbers, and without dates or base 60. */
export function resolvePlain(text: string): Scalar {
  const first = text[0] ?? "~";
  if (first <= "9") return first >= "+" ? (resolveNumber(text) ?? text) : text;
  if (text.length > 5) return text;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  return NULL.test(text) ? null : text;
}

function resolveNumber(text: string): number | bigint | undefined {
  if (NOT_FINITE.test(text)) return /nan/i.test(text) ? NaN : text[0] === "-" ? -Infinity : Infinity;
  // After a leading dot, an underscore counts only between two digits.
  const bare = text.replace(text[0] === "." ? /(?<=\d)_(?=\d)/g : /_/g, "");
  const integer = resolveInteger(bare);
  if (integer !== undefined) return integer;
  return FLOAT.test(bare) && Number.isFinite(Number(bare)) ? Number(bare) : undefined;
}

function resolveInteger(text: string): number | bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const literal = digits.replace(/^0(?=\d)/, "0o");
  const magnitude = Number(literal);
  if (Number.isSafeInteger(magnitude)) return sign === "-" ? 0 - magnitude : magnitude;
  if (magnitude > 2 ** 64) return undefined;
  const exact = sign === "-" ? -BigInt(literal) : BigInt(literal);
  if (exact === BigInt.asIntN(64, exact)) return exact;
  return !sign && exact === BigInt.asUintN(64, exact) ? magnitude : undefined;
}

/** A scalar with a tag. It is undefined when the text does not fit the tag. An unknown tag gives a string. */
export function resolveTagged(text: string, tag: string): Scalar | undefined {
  const value = resolvePlain(text);
  const isNumber = typeof value === "number" || typeof value === "bigint";
  switch (tag.replace(/^!<tag:yaml\.org,2002:(.*)>$/, "!!$1")) {
    case "!!binary":
      return decodeBinary(text);
    case "!!null":
      return value === null ? value : undefined;
    case "!!bool":
      return typeof value === "boolean" ? value : undefined;
    case "!!int":
      return isNumber ? resolveInteger(text.replaceAll("_", "")) : undefined;
    case "!!float":
      return isNumber ? Number(value) : undefined;
    default:
      return text;
  }
}

const ESCAPED_CHARACTER = /%[cd].%[89ab].|%e.(?:%[89ab].){2}|%f.(?:%[89ab].){3}|%../g;

/** Base64 to text. Bytes that are not UTF-8 become U+FFFD, as they do on the way to the server. */
function decodeBinary(base64: string): string | undefined {
  const bytes: Iterable<number> | typeof NOT_RESOLVED = binaryTag.resolve(base64, true, binaryTag.tagName);
  if (bytes === NOT_RESOLVED) return undefined;
  const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
  return escaped.replace(ESCAPED_CHARACTER, (character) => {
    try {
      return decodeURIComponent(character);
    } catch {
      return "\uFFFD".repeat(character.length / 3);
    }
  });
}

/** The JSON key that a scalar becomes: `on` is "true", `010` is "8" and `1.10` is "1.1". */
export function keyText(value: Exclude<Scalar, null>, written: string): string {
  const isInteger = Number.isSafeInteger(value) && INTEGER.test(written.replaceAll("_", ""));
  if (typeof value !== "number" || isInteger) return String(value);
  const single = Math.fround(value);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? ".nan" : single < 0 ? "-.inf" : ".inf";
  // Go prints the fewest digits that identify the 32-bit float, with an exponent outside 1e-4 to 1e6.
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const needsExponent = shortest !== 0 && (Math.abs(shortest) < 1e-4 || Math.abs(shortest) >= 1e6);
  return needsExponent ? shortest.toExponential().replace(/e([-+])(\d)$/, "e$10$2") : String(shortest);
}
