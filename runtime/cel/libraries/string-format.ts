import { work } from "../budget.js";
import { compare } from "../compare.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { backslashed, encodeUtf8, hexOf } from "../text.js";
import { fail, isA, read, typeOf, type List, type Mapping, type Slot, type Value } from "../values.js";
import { printBytes, printDouble, printDuration, printTimestamp } from "./printing.js";

const CLAUSE = /%(?:\.(\d*))?([^]?)/g;
const RADIXES: { [verb: string]: number } = { d: 10, b: 2, o: 8, x: 16, X: 16 };

function format(template: string, { items }: List): string {
  let next = 0;
  return template.replace(CLAUSE, (clause, precision: string | undefined, verb: string) => {
    if (clause === "%%") return "%";
    if (next >= items.length) fail(`index ${String(next)} out of range`);
    if (precision === "") fail("could not parse formatting clause: a precision needs digits");
    const text = formatClause(verb, read(items[next++] as Slot), Number(precision ?? 6));
    work(text.length / 2);
    return text;
  });
}

function formatClause(verb: string, value: Value, precision: number): string {
  if (verb === "s") return isA(value, "list") || isA(value, "map") ? formatMember(value) : formatScalar(value);
  if (verb === "f" || verb === "e") return formatDouble(verb, value, precision);
  const radix = RADIXES[verb] ?? fail(`could not parse formatting clause: unrecognized formatting clause "${verb}"`);
  const digits = formatInteger(value, radix) ?? unsupported(verb, value);
  return verb === "X" ? digits.toUpperCase() : digits;
}

function unsupported(verb: string, value: Value): never {
  return fail(`error during formatting: %${verb} cannot be used on ${typeOf(value)}`);
}

function formatInteger(value: Value, radix: number): string | undefined {
  if (typeof value === "bigint") return value.toString(radix);
  if (isA(value, "uint")) return value.value.toString(radix);
  if (radix === 2 && typeof value === "boolean") return value ? "1" : "0";
  const bytes = typeof value === "string" ? encodeUtf8(value) : isA(value, "bytes") ? value.value : undefined;
  return radix === 16 ? bytes?.replace(/[^]/g, hexOf) : undefined;
}

/** The digits of a magnitude times a power of ten, exactly rounded, with ties going to the even one. */
function scaledDigits(magnitude: number, power: number): string {
  work((power * power) / 100);
  let denominator = power < 0 ? BigInt(10) ** BigInt(-power) : BigInt(1);
  let whole = magnitude;
  for (; !Number.isInteger(whole); whole *= 2) denominator *= BigInt(2);
  const numerator = BigInt(whole) * (power > 0 ? BigInt(10) ** BigInt(power) : BigInt(1));
  const quotient = numerator / denominator;
  return String(
    quotient + (BigInt(2) * (numerator % denominator) + (quotient % BigInt(2)) > denominator ? BigInt(1) : BigInt(0)),
  );
}

function fixedPoint(magnitude: number, precision: number): string {
  const digits = scaledDigits(magnitude, precision).padStart(precision + 1, "0");
  return precision ? `${digits.slice(0, -precision)}.${digits.slice(-precision)}` : digits;
}

function formatDouble(verb: "f" | "e", value: Value, precision: number): string {
  const isSpecial = value === "NaN" || value === "Infinity" || value === "-Infinity";
  const number = typeof value === "number" || isSpecial ? Number(value) : unsupported(verb, value);
  const magnitude = Math.abs(number);
  const finite = (): string => (verb === "f" ? grouped(fixedPoint(magnitude, precision)) : scientific(magnitude));
  const text = Number.isNaN(number) ? "NaN" : (number < 0 ? "-" : "") + (magnitude === Infinity ? "∞" : finite());
  work(precision);
  // The server takes the precision of %e for a width.
  return verb === "e" ? text.padStart(precision) : text;
}

/** `1,234.50` */
function grouped(digits: string): string {
  return digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** `1.234500×10⁰³` */
function scientific(magnitude: number): string {
  const [mantissa, exponent = ""] = magnitude.toExponential(6).split("e");
  const raised = exponent
    .slice(1)
    .padStart(2, "0")
    .replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));
  return `${String(mantissa)}×10${exponent.startsWith("-") ? "⁻" : ""}${raised}`;
}

function formatScalar(value: Value): string {
  if (typeof value === "number") return printDouble(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value.type === "uint" || value.type === "type") return String(value.value);
  if (value.type === "bytes") return printBytes(value);
  if (value.type === "duration") return printDuration(value);
  return value.type === "timestamp" ? printTimestamp(value) : unsupported("s", value);
}

/** Inside a list or a map, values look more like CEL literals. */
function formatMember(value: Value): string {
  work(8);
  if (typeof value === "string") return goQuote(value);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return goQuote(printDouble(value));
    return (value < 0 || Object.is(value, -0) ? "-" : "") + fixedPoint(Math.abs(value), 6);
  }
  if (isA(value, "list")) return `[${value.items.map((item) => formatMember(read(item))).join(", ")}]`;
  if (isA(value, "map")) return formatMapping(value);
  if (isA(value, "bytes")) return `b${goQuote(printBytes(value))}`;
  if (isA(value, "duration") || isA(value, "timestamp")) return `${value.type}("${formatScalar(value)}")`;
  return formatScalar(value);
}

function formatMapping(map: Mapping): string {
  const entries = map
    .keys()
    .map((key): [string, string] => [formatMember(key), formatMember(read(map.find(key) ?? null))]);
  entries.sort(([left], [right]) => compare(left, right));
  return `{${entries.map((entry) => entry.join(":")).join(", ")}}`;
}

function goQuote(text: string): string {
  work(text.length / 2);
  const escaped = text.replace(/["\\]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [marker, width] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return backslashed(character) ?? `\\${marker}${code.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}

export const celStringFormat: CelPart = {
  celLibrary: { functions: { "string.format(list)": { run: format, cost: firstArgumentCost } } },
};
