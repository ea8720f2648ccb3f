import { work } from "../budget.js";
import type { CelPart } from "../library.js";
import { nanosecondsOf, SECOND, secondsOf } from "../time.js";
import { fail, type Duration, type CelTimestamp } from "../values.js";

const DAY_MILLISECONDS = 86_400_000;
const STEPS_PER_ZONE_LOOKUP = 200;
/** JavaScript knows more names of three letters, such as PST, than the time zone database does. */
const SHORT_ZONES = ["UTC", "UCT", "GMT", "EST", "MST", "HST", "CET", "EET", "MET", "WET", "PRC", "ROC", "ROK"];

const zoneFormats = new Map<string, Intl.DateTimeFormat>();

/** JavaScript ignores the case of a zone's name, and the server does not. */
function zoneFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  if (!/^[A-Z][^/]*(\/[A-Z][^/]*)*$/.test(timeZone)) return undefined;
  if (timeZone.length === 3 && !SHORT_ZONES.includes(timeZone)) return undefined;
  work(50 * STEPS_PER_ZONE_LOOKUP);
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    const resolved = format.resolvedOptions().timeZone;
    if (resolved !== timeZone && resolved.toLowerCase() === timeZone.toLowerCase()) return undefined;
    zoneFormats.set(timeZone, format);
    return format;
  } catch {
    return undefined;
  }
}

/** Seconds east of UTC, for a zone's name or an offset such as `-08:00`. */
function offsetOf(zone: string, instant: Date): number {
  if (zone === "" || zone === "Local") return 0;
  const [, hours, minutes] = /^([+-]?\d{1,8}):([+-]?\d{1,8})$/.exec(zone) ?? [];
  if (hours) return 60 * (60 * Number(hours) + (zone.startsWith("-") ? -1 : 1) * Number(minutes));
  work(STEPS_PER_ZONE_LOOKUP);
  const format = zoneFormats.get(zone) ?? zoneFormat(zone) ?? fail(`unknown time zone ${zone}`);
  const [, sign, ...parts] = /GMT([+\u2212-])(\d+):(\d+):?(\d*)/.exec(format.format(instant)) ?? [];
  return (sign === "+" ? 1 : -1) * parts.reduce((total, part) => 60 * total + Number(part), 0);
}

/** A date whose UTC fields are what a clock in the zone shows. */
function clock(time: CelTimestamp, zone = ""): Date {
  const instant = Number(secondsOf(time)) * 1000 + Number(nanosecondsOf(time) / BigInt(1_000_000));
  return new Date(instant + 1000 * offsetOf(zone, new Date(instant)));
}

function year(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCFullYear());
}

function month(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCMonth());
}

function date(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCDate());
}

function dayOfMonth(time: CelTimestamp, zone?: string): bigint {
  return date(time, zone) - BigInt(1);
}

function dayOfWeek(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCDay());
}

function dayOfYear(time: CelTimestamp, zone?: string): bigint {
  const now = clock(time, zone);
  return BigInt((now.getTime() - new Date(now).setUTCMonth(0, 1)) / DAY_MILLISECONDS);
}

function hours(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCHours());
}

function minutes(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCMinutes());
}

function seconds(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCSeconds());
}

function milliseconds(time: CelTimestamp, zone?: string): bigint {
  return BigInt(clock(time, zone).getUTCMilliseconds());
}

/** The server counts through a double, which can round a long duration up. */
function wholeUnits({ value }: Duration, unit: bigint): bigint {
  return BigInt(Math.trunc(Number(value / unit) + Number(value % unit) / Number(unit)));
}

export const celCalendar: CelPart = {
  celLibrary: {
    functions: {
      "timestamp.getFullYear()": year,
      "timestamp.getFullYear(string)": year,
      "timestamp.getMonth()": month,
      "timestamp.getMonth(string)": month,
      "timestamp.getDate()": date,
      "timestamp.getDate(string)": date,
      "timestamp.getDayOfMonth()": dayOfMonth,
      "timestamp.getDayOfMonth(string)": dayOfMonth,
      "timestamp.getDayOfWeek()": dayOfWeek,
      "timestamp.getDayOfWeek(string)": dayOfWeek,
      "timestamp.getDayOfYear()": dayOfYear,
      "timestamp.getDayOfYear(string)": dayOfYear,
      "timestamp.getHours()": hours,
      "timestamp.getHours(string)": hours,
      "timestamp.getMinutes()": minutes,
      "timestamp.getMinutes(string)": minutes,
      "timestamp.getSeconds()": seconds,
      "timestamp.getSeconds(string)": seconds,
      "timestamp.getMilliseconds()": milliseconds,
      "timestamp.getMilliseconds(string)": milliseconds,

      "duration.getHours()": (span: Duration) => wholeUnits(span, BigInt(3600) * SECOND),
      "duration.getMinutes()": (span: Duration) => wholeUnits(span, BigInt(60) * SECOND),
      "duration.getSeconds()": (span: Duration) => wholeUnits(span, SECOND),
      "duration.getMilliseconds()": ({ value }: Duration) => value / BigInt(1_000_000),
    },
  },
};
