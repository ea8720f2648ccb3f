// A patch copies a field between a composite resource, a resource that it composes, and the environment.

import { fieldName, getOwn } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import type { SchemaNode, SchemaType } from "../../../runtime/schema.js";
import { listAt, startsWith, textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import type { Definition } from "../../model/types.js";
import { issueAt } from "../faults.js";
import type { Fault } from "../types.js";
import { EVERY_ITEM, follow, parseFieldPath } from "./field-paths.js";

/** The schemas at a patch's two ends, by what it is attached to. One that is not known is absent. */
export interface PatchEnds {
  composite: Definition | undefined;
  composed?: Definition | undefined;
}

type End = keyof PatchEnds | "environment";

/** What each type of patch reads and writes. */
const OF_RESOURCE = new Map<string, [from: End, to: End]>([
  ["FromCompositeFieldPath", ["composite", "composed"]],
  ["CombineFromComposite", ["composite", "composed"]],
  ["ToCompositeFieldPath", ["composed", "composite"]],
  ["CombineToComposite", ["composed", "composite"]],
  ["FromEnvironmentFieldPath", ["environment", "composed"]],
  ["CombineFromEnvironment", ["environment", "composed"]],
  ["ToEnvironmentFieldPath", ["composed", "environment"]],
  ["CombineToEnvironment", ["composed", "environment"]],
]);

const CONVERSIONS = new Map<string, SchemaType>([
  ["string", "string"],
  ["bool", "boolean"],
  ["int", "integer"],
  ["int64", "integer"],
  ["float64", "number"],
  ["object", "object"],
  ["array", "array"],
]);

/** Where the patches of a resource are, those of the patch sets that it names included. */
export function patchesOf(composition: unknown, resource: Path, faults: Fault[]): Path[] {
  const sets = [...resource.slice(0, -2), "patchSets"];
  const patchesAt = (holder: Path): Path[] =>
    listAt(composition, ...holder, "patches").map((_, index) => [...holder, "patches", index]);
  return patchesAt(resource).flatMap((at) => {
    if (textAt(composition, ...at, "type") !== "PatchSet") return [at];
    const name = textAt(composition, ...at, "patchSetName");
    const position = listAt(composition, ...sets).findIndex((set) => getOwn(set, "name") === name);
    if (position < 0)
      faults.push(issueAt("composition", "Invalid", [...at, "patchSetName"], "must name one of the patchSets"));
    return patchesAt([...sets, position]);
  });
}

/** The field of the composed resource that a patch writes, as far as its first wildcard. */
export function writtenBy(patch: unknown): Path | undefined {
  if (endsOf(patch)?.[1] !== "composed") return undefined;
  const path = parseFieldPath(textAt(patch, "toFieldPath") || textAt(patch, "fromFieldPath"));
  return path?.includes(EVERY_ITEM) ? path.slice(0, path.indexOf(EVERY_ITEM)) : path;
}

/** What is wrong with the paths of one patch. A patch of the environment has no composed resource. */
export function patchFaults(manifest: Manifest, at: Path, schemas: PatchEnds, isOfEnvironment = false): Fault[] {
  const patch = valueAt(manifest.object, at);
  const ends = endsOf(patch);
  if (!ends) return [];
  const other = ends.includes("composite") ? undefined : schemas.composite;
  const [from, to] = ends.map((end) => {
    if (end === "environment") return undefined;
    return end === "composed" && isOfEnvironment ? other : schemas[end];
  });
  const faults: Fault[] = [];
  const reach = (key: Path, definition: Definition | undefined): SchemaNode | undefined =>
    nodeAt(manifest, [...at, ...key], definition, faults);

  for (const index of listAt(patch, "combine", "variables").keys())
    reach(["combine", "variables", index, "fromFieldPath"], from);
  const source = reach(["fromFieldPath"], from);
  const key = textAt(patch, "toFieldPath") ? "toFieldPath" : "fromFieldPath";
  if (key === "fromFieldPath" && faults.length > 0) return faults;
  const [given, wanted] = [resultOf(patch, source), reach([key], to)];
  if (given && wanted?.type && !wanted.anyType && !fits(given, wanted.type)) {
    const problem = `this field of ${to?.kind ?? ""} is of type ${wanted.type}, and the patch writes type ${given}`;
    faults.push(issueAt("composition", "TypeInvalid", [...at, key], `${problem}; add a convert transform`));
  }
  return faults;
}

/** The schema of the field that a path in a Composition names. It adds to `faults` where there is no such field. */
export function nodeAt(
  { object, unknowns = [] }: Manifest,
  at: Path,
  definition: Definition | undefined,
  faults: Fault[],
): SchemaNode | undefined {
  const text = textAt(object, ...at);
  if (!text || unknowns.some(({ path }) => startsWith(at, path))) return undefined;
  const path = parseFieldPath(text);
  const end = path
    ? definition && follow(definition, path)
    : { problem: `must be a path such as ${fieldName(["spec", "ports", 0, "name"])}` };
  if (!end || "node" in end) return end?.node;
  faults.push(issueAt("composition", "Invalid", at, end.problem));
  return undefined;
}

function endsOf(patch: unknown): [End, End] | undefined {
  return OF_RESOURCE.get(textAt(patch, "type") || "FromCompositeFieldPath");
}

/** The type of what a patch writes, where that does not depend on the value. */
function resultOf(patch: unknown, source: SchemaNode | undefined): SchemaType | undefined {
  const last = listAt(patch, "transforms").at(-1);
  if (textAt(last, "type") === "convert") return CONVERSIONS.get(textAt(last, "convert", "toType"));
  if (last !== undefined) return textAt(last, "type") === "string" ? "string" : undefined;
  if (textAt(patch, "combine", "strategy") === "string") return "string";
  return source?.anyType || textAt(patch, "fromFieldPath").includes(`[${EVERY_ITEM}]`) ? undefined : source?.type;
}

function fits(given: SchemaType, wanted: SchemaType): boolean {
  const holds = (type: SchemaType): string[] =>
    type === "intOrString" || type === "quantity" ? ["number", "string"] : [type === "integer" ? "number" : type];
  return holds(given).some((type) => holds(wanted).includes(type));
}
