// A CronJob's schedule and time zone.
import type { Field } from "./field.js";

type Column = [name: string, least: number, most: number, words?: string];

const COLUMNS: Column[] = [
  ["minute", 0, 59],
  ["hour", 0, 23],
  ["day of the month", 1, 31],
  ["month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"],
  ["day of the week", 0, 6, "sun mon tue wed thu fri sat"],
];
const NICKNAME =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+))$/;

function fits(term: string, [, least, most, words]: Column): boolean {
  const valueOf = (word: string): number => {
    const index = words?.split(" ").indexOf(word.toLowerCase()) ?? -1;
    return index >= 0 ? least + index : /^\+?\d+$/.test(word) ? Number(word) : NaN;
  };
  const [span = "", step = "1", ...moreSteps] = term.split("/");
  const [from = "", to = from, ...moreEnds] = span.split("-");
  if (moreSteps.length > 0 || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  return (
    from === "*" ||
    from === "?" ||
    (moreEnds.length === 0 && valueOf(from) >= least && valueOf(from) <= valueOf(to) && valueOf(to) <= most)
  );
}

export function schedule(field: Field): void {
  const text = field.text.replace(/^(CRON_)?TZ=\S* /, "");
  if (!text || NICKNAME.test(text)) return;
  const columns = text.trim().split(/\s+/);
  if (columns.length !== COLUMNS.length) {
    field.reject("must have five parts (minute, hour, day of the month, month, day of the week), or be such as @daily");
    return;
  }
  const faulty = COLUMNS.find((column, index) =>
    columns[index]?.split(",").some((term) => term && !fits(term, column)),
  );
  if (faulty)
    field.reject(
      `must have its ${faulty[0]} from ${String(faulty[1])} to ${String(faulty[2])}, or a range, list or step of them`,
    );
}

export function timeZone(field: Field): void {
  if (field.isSet && !isTimeZone(field.text)) field.reject("must be a time zone such as Europe/Paris or Etc/UTC");
}

function isTimeZone(name: string): boolean {
  // JavaScript knows abbreviations such as PST, which the time zone database lacks.
  if (/^[A-Z]{3}$/.test(name)) return /^(CET|EET|EST|GMT|HST|MET|MST|PRC|ROC|ROK|UCT|UTC|WET)$/.test(name);
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
    // JavaScript also takes offsets, and ignores case.
    return /^[A-Z][^/]*(\/[A-Z][^/]*)*$/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}
