// A validator's issues as the server states them. Where only its Go code has the words, the validator's own stand in.
import { goJson, goText, goTypeOf, isNumeric } from "../apply/values.js";
import { fieldName, getOwn, isObject } from "../objects.js";
import { matches } from "../pattern.js";
import type { Issue, Path, Warning } from "../result.js";
import { nodeOf, type SchemaNode } from "../schema.js";
import type { KindTable } from "../table.js";
import { schemaOfKey } from "../validate/keywords.js";
import { type Demand, type RunFinding, Run } from "../validate/run.js";
import { builtinCauses } from "./builtin-causes.js";
import { metadataWording } from "./metadata-wording.js";
import { type ClusterObject, valueAt } from "./objects.js";
import type { StatusCause } from "./refusals.js";

/** After one of these the server runs no rule, and says so. */
const BLOCKS_RULES = ["Required", "NotSupported", "TooLong", "TooMany", "TypeInvalid"];

const RULES_SKIPPED: StatusCause = {
  reason: "FieldValueInvalid",
  message:
    "Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation",
  field: "<nil>",
};

export interface Refused {
  table: KindTable;
  object: ClusterObject;
  old: ClusterObject | undefined;
  isStatus: boolean;
}

interface Marks {
  isOfRule?: boolean;
  demand?: Demand | undefined;
}

export type MarkedIssue = Issue & Marks;

/** Tells the issues of rules from the others, since the validator runs more rules than the server would. */
export class RuleMarkingRun extends Run {
  override publish(finding: RunFinding): Warning & Marks {
    return { ...super.publish(finding), isOfRule: finding.source !== undefined, demand: finding.demand };
  }
}

export function causesOf(refused: Refused, found: MarkedIssue[]): StatusCause[] {
  const { table, object, old } = refused;
  if (table.builtin) return builtinCauses(refused, found, (issue) => causeOf(refused, issue));
  const isBlocked = found.some(({ reason, isOfRule }) => !isOfRule && BLOCKS_RULES.includes(reason));
  const issues = isBlocked ? found.filter(({ isOfRule }) => !isOfRule) : found;
  // An update has its metadata checked once as it stands, and twice as a change.
  const repeated = (old ? issues : []).flatMap((issue) => {
    if (/^metadata\.(labels|annotations)$/.test(issue.field)) return [issue, issue];
    return issue.field === "metadata.finalizers" && issue.reason === "Forbidden" ? issue : [];
  });
  const causes = [...repeated, ...issues].map((issue) => causeOf(refused, issue));
  // The scale subresource's own check comes after the schema's, and names its field otherwise.
  for (const path of table.scale ? [table.scale.specReplicasPath, table.scale.statusReplicasPath] : []) {
    const value = valueAt(object, path) ?? null;
    const here = causes.filter(({ field }) => `.${field}` === path);
    if (here.length === 0 || (Number.isInteger(value) && Number(value) >= 0)) continue;
    const message = Number.isInteger(value)
      ? `Invalid value: ${goText(value)}: should be a non-negative integer`
      : `Invalid value: 0: ${path} accessor error: ${goText(value)} is of the type ${goTypeOf(value)}, expected int64`;
    const cause = { reason: "FieldValueInvalid", message, field: path };
    if (value === null) causes.push(cause);
    else Object.assign(here.at(-1) ?? {}, cause);
  }
  const selectorPath = table.scale?.labelSelectorPath;
  if (
    causes.some(({ field }) => `.${field}` === selectorPath) &&
    (valueAt(object, selectorPath ?? "") ?? null) === null
  ) {
    const message = `Invalid value: "": ${String(selectorPath)} accessor error: <nil> is of the type <nil>, expected string`;
    causes.push({ reason: "FieldValueInvalid", message, field: String(selectorPath) });
  }
  return isBlocked && hasRules(nodeOf(table.schema)) ? [...causes, RULES_SKIPPED] : causes;
}

function causeOf(refused: Refused, issue: Issue): Required<StatusCause> {
  return {
    reason: `FieldValue${issue.reason === "UnknownField" ? "Invalid" : issue.reason}`,
    message: wordingOf(refused, issue),
    field: issue.field || "<nil>",
  };
}

export function nullIssues(table: KindTable, path: Path): Issue[] {
  const reasons: Issue["reason"][] = nodeAt(table, path).enum ? ["TypeInvalid", "NotSupported"] : ["TypeInvalid"];
  return reasons.map((reason) => ({ field: fieldName(path), path, reason, message: "must not be null" }));
}

function hasRules({ rules, properties = {}, items, additionalProperties }: SchemaNode): boolean {
  const children = [...Object.values(properties), items, additionalProperties];
  return rules !== undefined || children.some((child) => child !== undefined && hasRules(nodeOf(child)));
}

