import { parseDuration, parseSpelledDuration } from "../cel/time.js";
import type { Part } from "../validate/part.js";
import { isDate, isTimestamp } from "./calendar.js";
import { formatCheck } from "./format.js";

const LENIENT_TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:[^\n]\d+)?(?:z|[+-]\d\d:\d\d)$/u;
const RFC_3339_TIME = /^t(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;

const ISO_DURATION = /^P(?!$)(?:\d+Y)?(?:\d+M)?(?:\d+W)?(?:\d+D)?(?:T(?!$)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?$/;

export const dateFormats: Part = {
  check: formatCheck,
  formats: {
    date: { expected: "a date such as 2024-05-01", custom: isDate },
    datetime: {
      expected: "a time such as 2024-05-01T10:00:00Z",
      custom: isLenientDateTime,
      builtin: isTimestamp,
      plain: (text) => isDate(text.slice(0, 10)) && RFC_3339_TIME.test(text.slice(10)),
    },
  },
};

export const durationFormat: Part = {
  check: formatCheck,
  formats: {
    duration: {
      expected: "a duration such as 1h30m",
      custom: (text) => (parseDuration(text) ?? parseSpelledDuration(text)) !== undefined,
      // JSON Schema means ISO 8601, but documents written from Go use the same name for Go's syntax.
      plain: (text) => ISO_DURATION.test(text) || parseDuration(text) !== undefined,
    },
  },
};

function isLenientDateTime(text: string): boolean {
  const [date = "", time = ""] = text.toLowerCase().split("t");
  return isDate(date) && LENIENT_TIME.test(time);
}
