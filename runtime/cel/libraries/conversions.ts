import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { encodeUtf8 } from "../text.js";
import { secondsOf } from "../time.js";
import { cannotConvert, fail, int, typeOf, uint } from "../values.js";
import type { Bytes, Duration, Uint, Value } from "../values.js";
import { printBytes, printDouble, printDuration, printTimestamp } from "./printing.js";

const TYPE_NAMES: { [type: string]: string } = {
  timestamp: "google.protobuf.Timestamp",
  duration: "google.protobuf.Duration",
  optional: "optional_type",
  IP: "net.IP",
  CIDR: "net.CIDR",
  URL: "kubernetes.URL",
  Quantity: "kubernetes.Quantity",
  Semver: "kubernetes.Semver",
  Format: "kubernetes.NamedFormat",
};

function typeName(value: Value): string {
  return TYPE_NAMES[typeOf(value)] ?? typeOf(value);
}

function same(value: Value): Value {
  return value;
}

function parseInteger(text: string, type: "int" | "uint"): bigint {
  const value = /^[+-]?\d+$/.test(text) && Math.abs(Number(text)) <= 2 ** 64 ? BigInt(text) : cannotConvert(type);
  const fits =
    type === "int" ? BigInt.asIntN(64, value) === value : /^\d/.test(text) && value < BigInt(2) ** BigInt(64);
  return fits ? value : cannotConvert(type);
}

const DECIMAL = /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const HEXADECIMAL = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

/** Go's syntax: decimal, hexadecimal with a binary exponent, infinity or NaN. `_` may separate digits. */
function parseDouble(text: string): number {
  if (/^nan$/i.test(text)) return NaN;
  const sign = text.startsWith("-") ? -1 : 1;
  const digits = text.replace(/^[+-]/, "");
  if (/^inf(inity)?$/i.test(digits)) return sign * Infinity;
  const [isHexadecimal, whole = "", fraction = "", exponent] =
    HEXADECIMAL.exec(digits.replace(/(?<=[\da-fx])_(?=[\da-f])/gi, "")) ?? [];
  const magnitude = isHexadecimal
    ? parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length)
    : Number(DECIMAL.exec(digits.replace(/(?<=\d)_(?=\d)/g, ""))?.[0]);
  return Number.isFinite(magnitude) ? sign * magnitude : cannotConvert("double");
}

function parseBool(text: string): boolean {
  if (["1", "t", "T", "true", "True", "TRUE"].includes(text)) return true;
  return ["0", "f", "F", "false", "False", "FALSE"].includes(text) ? false : cannotConvert("bool");
}

function truncate(value: number, isInRange: boolean, overflow: string): bigint {
  return isInRange ? BigInt(Math.trunc(value)) : fail(overflow);
}

export const celConversions: CelPart = {
  celLibrary: {
    functions: {
      "dyn(any)": same,
      "type(any)": (value: Value) => ({ type: "type", value: typeName(value) }),

      "bool(bool)": same,
      "bool(string)": parseBool,

      "int(int)": same,
      "int(uint)": ({ value }: Uint) => int(value),
      "int(double)": (value: number) => truncate(value, Math.abs(value) < 2 ** 63, "integer overflow"),
      "int(string)": (text: string) => parseInteger(text, "int"),
      "int(duration)": ({ value }: Duration) => value,
      "int(timestamp)": secondsOf,

      "uint(uint)": same,
      "uint(int)": uint,
      "uint(double)": (value: number) =>
        uint(truncate(value, value >= 0 && value < 2 ** 64, "unsigned integer overflow")),
      "uint(string)": (text: string) => uint(parseInteger(text, "uint")),

      "double(double)": same,
      "double(int)": Number,
      "double(uint)": ({ value }: Uint) => Number(value),
      "double(string)": parseDouble,

      "string(string)": same,
      "string(bool)": String,
      "string(int)": String,
      "string(uint)": ({ value }: Uint) => String(value),
      "string(double)": printDouble,
      "string(bytes)": { run: printBytes, cost: firstArgumentCost },
      "string(duration)": printDuration,
      "string(timestamp)": printTimestamp,

      "bytes(bytes)": same,
      "bytes(string)": {
        run: (text: string): Bytes => ({ type: "bytes", value: encodeUtf8(text) }),
        cost: firstArgumentCost,
      },
    },
  },
};
