import type { Field } from "./field.js";

const SHAPE = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
/** Far beyond any real amount, and it keeps `1e999999999` cheap. */
const LONGEST = 100;

export const ONE: bigint = BigInt(1_000_000_000);

/** A quantity in billionths, rounded away from zero as the server rounds it. What is no quantity is zero. */
export function amountOf(value: unknown): bigint {
  const [, sign, whole = "", fraction = "", binary, decimal, power = "0"] = SHAPE.exec(String(value).trim()) ?? [];
  const places = fraction.slice(0, LONGEST);
  const digits = BigInt(whole.slice(-LONGEST) + places) << BigInt(binary ? 10 * ("KMGTPE".indexOf(binary) + 1) : 0);
  const scale = decimal
    ? 3 * ("num kMGTPE".indexOf(decimal) - 3)
    : Math.max(-LONGEST, Math.min(LONGEST, Number(power)));
  const exponent = scale + 9 - places.length;
  const factor = BigInt(10) ** BigInt(Math.abs(exponent));
  const magnitude = exponent < 0 ? (digits + factor - BigInt(1)) / factor : digits * factor;
  return sign === "-" ? -magnitude : magnitude;
}

/** An entry of a list of resources, which the server rounds up to a thousandth. */
export function resourceAmount({ value }: Field): bigint {
  if (value === undefined) return BigInt(0);
  const amount = amountOf(value);
  const milli = ONE / BigInt(1000);
  return ((amount + (amount < BigInt(0) ? BigInt(1) - milli : milli - BigInt(1))) / milli) * milli;
}

export function nonNegativeAmount(field: Field): void {
  if ((field.number < 0 || field.text.includes("-")) && amountOf(field.value) < BigInt(0))
    field.reject("must not be negative");
}

export function positiveAmount(field: Field): void {
  if (field.isSet && amountOf(field.value) <= BigInt(0)) field.reject("must be more than zero");
}
