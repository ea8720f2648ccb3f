import type { Part } from "../part.js";

// Go reads a missing number as zero, so "Mi" and "." pass.
const QUANTITY = /^(?=.)[+-]?\d*(?:\.\d*)?(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;

/** The syntax of a built-in kind's quantities. */
export const quantities: Part = {
  check: ({ type }) =>
    type === "quantity"
      ? (value, run) =>
          typeof value !== "string" ||
          QUANTITY.test(value.trim()) ||
          run?.report("decoding", "Invalid", `must be a quantity such as 500m, 2 or 1Gi${run.got(value)}`)
      : undefined,
};
