import { CEL_MODULES } from "../../../runtime/cel/all.js";
import { parseSignature, type Macro } from "../../../runtime/cel/library.js";
import type { PartRef } from "../parts.js";

/** What the runtime offers under one name and number of arguments. */
export interface Callable {
  macro?: Macro;
  /** The parts that a rule needs in order to make this call. */
  parts: PartRef[];
}

/** Values of these types come only from their library's own functions, so a rule that has one has the library. */
const LIBRARY_TYPES = ["URL", "Quantity", "IP", "CIDR", "Format", "Semver"];

export const CORE_PART: PartRef = { module: "cel/rules", name: "celRules" };
/** `cidr(...).ip()` gives an IP without a call to `ip`. */
const COMPANIONS: Record<string, string> = { celCidr: "celIp" };

let callables: Map<string, Callable> | undefined;
const names = new Set<string>();

function catalog(): Map<string, Callable> {
  if (callables) return callables;
  const found = (callables = new Map<string, Callable>());
  const entry = (form: string): Callable => {
    names.add(form.slice(0, form.lastIndexOf("/")));
    if (!found.has(form)) found.set(form, { parts: [] });
    return found.get(form) as Callable;
  };
  for (const { name, part } of CEL_MODULES) {
    const parts = CEL_MODULES.filter((other) => other.name === name || other.name === COMPANIONS[name]).map(
      ({ module, name }) => ({ module, name }),
    );
    for (const signature of Object.keys(part.celLibrary?.functions ?? {}).map(parseSignature)) {
      const callable = entry(`${signature.name}/${signature.parameters.length}`);
      if (!signature.parameters.some((type) => LIBRARY_TYPES.includes(type))) callable.parts.push(...parts);
    }
    for (const [form, macro] of Object.entries(part.celLibrary?.macros ?? {})) {
      Object.assign(entry(form), { macro }).parts.push(...parts);
    }
  }
  return found;
}

export function findCallable(name: string, argumentCount: number): Callable | undefined {
  return catalog().get(`${name}/${argumentCount}`);
}

export function isFunction(name: string): boolean {
  catalog();
  return names.has(name);
}
