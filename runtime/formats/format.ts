import type { SchemaNode } from "../schema.js";
import type { Check } from "../validate/part.js";
import type { Compiler } from "../validate/reader.js";

/** The check that all format parts share. */
export function formatCheck(node: SchemaNode, compiler: Compiler): Check | undefined {
  const { flavor } = compiler;
  const format = compiler.formatOf(node);
  const test = flavor === "plain" ? (format?.plain ?? format?.custom) : format?.[flavor];
  if (!format || !test) return undefined;
  const stage = flavor === "builtin" ? "decoding" : "schema";
  return (value, run) =>
    typeof value !== "string" ||
    test(value) ||
    run?.report(stage, "TypeInvalid", `must be ${format.expected}${run.got(value)}`);
}
