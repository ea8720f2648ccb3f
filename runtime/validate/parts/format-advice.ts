import type { Part } from "../part.js";

/** Since JSON Schema 2019-09 a `format` only describes a string, so a mismatch is a warning. */
export const formatAdvice: Part = {
  check({ advisedFormat }, compiler) {
    const format = advisedFormat && compiler.formatOf({ format: advisedFormat });
    if (!format) return undefined;
    const test = format.plain ?? format.custom;
    return (value, run) => {
      if (run && typeof value === "string" && !test(value))
        run.report("warning", "Invalid", `should be ${format.expected}${run.got(value)}`);
      return true;
    };
  },
};
