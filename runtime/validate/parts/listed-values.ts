import type { Part } from "../part.js";
import { quote, suggestion } from "../run.js";

const MOST_SHOWN = 12;

/** The values that only a field's description lists. */
export const listedValues: Part = {
  check: ({ listed, looselyListed }) =>
    listed &&
    ((value, run) => {
      if (run && typeof value === "string" && value && !listed.includes(value)) {
        const advice = suggestion(value, listed, run);
        if (looselyListed && !advice) return true;
        const shown = listed.slice(0, MOST_SHOWN).map(quote).join(", ") + (listed.length > MOST_SHOWN ? ", …" : "");
        const problem = `should be a value that its description lists (${shown})`;
        run.report("warning", "UnlistedValue", problem + run.got(value) + advice);
      }
      return true;
    }),
};
