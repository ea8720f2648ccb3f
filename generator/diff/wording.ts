// Every sentence that describes a change.

import type { Json, Rule } from "../model/types.js";
import type { ChangeDetail, Doubt, ListIdentity, Trait } from "./details.js";
import { code, excerpt, fromTo, jsonText, someOf, valueOf } from "./quoting.js";
import { missingFrom } from "./sets.js";
import type { Affected } from "./types.js";

/** A change in one line. Text from a schema stands in Markdown code spans. */
export function describeChange(detail: ChangeDetail, doubt?: Doubt, uncertain = false): string {
  const reason = doubt ? `, and ${describeDoubt(doubt)}` : "";
  return `${describe(detail)}${reason}${uncertain ? " (cannot tell, so counted as breaking)" : ""}`;
}

/** A change between a removed version and the one that takes its place. */
export function inSuccessor(successor: string, message: string): string {
  return `in its successor ${code(successor)}: ${message}`;
}

/** What the author of an object on a removed version has to do. */
export function adviseMove(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  successor: Affected["successor"],
  hasWebhook: boolean,
): string {
  const problem = `${kind} is no longer served as ${apiVersion}`;
  if (!successor) return `${problem}, and has no successor`;
  const advice = `${problem}; changing apiVersion to ${successor.apiVersion} is`;
  if (!successor.isEnough)
    return `${advice} not enough, as that version refuses other fields of this object, or has other defaults`;
  return `${advice} enough${hasWebhook ? " for the schema, but a webhook converts this kind, so a field may mean something else" : ""}`;
}

export function adviseDefault(before: Json, after: Json | undefined): string {
  const fate = after === undefined ? "is gone" : `is now ${jsonText(after)}`;
  return `is left out, and its default of ${jsonText(before)} ${fate}`;
}

export function adviseDropped(storage: string): string {
  return `would be dropped, as the storage version ${storage} lacks it and there is no conversion webhook`;
}

type Sentences = { [Type in ChangeDetail["type"]]: (detail: ChangeDetail & { type: Type }) => string };

function describe(detail: ChangeDetail): string {
  return (SENTENCES[detail.type] as (detail: ChangeDetail) => string)(detail);
}

const FLAVORS = { custom: "a custom resource", builtin: "a built-in kind", plain: "a plain schema" };

/** What is said when a trait is gained, and when it is lost. */
const TRAITS: Record<Trait, [string, string]> = {
  nullable: ["now nullable", "no longer nullable"],
  uniqueItems: ["items must now be unique", "items may now repeat"],
  keepsUnknownFields: [
    "undeclared fields are now kept, and so are nulls that were dropped",
    "undeclared fields are no longer kept",
  ],
  preserveUnknown: ["undeclared fields are now kept", "undeclared fields are no longer kept"],
  closed: ["undeclared fields are now refused", "undeclared fields are no longer refused"],
  embeddedResource: ["now an embedded resource", "no longer an embedded resource"],
  metadata: ["now Kubernetes metadata", "no longer Kubernetes metadata"],
  exclusive: ["anyOf changed to oneOf", "oneOf changed to anyOf"],
  statusSubresource: [
    "status subresource added: a `status` sent with the object is now ignored",
    "status subresource removed: a `status` sent with the object is now validated and stored",
  ],
  immutableByController: ["the controller now treats it as immutable", "the controller now lets it change"],
  atomic: [
    "map type changed from granular to atomic: server-side apply now replaces it whole",
    "map type changed from atomic to granular: server-side apply now merges its fields",
  ],
  conversionWebhook: [
    "a webhook now converts between its versions",
    "a webhook no longer converts between its versions",
  ],
  setWhole: ["builders now set it whole, and cannot enter it", "builders can now enter it"],
  block: ["builders now treat it as one block", "builders no longer treat it as one block"],
};

