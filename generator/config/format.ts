import { Ajv, type AnySchemaObject, type ErrorObject, type SchemaObject } from "ajv";
import { stringify } from "yaml";
import { pointerSteps } from "../../runtime/apply/json-patch.js";
import { getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { nearest } from "../../runtime/suggest.js";
import type { InputError } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { valueAt } from "../base/values.js";
import type { YamlFile } from "./yaml-file.js";

/** The version of crd-gen.yaml that this release writes, and the newest that it reads. */
export const FORMAT_VERSION = 1;

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a mapping of keys to values",
  boolean: "true or false",
};

const ajv = new Ajv({ allErrors: true, verbose: true, strict: false, validateSchema: false, meta: false });

/** The file's data, once its format version and its JSON Schema accept it. `advice` is the hint of last resort. */
export function checkFormat<T>(file: YamlFile, schema: SchemaObject, advice: string, newest = FORMAT_VERSION): T {
  // A newer format may have keys that this release would call typos.
  const version = Number(getOwn(file.data ?? {}, "version"));
  if (Number.isInteger(version) && version > newest) {
    const problem = `is ${version}, but crd-gen ${VERSION} reads formats up to ${newest}`;
    throw file.error(["version"], problem, "Upgrade crd-gen.");
  }
  const validate = ajv.compile<T>(schema);
  if (validate(file.data)) return file.data;
  const faults = validate.errors as [ErrorObject, ...ErrorObject[]];
  // A misspelt key also makes the right one missing, and it is the typo that needs telling.
  throw explain(file, faults.find(({ keyword }) => keyword === "additionalProperties") ?? faults[0], advice);
}

function explain(file: YamlFile, fault: ErrorObject, advice: string): InputError {
  const { keyword, params, data, parentSchema = {}, propertyName } = fault;
  const path = [...pathOf(fault.instancePath, file.data), ...(propertyName === undefined ? [] : [propertyName])];
  const properties = (parentSchema["properties"] ?? {}) as Record<string, SchemaObject>;
  switch (keyword) {
    case "additionalProperties": {
      const key = String(params["additionalProperty"]);
      return file.error([...path, key], "unknown key", suggest(key, Object.keys(properties), "The keys here are"));
    }
    case "required": {
      const key = String(params["missingProperty"]);
      const example = exampleOf(properties[key]);
      return file.error(
        path,
        `"${key}" is missing`,
        example ? `Add it, as in \`${key}: ${stringify(example).trimEnd()}\`.` : advice,
      );
    }
    case "enum": {
      const allowed = (params["allowedValues"] as unknown[]).map(String);
      if (allowed.includes(String(data))) return file.error(path, "must be a number", "Remove the quotes.");
      return file.error(path, `cannot be ${JSON.stringify(data)}`, suggest(String(data), allowed, "It takes"));
    }
    case "type": {
      const types = [params["type"] as string | string[]].flat();
      const expected = types.map((type) => TYPE_NAMES[type]).join(" or ");
      if (data === null) return file.error(path, `is empty, but must be ${expected}`, advice);
      let hint = advice;
      if (types.includes("string") && typeof data !== "object") hint = "Put it in quotes.";
      if (types.includes("string") && isObject(data)) hint = "If it holds { or `: `, put it in quotes.";
      if (types.includes("array")) hint = "Put it in square brackets, or start each item with `- `.";
      return file.error(path, `must be ${expected}`, hint);
    }
    case "pattern": {
      const example = exampleOf(parentSchema);
      return file.error(path, "is not in the right form", example ? `Write it like ${example}.` : advice);
    }
    default:
      // Only minItems and minLength remain.
      return file.error(path, "is empty", advice);
  }
}

export function suggest(word: string, known: string[], introduction: string): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean "${meant}"?` : `${introduction} ${known.join(", ") || "none"}.`;
}

function exampleOf(schema: AnySchemaObject | undefined): string | number | undefined {
  return ((schema?.["examples"] ?? schema?.["enum"] ?? []) as (string | number)[])[0];
}

function pathOf(pointer: string, root: unknown): Path {
  return pointerSteps(pointer).reduce<Path>(
    (path, key) => [...path, Array.isArray(valueAt(root, path)) ? Number(key) : key],
    [],
  );
}
