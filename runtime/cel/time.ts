import { fail, int, type Duration, type CelTimestamp } from "./values.js";

export const SECOND = BigInt(1_000_000_000);
/** The starts of the years 1 and 10000, in nanoseconds. */
export const FIRST_INSTANT = BigInt("-62135596800000000000");
const END_INSTANT = BigInt("253402300800000000000");

export function duration(nanoseconds: bigint): Duration {
  return { type: "duration", value: int(nanoseconds) };
}

export function timestamp(nanoseconds: bigint, offset: number): CelTimestamp {
  if (nanoseconds < FIRST_INSTANT || nanoseconds >= END_INSTANT) fail("timestamp overflow");
  return { type: "timestamp", value: nanoseconds, offset };
}

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T(\d\d?)(:[0-5]\d:[0-5]\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

/** RFC 3339, with the few liberties that Go takes. The year may be 0. */
export function parseTimestamp(text: string): CelTimestamp | undefined {
  const [, date, hour = "", rest, fraction = "", sign, offsetHours = 0, offsetMinutes = 0] = RFC_3339.exec(text) ?? [];
  const local = `${String(date)}T${hour.padStart(2, "0")}${String(rest)}.000Z`;
  // Date rolls 30 February over into March, so the text must survive a round trip.
  if (!date || new Date(local).toJSON() !== local || +offsetHours > 24 || +offsetMinutes > 60) return undefined;
  const offset = (sign === "-" ? -60 : 60) * (+offsetHours * 60 + +offsetMinutes);
  const seconds = BigInt(Date.parse(local) / 1000 - offset);
  return { type: "timestamp", value: seconds * SECOND + BigInt(fraction.padEnd(9, "0").slice(0, 9)), offset };
}

const UNITS: { [unit: string]: number } = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 36e11 };
const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?(ns|[uµμ]s|ms|s|m|h)/gy;

/** A duration as Go writes it, such as `-1h30.5s`, in nanoseconds. */
export function parseDuration(text: string): bigint | undefined {
  const terms = text.replace(/^[+-]/, "");
  if (terms === "0") return BigInt(0);
  let total = BigInt(0);
  let consumed = 0;
  for (const [term, whole = "", fraction = "", unit = ""] of terms.matchAll(TERM)) {
    const size = UNITS[unit] ?? 0;
    const digits = fraction.slice(0, 18);
    if (Number(whole) > 2 ** 63) return undefined;
    total += BigInt(whole) * BigInt(size) + BigInt(Math.trunc(Number(digits) * (size / 10 ** digits.length)));
    consumed += term.length;
  }
  if (text.startsWith("-")) total = -total;
  return consumed && consumed === terms.length && BigInt.asIntN(64, total) === total ? total : undefined;
}

const SPELLED_UNITS: [RegExp, number][] = [
  [/^(ns$|nano)/, 1],
  [/^([uµ]s$|micro)/, 1e3],
  [/^(ms$|milli)/, 1e6],
  [/^(s$|sec)/, 1e9],
  [/^(m$|min)/, 6e10],
  [/^(hr?$|hour)/, 36e11],
  [/^(d$|day)/, 864e11],
  [/^(wk?$|week)/, 6048e11],
];

/** The looser reading of `format: duration`, which adds up whatever looks like `3 days` and skips the rest. */
export function parseSpelledDuration(text: string): bigint | undefined {
  let total: bigint | undefined;
  for (const [, count = "", word] of text.matchAll(/(\d+)[\t\n\f\r ]*([A-Za-zµ]*)/g)) {
    if (!word) continue;
    if (Number(count) >= 2 ** 63) return undefined;
    const size = SPELLED_UNITS.find(([spelling]) => spelling.test(word.toLowerCase()))?.[1];
    if (size) total = BigInt.asIntN(64, (total ?? BigInt(0)) + BigInt(count) * BigInt(size));
  }
  return total;
}

/** The nanoseconds since the last whole second, which are never negative. */
export function nanosecondsOf({ value }: CelTimestamp): bigint {
  return ((value % SECOND) + SECOND) % SECOND;
}

export function secondsOf(time: CelTimestamp): bigint {
  return (time.value - nanosecondsOf(time)) / SECOND;
}
