// A built-in kind's schema says little of what is required, and nothing of what is immutable. Its checks are code, so
// this finds out by asking the validator about small objects.
import { pascalCase } from "../../../runtime/builder-names.js";
import { isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { serverFaults } from "../../judge/engine.js";
import type { Fault } from "../../judge/types.js";
import { apiVersionOf, mustBeGiven, resolve } from "../../model/query.js";
import type { Definition, Field, Json, ObjectType, Type } from "../../model/types.js";
import { findExample } from "./examples/index.js";
import { valueFor, type JsonObject, type ValueSlot } from "./examples/values.js";
import { impliedMetadataFields } from "./metadata-fields.js";
import { learnFrom } from "./witnesses.js";

/** What the validator does about one field, at one path. A sentence names the cases, where it is not always so. */
export interface Enforced {
  /** Whether it misses the field, where that is not what the schema says. */
  required?: boolean | string;
  /** Present if it refuses a change. */
  immutable?: true | string;
  /** Those of which there is something to say. */
  fields?: Record<string, Enforced>;
}

/** A place in an object that holds next to nothing else. */
interface ProbeSite {
  path: Path;
  /** The whole object, with a value here. */
  holding(value: Json): JsonObject;
  /** The types around it. A recursive one is entered once. */
  enclosing: Type[];
}

/** An object with one field, and the names of those that the validator then refuses, given or not. */
interface FieldProbe {
  given: JsonObject;
  words: string;
  refused: string[];
  /** Those of them that it asks for. */
  missed: string[];
  /** Nothing is wrong with the field that was given. */
  isSound: boolean;
}

/** The key of every map. A claim's requests know no other. */
const KEY = "storage";
const MOST_VALUES = 100;
const METADATA_FIELDS = ["name", "labels", "annotations"];

/** The states in which an update is judged differently. Which fields each affects is the validator's to say. */
const STATES: Record<string, Record<string, JsonObject>> = {
  ConfigMap: { "`immutable` is true": { immutable: true } },
  Secret: { "`immutable` is true": { immutable: true } },
  Job: {
    "the Job is suspended": { spec: { suspend: true } },
    "the Job is Indexed, and `parallelism` changes with it": { spec: { completionMode: "Indexed" } },
  },
  PersistentVolumeClaim: { "the claim is not bound yet": { status: { phase: "Pending" } } },
  Service: { "`type` is LoadBalancer": { spec: { type: "LoadBalancer", externalTrafficPolicy: "Local" } } },
};

/** Takes up to a few seconds for a kind that holds a pod. `witnesses` are objects of any kinds that use many fields. */
export function probeKind(definition: Definition, witnesses: JsonObject[] = []): Enforced {
  const root = resolve(definition.root, definition);
  const enforced: Enforced = {};
  if (root.type !== "object") return enforced;
  const identity = { apiVersion: apiVersionOf(definition), kind: definition.kind, metadata: { name: "example" } };
  const place: ProbeSite = { path: [], holding: (value) => ({ ...(value as JsonObject), ...identity }), enclosing: [] };
  new Prober(definition).probe(root, place, enforced, true);
  const example = findExample(definition);
  const own = witnesses.filter(({ apiVersion, kind }) => apiVersion === identity.apiVersion && kind === identity.kind);
  for (const witness of example.found ? [example.value as JsonObject, ...own] : own)
    learnFrom(witness, definition, enforced);
  return enforced;
}

class Prober {
  private readonly definition: Definition;
  private readonly states: { words: string; state: JsonObject }[];
  private readonly samples = new Map<Type, (Json | undefined)[]>();

  constructor(definition: Definition) {
    this.definition = definition;
    this.states = Object.entries(STATES[definition.kind] ?? {}).map(([words, state]) => ({ words, state }));
  }

  /** Fills in `into.fields`, and gives what all that could be probed have in common as to immutability. */
  probe(object: ObjectType, place: ProbeSite, into: Enforced, mayBeImmutable: boolean): Enforced["immutable"] | false {
    const fields = contentOf(object, place);
    const found = Object.fromEntries(fields.map(({ name }): [string, Enforced] => [name, {}]));
    const settings = this.findRequired(fields, place, found);
    const answers = fields.map(({ name, type }) => {
      const enforced = found[name] as Enforced;
      const here: ProbeSite = {
        path: [...place.path, name],
        holding: (value) => place.holding({ ...settings.get(name), [name]: value }),
        enclosing: [...place.enclosing, object],
      };
      const [inner, within] = this.innermost(type, here);
      const isEntered = inner.type === "object" && !here.enclosing.includes(inner);
      const answer = mayBeImmutable && this.immutability(type, here);
      // One change to all that lies below clears most of a kind at once. In `spec`, that would change its state too.
      const inside = isEntered && this.probe(inner, within, enforced, answer !== false || place.path.length === 0);
      const immutable = isEntered && answer !== undefined ? inside : answer;
      if (immutable) enforced.immutable = immutable;
      return immutable;
    });
    const telling = Object.entries(found).filter(([, enforced]) => Object.keys(enforced).length > 0);
    if (telling.length > 0) into.fields = Object.fromEntries(telling);
    const known = new Set(answers.filter((answer) => answer !== undefined));
    return known.size > 1 ? false : mayBeImmutable && [...known][0];
  }

  /**
   * Leaves the fields out, alone and beside each sibling. Gives, for a field that only a sibling's value calls for,
   * that sibling, without which the validator may not look inside the field.
   */
  private findRequired(fields: Field[], place: ProbeSite, found: Record<string, Enforced>): Map<string, JsonObject> {
    const trial = (given: JsonObject, words: string): FieldProbe => {
      const faults = serverFaults(this.definition, place.holding(given));
      const named = (some: Fault[]): string[] =>
        some.filter(({ path }) => startsWith(path, place.path)).map(({ path }) => String(path[place.path.length]));
      const refused = named(faults.filter(({ severity }) => severity === "error"));
      const isDropped = named(faults.filter(({ reason }) => reason === "Unchecked")).length > 0;
      const missed = named(faults.filter(({ severity, reason }) => severity === "error" && reason === "Required"));
      return { given, words, refused, missed, isSound: !isDropped && !refused.some((name) => name in given) };
    };
    const alone = trial({}, "");
    const trials = fields.flatMap(({ name, type }) => {
      const values = resolve(type, this.definition).constraints?.enum ?? likelyValues(name, fields);
      if (values) return values.map((value) => trial({ [name]: value }, `\`${name}\` is ${JSON.stringify(value)}`));
      const value = valueFor(type, this.slot(0));
      return value === undefined ? [] : trial({ [name]: value }, `\`${name}\` is ${value === true ? "true" : "given"}`);
    });
    // A sibling that is itself at fault may stop the validator before it comes to the field.
    const excuses = (name: string): FieldProbe[] =>
      trials.filter(({ given, refused, isSound }) => isSound && !(name in given) && !refused.includes(name));
    const always = alone.refused.filter((name) => excuses(name).length === 0);

    const settings = new Map<string, JsonObject>();
    for (const field of fields) {
      const { name } = field;
      const enforced = found[name] as Enforced;
      const calls = trials.filter(({ given, missed }) => !(name in given) && missed.includes(name));
      const demands = calls.some(({ isSound }) => isSound) ? calls.filter(({ isSound }) => isSound) : calls;
      const isSupplied = excuses(name).some(({ given }) => always.some((other) => other in given));
      if (always.includes(name)) enforced.required = true;
      else if (alone.refused.includes(name)) {
        if (!isSupplied) enforced.required = cases("Unless", excuses(name));
      } else if (demands[0]) {
        enforced.required = cases("When", demands);
        settings.set(name, demands[0].given);
      }
      if (mustBeGiven(field)) delete enforced.required;
    }
    return settings;
  }

  /** Undefined where nothing can be told: the type has one value, or the server drops the field. */
  private immutability(type: Type, place: ProbeSite): Enforced["immutable"] | false {
    const [one, other] = this.samplesOf(type);
    if (one === undefined || other === undefined || JSON.stringify(one) === JSON.stringify(other)) return undefined;
    const [before, after] = [place.holding(one), place.holding(other)];
    const isDropped = ({ reason, path }: Fault): boolean =>
      reason === "Unchecked" && path.length > 0 && startsWith(place.path, path);
    const onCreate = serverFaults(this.definition, after);
    if (onCreate.some(isDropped)) return undefined;
    const isRefused = (state?: JsonObject): boolean => {
      const [old, object] = state ? [merged(before, state), merged(after, state)] : [before, after];
      // A value that may only grow, or only shrink, is not immutable.
      const isOneWay = typeof one !== "string" || resolve(type, this.definition).type !== "string";
      const refuses = this.refusesChange(old, object, state ? undefined : onCreate);
      return refuses && (!isOneWay || this.refusesChange(object, old));
    };
    const usually = isRefused();
    const exceptions = this.states.filter(({ state }) => isRefused(state) !== usually);
    return exceptions.length === 0 ? usually : cases(usually ? "Unless" : "When", exceptions);
  }

  /** Whether an update has an error that creating the same object has not. */
  private refusesChange(old: JsonObject, object: JsonObject, onCreate?: Fault[]): boolean {
    const onUpdate = this.errors(object, old);
    if (onUpdate.length === 0) return false;
    const others = onCreate ?? this.errors(object);
    const countIn = (faults: Fault[], like: Fault): number =>
      faults.filter((each) => each.severity === "error" && each.field === like.field && each.reason === like.reason)
        .length;
    return onUpdate.some((fault) => countIn(onUpdate, fault) > countIn(others, fault));
  }

  private errors(object: JsonObject, old?: JsonObject): Fault[] {
    return serverFaults(this.definition, object, old && { old }).filter(({ severity }) => severity === "error");
  }

  /** The type inside any lists and maps, and the place of its one entry. */
  private innermost(declared: Type, place: ProbeSite): [Type, ProbeSite] {
    const type = resolve(declared, this.definition);
    if (type.type !== "list" && type.type !== "map") return [type, place];
    const isList = type.type === "list";
    return this.innermost(isList ? type.items : type.values, {
      ...place,
      path: [...place.path, isList ? 0 : KEY],
      holding: (value) => place.holding(isList ? [value] : { [KEY]: value }),
    });
  }

  private slot(variant: number): ValueSlot {
    return { definition: this.definition, name: "value", variant, enclosing: [], allowance: { values: MOST_VALUES } };
  }

  /** Two values of a type that differ wherever they can. */
  private samplesOf(declared: Type): (Json | undefined)[] {
    const type = resolve(declared, this.definition);
    if (type.type === "object" && type.metadata) return ["a", "b"].map((name) => ({ name, labels: { name } }));
    if (type.type === "list") return this.samplesOf(type.items).map((item) => (item === undefined ? [] : [item]));
    if (type.type === "map")
      return this.samplesOf(type.values).map((value) => (value === undefined ? {} : { [KEY]: value }));
    const known = this.samples.get(type);
    if (known) return known;
    this.samples.set(type, [undefined, undefined]);
    const samples = [0, 1].map((variant): Json | undefined => {
      if (type.type === "unknown") return { variant };
      if (type.type !== "object")
        return type.constraints?.format === "byte" ? btoa(`${variant}`) : valueFor(type, this.slot(variant));
      const entries = type.fields.map((field) => [field.name, this.samplesOf(field.type)[variant]]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonObject;
    });
    this.samples.set(type, samples);
    return samples;
  }
}

/** The server sets, or ignores, the type and status of a resource, and every kind has the same metadata. */
function contentOf(object: ObjectType, { path }: ProbeSite): Field[] {
  if (object.metadata) return impliedMetadataFields(object).filter(({ name }) => METADATA_FIELDS.includes(name));
  const { fields } = object;
  const has = (wanted: string): boolean => fields.some(({ name }) => name === wanted);
  if (!has("metadata") || !has("kind")) return fields;
  return fields.filter(
    ({ name }) => !["apiVersion", "kind", "status"].includes(name) && (name !== "metadata" || path.length > 0),
  );
}

/** Where the schema has no enum: a union's `type` or `kind` names one of its siblings, and selectors share operators. */
function likelyValues(name: string, siblings: Field[]): string[] | undefined {
  if (name === "operator") return ["In", "NotIn", "Exists"];
  if (name !== "type" && name !== "kind") return undefined;
  return siblings.filter((other) => other.name !== name).map((other) => pascalCase(other.name));
}

function cases(lead: "When" | "Unless", each: { words: string }[]): string {
  return `${lead} ${each.map(({ words }) => words).join(", or ")}.`;
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, at) => path[at] === step);
}

function merged(object: JsonObject, state: JsonObject): JsonObject {
  const entries = Object.entries(state).map(([key, value]) => {
    const own = object[key];
    return [key, isObject(own) && isObject(value) ? merged(own, value) : (own ?? value)];
  });
  return { ...object, ...(Object.fromEntries(entries) as JsonObject) };
}
