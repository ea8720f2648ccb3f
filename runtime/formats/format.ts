import type { SchemaNode } from "../schema.js";
import type { Check } from "../validate/part.js";
import type { Compiler } from "../validate/reader.js";

export interface Format {
  /** Completes "must be". */
  expected: string;
  /** What the server takes in a custom resource. */
  custom: (text: string) => boolean;
  /** What Go decodes in a built-in kind. Without it the format is not checked there. */
  builtin?: (text: string) => boolean;
  /** What JSON Schema and OpenAPI mean by the name, where the server means something else. */
  plain?: (text: string) => boolean;
}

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
