import type { Part } from "../part.js";
import { quote, suggestion } from "../run.js";

const MOST_SHOWN = 12;

/** The values that only a field's description lists. */
export const listedValues: Part = {
  check: ({ listed, looselyListed }) =>
    listed &&
    ((value, run) => {
      if (run && typeof value === "string" && value && !listed.includes(value) && !isLater(value, listed)) {
        const advice = suggestion(value, listed, run);
        if (looselyListed && !advice) return true;
        const shown = listed.slice(0, MOST_SHOWN).map(quote).join(", ") + (listed.length > MOST_SHOWN ? ", …" : "");
        const problem = `should be a value that its description lists (${shown})`;
        run.report("warning", "UnlistedValue", problem + run.got(value) + advice);
      }
      return true;
    }),
};

/** Whether it is a later generation than any that is listed, as `gp3` is of `gp2`. Descriptions lag behind the cloud. */
function isLater(value: string, listed: string[]): boolean {
  const split = (text: string): string[] => /^(.*\D)([12]?\d)$/.exec(text) ?? [];
  const [, stem, number] = split(value);
  const earlier = listed.map(split).filter(([, other]) => stem && other === stem);
  return earlier.length > 0 && earlier.every(([, , other]) => Number(other) < Number(number));
}