function wordingOf({ table, object, old, isStatus }: Refused, issue: Issue): string {
  const { path, reason, message } = issue;
  const value = path.reduce<unknown>((parent, step) => getOwn(parent, step), object) ?? null;
  const added = (object.metadata.finalizers ?? []).filter((name) => !old?.metadata.finalizers?.includes(name));
  const ofMetadata = path.includes("metadata") && metadataWording(issue, value, added);
  if (ofMetadata) return ofMetadata;
  const node = nodeAt(table, path);
  const shown = table.kind === "Secret" && path[0] === "data" ? '"<redacted>"' : goJson(value);
  const inBody = `${fieldName(isStatus ? path.slice(1) : path)} in body`;
  if (reason === "Required") return value === null ? "Required value" : `Required value: ${message}`;
  if (reason === "Forbidden") return `Forbidden: ${message}`;
  if (reason === "Duplicate") {
    const { mapKeys } = nodeAt(table, path.slice(0, -1));
    const keys = mapKeys?.filter((key) => getOwn(value, key) !== undefined).map((key) => [key, getOwn(value, key)]);
    return `Duplicate value: ${keys ? goJson(Object.fromEntries(keys)) : shown}`;
  }
  if (reason === "NotSupported") {
    const members = node.enum?.map((member) => goJson(typeof member === "string" ? member : goJson(member)));
    return `Unsupported value: ${shown}: ${members ? `supported values: ${members.join(", ")}` : message}`;
  }
  if (reason === "TooLong") {
    return `Too long: ${node.maxLength === undefined ? message : `may not be more than ${count(node.maxLength, "byte")}`}`;
  }
  if (reason === "TooMany") {
    const most = node.maxItems ?? node.maxProperties;
    const size = String(Object.keys(value ?? {}).length);
    return `Too many: ${size}: ${most === undefined ? message : `must have at most ${count(most, "item")}`}`;
  }
  if (table.builtin || path[0] === "metadata") return `Invalid value: ${shown}: ${message}`;
  if (reason === "TypeInvalid") {
    const isFormat = node.type === "string" && typeof value === "string";
    const given = isFormat ? shown : `"${typeNameOf(value)}"`;
    const wanted = isFormat ? node.format : node.type === "intOrString" ? "integer,string" : node.type;
    return `Invalid value: ${given}: ${inBody} must be of type ${String(wanted)}: ${given}`;
  }
  const broken = brokenKeyword(node, value);
  if (broken)
    return `Invalid value: ${typeof value === "object" ? String(Object.keys(value ?? {}).length) : shown}: ${inBody} ${broken}`;
  return `Invalid value: "${node.type ?? ""}": ${message}`;
}

function brokenKeyword(node: SchemaNode, value: unknown): string | undefined {
  const { minLength = 0, pattern, minimum = -Infinity, maximum = Infinity, multipleOf } = node;
  if (typeof value === "string") {
    if (Array.from(value).length < minLength) return `should be at least ${String(minLength)} chars long`;
    return pattern && !matches(pattern, value) ? `should match '${pattern.source}'` : undefined;
  }
  if (isNumeric(value)) {
    const bound = (limit: number, isExclusive = false): string =>
      `${isExclusive ? "" : "or equal to "}${goText(limit)}`;
    if (value < minimum || (node.exclusiveMinimum && value <= minimum)) {
      return `should be greater than ${bound(minimum, node.exclusiveMinimum)}`;
    }
    if (value > maximum || (node.exclusiveMaximum && value >= maximum)) {
      return `should be less than ${bound(maximum, node.exclusiveMaximum)}`;
    }
    return multipleOf && Number(value) % multipleOf !== 0 ? `should be a multiple of ${goText(multipleOf)}` : undefined;
  }
  const least = node.minItems ?? node.minProperties ?? 0;
  if (Object.keys(value ?? {}).length >= least) return undefined;
  return `should have at least ${String(least)} ${Array.isArray(value) ? "items" : "properties"}`;
}

function nodeAt({ schema }: KindTable, path: Path): SchemaNode {
  return path.reduce<SchemaNode>(
    (node, step) => nodeOf((typeof step === "string" ? schemaOfKey(node, step) : node.items) ?? {}),
    nodeOf(schema),
  );
}

function typeNameOf(value: unknown): string {
  if (isNumeric(value)) return Number.isInteger(Number(value)) ? "integer" : "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : isObject(value) ? "object" : typeof value;
}

function count(amount: number, unit: string): string {
  return `${String(amount)} ${unit}${amount === 1 ? "" : "s"}`;
}