const SENTENCES: Sentences = {
  added: ({ what }) => `${what} added`,
  removed: ({ what, servedAs, stored }) =>
    `${what} removed${servedAs ? `; still served as ${someOf(servedAs.map(code))}` : ""}` +
    (stored
      ? "; it was a storage version, so stored objects need migrating first: migrate them, then drop it from `status.storedVersions`"
      : ""),
  selectableField: ({ path, added }) => `selectableFields ${added ? "gains" : "loses"} ${excerpt(path)}`,
  flavor: ({ before, after }) => `changed from ${FLAVORS[before]} to ${FLAVORS[after]}`,
  plural: ({ before, after }) => `plural changed ${fromTo(before, after)}`,
  singular: ({ before, after }) => `singular changed ${fromTo(before, after)}`,
  listKind: ({ before, after }) => `list kind changed ${fromTo(before, after)}`,
  scope: ({ before, after }) => transition("scope", before, after),
  shortNames: ({ after }) => `short names are now ${listed(after)}`,
  categories: ({ after }) => `categories are now ${listed(after)}`,
  scale: ({ before, after }) => {
    if (!after) return "scale subresource removed";
    if (before) return "scale subresource now uses other fields";
    return `scale subresource added: ${code(after.specReplicasPath)} must be from 0 to 2147483647`;
  },
  versionDeprecation: ({ before, after }) => {
    if (after === undefined) return "version no longer deprecated";
    return `${before === undefined ? "version deprecated:" : "deprecation warning is now"} ${excerpt(after)}`;
  },
  uncompared: () => "may have changed: the schemas that were pinned are neither at the source nor in the cache",
  storageVersion: () => "now the storage version",
  storageUnseen: () =>
    "no longer the storage version, and with no conversion webhook a version that is not compared here may drop its fields",
  dropped: ({ on, through }) =>
    on === "write"
      ? `dropped from every write, as the storage version ${code(through)} lacks it and there is no conversion webhook`
      : `dropped by any update through ${code(through)}, which lacks it, as there is no conversion webhook`,
  annotation: ({ key, how, values = [] }) => {
    const ends = { documented: "is now documented", forgotten: "is no longer known", widened: "takes more values" };
    return `annotation ${code(key)} ${how === "limited" ? `now takes only ${listed(values)}` : ends[how]}`;
  },

  fieldAdded: (field) =>
    (field.required ? "required field added" : "field added") +
    (field.default === undefined ? "" : `, with default ${valueOf(field.default)}`) +
    (field.wasFree ? ", where objects could already hold any value" : ""),
  fieldRemoved: () => "field removed",
  required: ({ required, listed, byDefault }) => {
    if (byDefault) return `${listed ? "now" : "no longer"} listed as required, and its default fills it in`;
    return required ? "now required" : `now optional${listed ? ", as it has a default" : ""}`;
  },
  keyRequired: ({ key, required }) => `key ${excerpt(key)} is now ${required ? "required" : "optional"}`,
  additionalProperties: ({ added, wasFree }) =>
    `additionalProperties ${added ? "added" : "removed"}${wasFree ? ", where other keys could hold any value" : ""}`,
  fieldDeprecation: ({ after }) =>
    after === undefined ? "no longer deprecated" : `deprecated${after && `: ${excerpt(after)}`}`,
  descriptions: ({ count }) => (count > 1 ? "descriptions changed" : "description changed"),

  trait: ({ trait, has }) => TRAITS[trait][has ? 0 : 1],
  type: ({ before, after }) => transition("type", before, after),
  listType: ({ before, after, demandsUnique }) =>
    transition("list type", describeList(before), describeList(after)) +
    (after.listType === "atomic" ? ": server-side apply now replaces it whole" : "") +
    (demandsUnique ? ": items must now be unique" : ""),
  alternative: ({ added, name, named }) => `alternative ${named ? excerpt(name) : name} ${added ? "added" : "removed"}`,
  default: ({ before, after }) => quotedTransition("default", ...both(before, after, jsonText)),
  enum: ({ how, values }) => {
    if (how === "removed") return "enum removed: other values are now allowed";
    return `${how === "added" ? "now limited to the enum" : `enum ${how}`} ${someOf(values.map(valueOf))}`;
  },
  format: ({ before, after, checked }) =>
    transition("format", ...both(before, after, excerpt)) + (checked ? "" : ", which is not checked"),
  pattern: ({ before, after }) => quotedTransition("pattern", before, after),
  limit: ({ keyword, before, after }) =>
    transition(keyword, ...both(before, after, ({ limit, exclusive }) => `${limit}${exclusive ? " (exclusive)" : ""}`)),
  demand: ({ demand, added }) => `${added ? "new" : "dropped"} demand: ${code(demand)}`,
  branches: ({ keywords, how }) => {
    if (how === "loosened") return keywords[0] === "allOf" ? "allOf loses a condition" : "anyOf gains an alternative";
    return `${keywords.join(" and ")} ${how === "equivalent" ? "changed, and accepts the same objects" : how}`;
  },
  combination: ({ keywords, accepted, present, among }) =>
    `${keywords.join(" and ")} now ${accepted ? "accepts" : "refuses"} an object with ` +
    (present.length ? `just ${listed(present)}` : `none of ${someOf(among.map(excerpt))}`),

  ruleAdded: ({ rule, immutable, newFieldsOnly }) =>
    immutable
      ? `now immutable, by the CEL rule ${excerpt(rule.rule)}`
      : `CEL rule added${newFieldsOnly ? " for new fields only" : ""}: ${nameOf(rule)}`,
  ruleRemoved: ({ rule, immutable }) => (immutable ? "no longer immutable" : `CEL rule removed: ${nameOf(rule)}`),
  ruleChanged: ({ before, after }) => {
    const [old, current] = [oneLine(before.rule), oneLine(after.rule)];
    return `CEL rule changed ${old === current ? "its optionalOldSelf" : fromTo(old, current)}`;
  },
  ruleReworded: ({ after }) => `CEL rule now reports its failure differently: ${nameOf(after)}`,

  typeName: ({ before, after }) => `generated type renamed ${fromTo(before, after)}`,
  referenceTargets: ({ before, after }) => {
    const [old, current] = [before.map(code), after.map(code)];
    if (current.length === 0) return "reference no longer has a known target, so `refTo` takes any kind";
    if (old.length === 0) return `reference now has a known target, so \`refTo\` takes only ${someOf(current)}`;
    if (missingFrom(current, old).length) return transition("reference target", someOf(old), someOf(current));
    return `reference may now also point at ${someOf(missingFrom(old, current))}`;
  },
  builderMethod: ({ method, field }) => `builder method ${code(method)} no longer sets ${code(field)}`,
  expectation: ({ after }) => (after ? `now draws a warning unless it is a valid ${after}` : "draws no warning now"),
};

