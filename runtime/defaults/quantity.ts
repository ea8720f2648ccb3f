import { amountOf, ONE } from "../builtin/quantity.js";

const SHAPE = /^[+-]?(?=\.?\d)0*(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const MILLI = BigInt(1e6);
const LARGEST_BINARY = BigInt("9223372036854775807000000000");

/**
 * A quantity as the server writes it: `0.5` is `500m`, and `1024Mi` is `1Gi`. With `isResource` it is first rounded up to
 * a thousandth, as requests and limits are. What is no quantity stays as it is.
 */
export function canonicalQuantity(value: unknown, isResource: boolean = false): unknown {
  const text =
    typeof value === "string" || typeof value === "number" || typeof value === "bigint" ? String(value).trim() : "";
  const [isQuantity, whole = "", fraction = "", binary, , power] = SHAPE.exec(text) ?? [];
  if (!isQuantity) return value;
  const exact = amountOf(text);
  const sign = exact < BigInt(0) ? "-" : "";
  const magnitude = sign ? -exact : exact;
  const amount = isResource ? ((magnitude + MILLI - BigInt(1)) / MILLI) * MILLI : magnitude;
  if (amount === BigInt(0)) return "0";
  if (binary) {
    const isKept = !fraction && whole.length + 3 * "KMGTPE".indexOf(binary) <= 11 && Number(whole) % 8 !== 0;
    return isKept ? text : sign + binaryForm(amount > LARGEST_BINARY ? LARGEST_BINARY : amount);
  }
  // The server keeps the text of a short number that passes a quick test of being canonical, as `1.500` does.
  const digits = whole + fraction;
  const looksCanonical = whole && digits.length <= 18 && !digits.endsWith("000");
  const isKept = looksCanonical && amount === magnitude && (Number(power ?? 0) - fraction.length) % 3 === 0;
  return isKept && String(amount).startsWith(digits) ? text : sign + decimalForm(amount, power !== undefined);
}

function binaryForm(billionths: bigint): string {
  if (billionths % ONE !== BigInt(0) || billionths < BigInt(1024) * ONE) return decimalForm(billionths, false);
  let [mantissa, steps] = [billionths / ONE, 0];
  for (; mantissa % BigInt(1024) === BigInt(0); steps++) mantissa /= BigInt(1024);
  return String(mantissa) + (steps ? `${"KMGTPE".charAt(steps - 1)}i` : "");
}

function decimalForm(billionths: bigint, hasExponent: boolean): string {
  let [mantissa, steps] = [billionths, 0];
  for (; mantissa % BigInt(1000) === BigInt(0); steps++) mantissa /= BigInt(1000);
  if (steps === 3) return String(mantissa);
  return String(mantissa) + (hasExponent ? `e${String(3 * steps - 9)}` : "num kMGTPE".charAt(steps));
}
