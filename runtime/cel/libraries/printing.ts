// How the server writes values as text.
import { nanosecondsOf, SECOND, secondsOf } from "../time.js";
import { decodeUtf8 } from "../text.js";
import { fail, type Bytes, type Duration, type CelTimestamp } from "../values.js";

/** The shortest text that reads back as the number, with an exponent from a million up. */
export function printDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const isModerate = Math.abs(value) >= 1e-4 && Math.abs(value) < 1e6;
  return isModerate ? String(value) : value.toExponential().replace(/(e[+-])(\d)$/, "$10$2");
}

/** Seconds, through a double: `90.5s`. */
export function printDuration({ value }: Duration): string {
  const seconds = Number(value / SECOND) + Number(value % SECOND) / 1e9;
  const isTiny = seconds !== 0 && Math.abs(seconds) < 1e-6;
  return `${String(isTiny ? seconds.toFixed(9).replace(/0+$/, "") : seconds)}s`;
}

export function printTimestamp(time: CelTimestamp): string {
  const iso = (seconds: number): string => new Date(seconds * 1000).toISOString();
  const local = iso(Number(secondsOf(time)) + time.offset).replace(/^\+0|\.000Z$/g, "");
  const fraction = `.${String(nanosecondsOf(time)).padStart(9, "0")}`.replace(/\.?0*$/, "");
  const minutes = Math.abs(time.offset) / 60;
  const zone = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
  return local + fraction + (time.offset ? (time.offset < 0 ? "-" : "+") + zone : "Z");
}

export function printBytes({ value }: Bytes): string {
  return decodeUtf8(value) ?? fail("invalid UTF-8 in bytes, cannot convert to string");
}