function describeDoubt(doubt: Doubt): string {
  const at = "at" in doubt && doubt.at ? code(doubt.at) : "the object";
  return {
    rule: `a CEL rule on ${at} may read it`,
    enum: `${at} has an enum`,
    maxProperties: `it counts toward the maxProperties of ${at}`,
    branch: `an allOf, anyOf, oneOf or not of ${at} tests it`,
    duplicates: `it may make two items of ${at} duplicates`,
    picksMember: "it may decide which member of a oneOf fits",
    fitsTwo: "a value may now fit two members of a oneOf",
    fitsTwoHere: "a value may now fit two members of the oneOf",
    refusedDefault: "its own schema refuses that default",
    transitionRule: "a CEL rule will compare the first value set with it",
    refusedNull: "its enum refuses the null that was dropped",
    itemRules: "its items have CEL rules",
  }[doubt.type];
}

type Text = string | undefined;

function both<Value>(
  before: Value | undefined,
  after: Value | undefined,
  show: (value: Value) => string,
): [Text, Text] {
  return [before === undefined ? undefined : show(before), after === undefined ? undefined : show(after)];
}

function transition(subject: string, before: Text, after: Text): string {
  if (before === undefined) return `${subject} ${after} added`;
  return after === undefined ? `${subject} ${before} removed` : `${subject} changed from ${before} to ${after}`;
}

function quotedTransition(subject: string, before: Text, after: Text): string {
  if (before !== undefined && after !== undefined) return `${subject} changed ${fromTo(before, after)}`;
  return transition(subject, ...both(before, after, excerpt));
}

function listed(names: string[]): string {
  return someOf(names.map(excerpt)) || "none";
}

function describeList({ listType, keys }: ListIdentity): string {
  return listType === "map" ? `map by ${someOf(keys.map(excerpt))}` : listType;
}

function nameOf({ rule, message }: Rule): string {
  return excerpt(message ?? oneLine(rule));
}

function oneLine(rule: string): string {
  return rule.trim().replace(/\s+/g, " ");
}
