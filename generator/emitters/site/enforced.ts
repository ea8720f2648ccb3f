// Probing every built-in kind would treble the time of a site, so `npm run record-marks` keeps the answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../base/installation.js";
import { apiVersionOf } from "../../model/query.js";
import { minorOf } from "../../model/releases.js";
import type { Definition } from "../../model/types.js";
import { builtinPartOf } from "../../tables/builtin.js";
import type { JsonObject } from "./examples/values.js";
import { probeKind, type Enforced } from "./probes.js";

export const ENFORCED_FILE: string = join(PACKAGE_ROOT, "schemas/kubernetes/enforced.json");

/** Each distinct answer is kept once, and is referred to by its position. */
export interface EnforcedRecord {
  /** By `<apiVersion>/<kind>`: each release in which the answer changes, the oldest first. */
  kinds: Record<string, [minor: number, answer: number][]>;
  answers: (Omit<Enforced, "fields"> & { fields?: Record<string, number> })[];
}

let loaded: { kinds: EnforcedRecord["kinds"]; answers: Enforced[] } | undefined;

/** What a kind's own checks enforce. Nothing where its schema is all that judges it. */
export function enforcedIn(definition: Definition): Enforced | undefined {
  if (!hasOwnChecks(definition)) return undefined;
  loaded ??= load();
  const changes = loaded.kinds[keyOf(definition)];
  if (!changes?.[0]) return probeKind(definition);
  const release = definition.kubernetesVersion ? minorOf(definition.kubernetesVersion) : Infinity;
  const [, answer] = changes.findLast(([minor]) => minor <= release) ?? changes[0];
  return loaded.answers[answer];
}

/** Probes the kinds of some releases, which come oldest first. */
export function recordOf(definitions: Definition[], witnesses: JsonObject[]): EnforcedRecord {
  const positions = new Map<string, number>();
  const positionOf = ({ fields, ...own }: Enforced): number => {
    const inner = fields && Object.entries(fields).map(([name, each]): [string, number] => [name, positionOf(each)]);
    const text = JSON.stringify({ ...own, fields: inner && Object.fromEntries(inner) });
    if (!positions.has(text)) positions.set(text, positions.size);
    return positions.get(text) as number;
  };
  const kinds: EnforcedRecord["kinds"] = {};
  for (const definition of definitions.filter(hasOwnChecks)) {
    const changes = (kinds[keyOf(definition)] ??= []);
    const answer = positionOf(probeKind(definition, witnesses));
    if (changes.at(-1)?.[1] !== answer) changes.push([minorOf(definition.kubernetesVersion ?? ""), answer]);
  }
  return { kinds, answers: [...positions.keys()].map((text) => JSON.parse(text) as EnforcedRecord["answers"][number]) };
}

function load(): NonNullable<typeof loaded> {
  const record = JSON.parse(readFileSync(ENFORCED_FILE, "utf8")) as EnforcedRecord;
  const answers: Enforced[] = [];
  for (const { fields, ...own } of record.answers) {
    const inner = fields && Object.entries(fields).map(([name, at]) => [name, answers[at]]);
    answers.push(inner ? { ...own, fields: Object.fromEntries(inner) as Record<string, Enforced> } : own);
  }
  return { kinds: record.kinds, answers };
}

export function hasOwnChecks(definition: Definition): boolean {
  const part = builtinPartOf(definition);
  return part !== undefined && part.module !== "builtin/unchecked";
}

function keyOf(definition: Definition): string {
  return `${apiVersionOf(definition)}/${definition.kind}`;
}
