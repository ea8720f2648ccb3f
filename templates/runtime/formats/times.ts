import type { Part } from "../validate/part.js";
import { isDate, isTimestamp } from "./calendar.js";
import { formatCheck } from "./format.js";

const LENIENT_TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:[^\n]\d+)?(?:z|[+-]\d\d:\d\d)$/u;
const RFC_3339_TIME = /^t(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;

const GO_DURATION = /^[+-]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|[uµμ]s|ms|s|m|h))+)$/;
const COUNTED_WORD = /(?<!\d)(\d+)[\t\n\f\r ]*([A-Za-zµ]+)/g;
const UNIT = /^(?:(?:ns|us|µs|ms|s|m|h|hr|d|w|wk)$|nano|micro|milli|sec|min|hour|day|week)/;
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
      custom: isLenientDuration,
      // JSON Schema means ISO 8601, but documents written from Go use the same name for Go's syntax.
      plain: (text) => ISO_DURATION.test(text) || GO_DURATION.test(text),
    },
  },
};

function isLenientDateTime(text: string): boolean {
  const [date = "", time = ""] = text.toLowerCase().split("t");
  return isDate(date) && LENIENT_TIME.test(time);
}

/** Go's syntax, or any text in which a number is followed by a unit, as in "3 days". */
function isLenientDuration(text: string): boolean {
  if (GO_DURATION.test(text) && !/\d{19}/.test(text)) return true;
  const amounts = [...text.matchAll(COUNTED_WORD)];
  const fitsInt64 = ([, count]: RegExpMatchArray): boolean => /^0*\d{0,19}$/.test(count!) && BigInt(count!) < 2n ** 63n;
  return amounts.every(fitsInt64) && amounts.some(([, , unit]) => UNIT.test(unit!.toLowerCase()));
}
