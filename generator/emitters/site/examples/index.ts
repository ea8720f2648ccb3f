import { ALL_PARTS } from "../../../../runtime/all-parts.js";
import { fingerprint, getOwn } from "../../../../runtime/objects.js";
import type { Path } from "../../../../runtime/result.js";
import { judgeOfKind } from "../../../judge/alone.js";
import { validatePlain } from "../../../../runtime/validate/plain/index.js";
import { schemaOf } from "../../../tables/index.js";
import { apiVersionOf, fieldOf, resolve } from "../../../model/query.js";
import type { Definition, Json } from "../../../model/types.js";
import { BUILTIN_EXAMPLES } from "./builtin.js";
import { gapsIn } from "./enrichment.js";
import { GATEWAY_EXAMPLES, GATEWAY_GROUP } from "./gateway.js";
import { repairsFor, withValueAt, type FilledSlot, type Obstacle } from "./repairs.js";
import { valueFor, type JsonObject } from "./values.js";

/** A value that the definition's validator accepts, or what was wrong with the closest one. */
export type Example = { found: true; value: Json } | { found: false; obstacle: string };

interface Attempt {
  value: Json;
  issues: Obstacle[];
  /** How far it is from valid. */
  distance: number;
  /** The repairs not yet tried. */
  repairs: Iterator<Json>;
}

const MOST_ATTEMPTS = 600;
/** An example is valid before fields are added to it, so little is spent on each. */
const MOST_ATTEMPTS_PER_ADDITION = 20;
const MOST_GAPS = 12;
const MOST_VALUES = 20_000;
/** These faults stop rules from running, so a value that has one only seems to have fewer issues. */
const BLOCKING_REASONS = ["Required", "TypeInvalid", "NotSupported", "TooLong", "TooMany", "UnknownField"];
const BLOCKING_DISTANCE = 100;

/** A small example: what the schema requires, repaired until the validator accepts it, and made useful. The same every time. */
export function findExample(definition: Definition): Example {
  const issuesOf = validatorOf(definition);
  let closest: Attempt | undefined;
  for (const [position, start] of startingPoints(definition).entries()) {
    closest = search(definition, start, issuesOf, MOST_ATTEMPTS);
    if (closest.issues.length > 0) continue;
    const isKnown = position === 0 && knownExample(definition) !== undefined;
    return { found: true, value: isKnown ? closest.value : enriched(definition, closest.value, issuesOf) };
  }
  const [issue] = closest?.issues ?? [];
  if (!issue) return { found: false, obstacle: "its required fields have no small value that fits" };
  return { found: false, obstacle: issue.field ? `${issue.field}: ${issue.message}` : issue.message };
}

/** Fills the gaps of a valid example, and keeps only the additions that leave it valid. */
function enriched(definition: Definition, start: Json, issuesOf: (value: Json) => Obstacle[]): Json {
  let value = start;
  const add = (path: Path): boolean => {
    const fuller = withValueAt(rootSlot(definition, value), path);
    const attempt = fuller === undefined ? undefined : search(definition, fuller, issuesOf, MOST_ATTEMPTS_PER_ADDITION);
    // A repair may have taken the field out again.
    if (attempt?.issues.length !== 0 || withValueAt(rootSlot(definition, attempt.value), path) !== undefined)
      return false;
    value = attempt.value;
    return true;
  };
  const seen = new Set<string>();
  while (seen.size < MOST_GAPS) {
    const gap = [...gapsIn(value, definition.root, definition)].find(
      ({ path, demanded, candidates }) => demanded.length + candidates.length > 0 && !seen.has(fingerprint(path)),
    );
    if (!gap) break;
    seen.add(fingerprint(gap.path));
    const added = gap.demanded.filter((names) => names.some((name) => add([...gap.path, name])));
    if (added.length === 0) gap.candidates.some((name) => add([...gap.path, name]));
  }
  return value;
}

function knownExample({ flavor, group, version, kind }: Definition): JsonObject | undefined {
  if (group === GATEWAY_GROUP) return getOwn(GATEWAY_EXAMPLES, kind);
  if (flavor !== "builtin") return undefined;
  const keys = [`${apiVersionOf({ group, version })}/${kind}`, kind];
  return keys.map((key) => getOwn(BUILTIN_EXAMPLES, key)).find(Boolean);
}

function validatorOf(definition: Definition): (value: Json) => Obstacle[] {
  if (definition.resource) {
    const faultsOf = judgeOfKind(definition);
    return (value) => faultsOf(value as JsonObject).filter(({ severity }) => severity === "error");
  }
  const table = { schema: schemaOf(definition), parts: ALL_PARTS, keepsUnknownFields: true as const };
  return (value) => validatePlain(table, value).issues;
}

function rootSlot(definition: Definition, value?: Json): FilledSlot {
  const slot = { definition, name: definition.kind, variant: 0, enclosing: [], allowance: { values: MOST_VALUES } };
  return { value, type: definition.root, slot };
}

function startingPoints(definition: Definition): Json[] {
  const required = valueFor(definition.root, rootSlot(definition).slot);
  if (required === undefined) return [];
  if (!definition.resource) return [required];

  const identity = { apiVersion: apiVersionOf(definition), kind: definition.kind };
  const named = withValueAt(rootSlot(definition, required), ["metadata", "name"]) ?? required;
  const bare = { ...identity, metadata: {}, ...(named as JsonObject), ...identity };
  const known = knownExample(definition);
  const preferred = known ? [{ ...bare, ...known }] : [];
  // Many schemas leave `spec` optional by oversight, and an example without it would show nothing.
  const spec = (withValueAt(rootSlot(definition, bare), ["spec"]) as JsonObject | undefined)?.["spec"];
  const declaresSpec = fieldOf(resolve(definition.root, definition), "spec") !== undefined;
  return [...preferred, ...(spec === undefined || !declaresSpec ? [] : [{ ...bare, spec }]), bare];
}

/** Best first: always repairs the closest attempt that has a repair left, and returns the closest of all. */
function search(
  definition: Definition,
  start: Json,
  issuesOf: (value: Json) => Obstacle[],
  mostAttempts: number,
): Attempt {
  const attempt = (value: Json): Attempt => {
    const issues = issuesOf(value);
    const blocking = issues.filter(({ reason }) => BLOCKING_REASONS.includes(reason));
    const repairs = (function* () {
      for (const issue of [...blocking, ...issues]) yield* repairsFor(rootSlot(definition, value), issue);
    })();
    return { value, issues, distance: issues.length + blocking.length * BLOCKING_DISTANCE, repairs };
  };

  let closest = attempt(start);
  const open = [closest];
  const tried = new Set([fingerprint(start)]);
  while (open[0] && closest.distance > 0 && tried.size < mostAttempts) {
    const repair = open[0].repairs.next();
    if (repair.done) {
      open.shift();
    } else if (!tried.has(fingerprint(repair.value))) {
      tried.add(fingerprint(repair.value));
      const next = attempt(repair.value);
      open.splice(open.findLastIndex(({ distance }) => distance <= next.distance) + 1, 0, next);
      if (next.distance < closest.distance) closest = next;
    }
  }
  return closest;
}
