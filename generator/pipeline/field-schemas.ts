import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pascalCase } from "../../runtime/builder-names.js";
import { InputError } from "../base/errors.js";
import type { FieldDescription, FieldSchema } from "../model/facts.js";
import { readJsonSchema } from "../parser/json-schema/schema-file.js";
import type { SourceFile } from "../sources/types.js";
import { withLocalLinks } from "./links.js";

/** Reads the schemas of `fields`. That of a HelmRelease's `spec.values` is named `HelmReleaseSpecValues`. */
export function readFieldSchemas(fields: FieldSchema[]): FieldDescription[] {
  const seen = new Map<string, string>();
  return fields.flatMap(({ kind, field, schema }) => {
    // Several outputs may repeat an entry, and `validate` reads them all.
    const [key, text] = [`${field} of ${kind}`, JSON.stringify(schema)];
    if (seen.get(key) === text) return [];
    if (seen.has(key))
      throw new InputError(`fields: ${key} is given two different schemas`, { hint: "Keep one of them." });
    seen.set(key, text);
    const name = [kind.slice(kind.lastIndexOf("/") + 1), ...field.split(".")].map(pascalCase).join("");
    return {
      kind,
      field,
      schema: readJsonSchema(typeof schema === "string" ? withLocalLinks(fileAt(schema)) : { value: schema }, name),
    };
  });
}

function fileAt(name: string): SourceFile {
  const path = resolve(name);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile())
    return { name, content: { path }, size: stats.size, explicit: true, source: { name: basename(path) } };
  throw new InputError("fields: no such file", {
    file: name,
    hint: "Give a JSON Schema, or the path of a file that holds one.",
  });
}
