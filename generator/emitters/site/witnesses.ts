// Small objects do not show a demand that hangs on several fields at once. Valid objects do, when they are edited.
import { isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { serverFaults } from "../../judge/engine.js";
import type { Fault } from "../../judge/types.js";
import { mustBeGiven, resolve } from "../../model/query.js";
import type { Definition, Json, Type } from "../../model/types.js";
import type { JsonObject } from "./examples/values.js";
import type { Enforced } from "./probes.js";

const EXCUSED = "Unless other fields make up for it.";

/** Corrects what probing found by one object, if it is valid: each of its fields is left out, and then changed. */
export function learnFrom(witness: JsonObject, definition: Definition, root: Enforced): void {
  const faultsOf = (object: Json, old?: Json): Fault[] =>
    serverFaults(definition, object, isObject(old) ? { old } : undefined);
  const isValid = (object: Json, old?: Json): boolean =>
    faultsOf(object, old).every(({ severity }) => severity !== "error");
  if (!isValid(witness)) return;

  const visit = (value: Json, declared: Type, path: Path): void => {
    const type = resolve(declared, definition);
    if (type.type === "list" && Array.isArray(value))
      value.forEach((item, at) => visit(item, type.items, [...path, at]));
    if (type.type !== "object" || !isObject(value)) return;
    for (const field of type.fields) {
      if (
        ["status", "metadata"].includes(field.name) ||
        (path.length === 0 && ["apiVersion", "kind"].includes(field.name))
      )
        continue;
      const here = [...path, field.name];
      const inner = value[field.name];
      const known = entryAt(root, here, false);
      if (inner === undefined) {
        if (known?.required === true) known.required = EXCUSED;
        continue;
      }
      const without = faultsOf(edited(witness, here, undefined));
      const demand = without.find((fault) => fault.reason === "Required" && fault.path.join() === here.join());
      const isRefused = without.some(({ severity }) => severity === "error");
      if (known?.required === true && !isRefused) known.required = EXCUSED;
      if (mustBeGiven(field) && !demand && !isRefused) entryAt(root, here, true).required = false;
      if (!mustBeGiven(field) && demand?.severity === "error" && !known?.required) {
        entryAt(root, here, true).required = `In some cases, where \`validate\` says that it ${demand.message}.`;
      }
      if (typeof inner === "string" || typeof inner === "number") {
        const other = edited(witness, here, typeof inner === "string" ? `${inner}x` : inner + 1);
        const isFrozen = isValid(other) && !isValid(other, witness) && !isValid(witness, other);
        if (isFrozen) entryAt(root, here, true).immutable ??= true;
      }
      visit(inner, field.type, here);
    }
  };
  visit(witness, definition.root, []);
}

function entryAt(root: Enforced, path: Path, makes: true): Enforced;
function entryAt(root: Enforced, path: Path, makes: false): Enforced | undefined;
function entryAt(root: Enforced, path: Path, makes: boolean): Enforced | undefined {
  let entry: Enforced | undefined = root;
  for (const name of path.filter((step) => typeof step === "string")) {
    entry = entry && (makes ? ((entry.fields ??= {})[name] ??= {}) : entry.fields?.[name]);
  }
  return entry;
}

/** A copy with another value at a path, or with none. */
function edited(object: Json, path: Path, value: Json | undefined): Json {
  const copy = structuredClone(object);
  const holder = path.slice(0, -1).reduce((parent, step) => parent[step] as JsonObject, copy as JsonObject);
  const key = String(path.at(-1));
  if (value === undefined) Reflect.deleteProperty(holder, key);
  else holder[key] = value;
  return copy;
}
