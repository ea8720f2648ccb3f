// A built-in object as the API server holds it. No validator imports this folder.
import { Field } from "../builtin/field.js";
import { getOwn, toPlain, type PlainObject } from "../objects.js";
import { NEWEST_RELEASE } from "../release.js";
import { Run } from "../validate/run.js";
import type { Defaulters } from "./defaulter.js";
import { encoded, visitStructs } from "./encoding.js";
import { dropGatedFields } from "./gates.js";
import { GO_STRUCTS, ROOT_TYPES } from "./go-types.js";
import { otherDefaults } from "./others.js";
import { podDefaults } from "./pods.js";
import { countGeneration, registrySteps } from "./registry.js";
import { workloadDefaults } from "./workloads.js";

const METADATA = "meta.v1.ObjectMeta";

let defaulters: Defaulters | undefined;

function typeOf({ apiVersion, kind }: PlainObject): string | undefined {
  return getOwn(ROOT_TYPES, `${String(apiVersion)} ${String(kind)}`);
}

function fieldOf(value: unknown, release: number, old?: PlainObject): Field {
  return new Field({ value, release, run: new Run("ignore", true), old: old && fieldOf(old, release) });
}

/** A copy of an object as Go would write it after reading it, with no defaults. */
export function asGoEncodes(object: PlainObject): PlainObject {
  const type = typeOf(object);
  const copy = toPlain(object) as PlainObject;
  return type ? (encoded(copy, type) as PlainObject) : { ...copy, metadata: encoded(copy["metadata"] ?? {}, METADATA) };
}

/**
 * A copy of an object as the server has it after decoding, and hands it to mutating admission: with every default,
 * without the zeros that Go omits, and with canonical quantities. Of a custom resource, only the metadata changes.
 * `release` is a minor number, such as 34.
 */
export function withDefaults(object: PlainObject, release: number = NEWEST_RELEASE): PlainObject {
  const type = typeOf(object);
  const decoded = asGoEncodes(object);
  if (!type) return decoded;
  const all = (defaulters ??= { ...podDefaults(), ...workloadDefaults(), ...otherDefaults() });
  // A beta version has the defaults of the stable one.
  visitStructs(decoded, type, (struct, name) =>
    getOwn(all, name.replace(/beta\d+\./, "."))?.(fieldOf(struct, release)),
  );
  return encoded(decoded, type) as PlainObject;
}

/**
 * A copy of a defaulted object as the server is about to store it, and hands it to validating admission: without the
 * fields of feature gates that are off, and with the status, generation and whatever else its kind works out. The caller
 * supplies what is allocated: the uid, times, a generated name, and a Service's addresses and node ports.
 */
export function prepared(
  object: PlainObject,
  { old, release = NEWEST_RELEASE }: { old?: PlainObject | undefined; release?: number | undefined } = {},
): PlainObject {
  const type = typeOf(object);
  const copy = toPlain(object) as PlainObject;
  if (!type) return copy;
  const root = fieldOf(copy, release, old);
  dropGatedFields(root, type);
  if (GO_STRUCTS[type]?.fields?.["status"] && (old ?? type !== "core.v1.Node")) {
    const blank = withDefaults({ apiVersion: copy["apiVersion"], kind: copy["kind"] }, release);
    root.at("status").set(toPlain(old?.["status"] ?? blank["status"]));
  }
  getOwn(registrySteps(), type)?.(root);
  const result = encoded(copy, type) as PlainObject;
  countGeneration(fieldOf(result, release, old));
  return result;
}
