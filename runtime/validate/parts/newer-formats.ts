// The formats that only recent servers hold a custom resource to.
import { isDnsLabel, isSubdomain } from "../metadata.js";
import type { Part } from "../part.js";

/** `format: float`, from Kubernetes 1.36. */
export const floatRange: Part = {
  check: ({ type, format }, { flavor, release }) =>
    format === "float" && type === "number" && flavor === "custom" && release >= 36
      ? (value, run) =>
          typeof value !== "number" ||
          Number.isFinite(Math.fround(value)) ||
          run?.reject("Invalid", "does not fit a float of 32 bits", value)
      : undefined,
};

/** `k8s-short-name` and `k8s-long-name`, from Kubernetes 1.35. */
export const nameFormats: Part = {
  check: ({ format }, { flavor, release }) => {
    const [, length] = /^k8s-?(short|long)-?name$/.exec(format ?? "") ?? [];
    if (!length || flavor !== "custom" || release < 35) return undefined;
    const [test, expected] = length === "short" ? [isDnsLabel, "label"] : [isSubdomain, "subdomain"];
    return (value, run) =>
      typeof value !== "string" ||
      test(value) ||
      run?.reject("TypeInvalid", `must be a lowercase DNS ${expected}`, value);
  },
};
