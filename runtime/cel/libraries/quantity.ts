import { work } from "../budget.js";
import { order } from "../compare.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { fail, type Opaque } from "../values.js";

/** The number `digits` × 10^`exponent`. */
interface Quantity extends Opaque {
  digits: bigint;
  exponent: number;
  /** The server holds it in 64 bits. Only then can it pass for an integer. */
  isCompact: boolean;
}

const SHAPE = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const SMALLEST_EXPONENT = -9;
const LARGEST_INT = BigInt(2) ** BigInt(63) - BigInt(1);

function fitsInt(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

function powerOfTen(exponent: number): bigint {
  work((exponent * exponent) / 1000);
  return BigInt(10) ** BigInt(exponent);
}

function quantity(digits: bigint, exponent: number, isCompact: boolean): Quantity {
  const text = String(digits);
  let length = text.length;
  work(length);
  while (text[length - 1] === "0") length--;
  const value = digits ? `${text.slice(0, length)}e${String(exponent + text.length - length)}` : "0";
  return { type: "Quantity", value, digits, exponent, isCompact };
}

function parse(text: string): Quantity | undefined {
  const [isValid, sign, whole = "", fraction = "", binary, decimal, power = "0"] = SHAPE.exec(text) ?? [];
  if (!isValid || Math.abs(Number(power)) >= 2 ** 63) return undefined;
  work((text.length * text.length) / 1000);
  const bits = binary ? 10 * ("KMGTPE".indexOf(binary) + 1) : 0;
  const scale = decimal ? 3 * ("num kMGTPE".indexOf(decimal) - 3) : Number(BigInt.asIntN(32, BigInt(power)));
  const exponent = scale - fraction.length;
  const magnitude = BigInt(whole + fraction) << BigInt(bits);
  const signed = (digits: bigint): bigint => (sign === "-" ? -digits : digits);

  const length = (whole.replace(/^0+/, "") || "0").length + fraction.length;
  const isShort = binary ? !fraction && length + 0.3 * bits <= 14 : length <= 18;
  if (isShort && exponent >= SMALLEST_EXPONENT) return quantity(signed(magnitude), exponent, true);
  if (!whole && !fraction) return undefined;
  if (!magnitude) return quantity(BigInt(0), exponent, false);

  // Long numbers are kept in billionths, rounded away from zero. Binary ones stop at the largest int.
  const shift = powerOfTen(Math.abs(exponent - SMALLEST_EXPONENT));
  const billionths = exponent < SMALLEST_EXPONENT ? (magnitude + shift - BigInt(1)) / shift : magnitude * shift;
  if (binary && billionths > LARGEST_INT * BigInt(1_000_000_000)) return quantity(signed(LARGEST_INT), 0, false);
  return quantity(signed(billionths), SMALLEST_EXPONENT, false);
}

function digitsAt({ digits, exponent }: Quantity, target: number): bigint {
  return digits && digits * powerOfTen(exponent - target);
}

function compareTo(left: Quantity, right: Quantity): bigint {
  const exponent = Math.min(left.exponent, right.exponent);
  return BigInt(order(digitsAt(left, exponent), digitsAt(right, exponent)));
}

function add(left: Quantity, operand: Quantity | bigint, sign = BigInt(1)): Quantity {
  const right = typeof operand === "bigint" ? quantity(operand, 0, true) : operand;
  const exponent = Math.min(left.exponent, right.exponent);
  const first = digitsAt(left, exponent);
  if (left.isCompact && right.isCompact) {
    // In 64 bits, the smallest int is its own negation.
    const term = quantity(BigInt.asIntN(64, sign * right.digits), right.exponent, true);
    if (!term.digits || !left.digits) return term.digits ? term : left;
    const second = digitsAt(term, exponent);
    if ([first, second, first + second].every(fitsInt)) return quantity(first + second, exponent, true);
  }
  return quantity(first + sign * digitsAt(right, exponent), exponent, false);
}

function subtract(left: Quantity, operand: Quantity | bigint): Quantity {
  return add(left, operand, BigInt(-1));
}

/** Goes by how the number was written: neither `1000m` nor `1.0` is an integer. */
function toInteger(value: Quantity): bigint | undefined {
  if (!value.isCompact || value.exponent < 0 || (value.digits && value.exponent > 18)) return undefined;
  const integer = digitsAt(value, 0);
  return fitsInt(integer) ? integer : undefined;
}

function toDouble({ digits, exponent }: Quantity): number {
  const [coarse, fine] = [
    Number(`1e${String(exponent - (exponent % 32))}`),
    Number(`1e${String(Math.abs(exponent % 32))}`),
  ];
  return Number(digits) * (exponent < 0 ? coarse / fine : coarse * fine);
}

export const celQuantity: CelPart = {
  celLibrary: {
    functions: {
      "quantity(string)": {
        run: (text: string) => parse(text) ?? fail("not a quantity, such as 500m or 1.5Gi"),
        cost: firstArgumentCost,
      },
      "isQuantity(string)": { run: (text: string) => parse(text) !== undefined, cost: firstArgumentCost },
      "sign(Quantity)": ({ digits }: Quantity) => BigInt(order(digits, BigInt(0))),
      "Quantity.isInteger()": (value: Quantity) => toInteger(value) !== undefined,
      "Quantity.asInteger()": (value: Quantity) => toInteger(value) ?? fail("cannot convert value to integer"),
      "Quantity.asApproximateFloat()": toDouble,
      "Quantity.add(Quantity)": add,
      "Quantity.add(int)": add,
      "Quantity.sub(Quantity)": subtract,
      "Quantity.sub(int)": subtract,
      "Quantity.compareTo(Quantity)": compareTo,
      "Quantity.isLessThan(Quantity)": (left: Quantity, right: Quantity) => compareTo(left, right) < 0,
      "Quantity.isGreaterThan(Quantity)": (left: Quantity, right: Quantity) => compareTo(left, right) > 0,
    },
  },
};
