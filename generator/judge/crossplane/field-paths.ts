// Crossplane's paths, such as `spec.ports[0].name` or `metadata.labels[example.com/tier]`.

import { fieldName, getOwn } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { nodeOf, type Schema, type SchemaNode } from "../../../runtime/schema.js";
import { nearest } from "../../../runtime/suggest.js";
import { OBJECT_META } from "../../../runtime/validate/metadata-schema.js";
import type { Definition } from "../../model/types.js";
import { tableOf } from "../engine.js";

export const EVERY_ITEM = "*";

const STEP = /\[["']?([^\]]*?)["']?\]|[^.[\]]+/g;
const WELL_FORMED = /^(?:[^.[\]]+|\[[^[\]]+\])(?:\.[^.[\]]+|\.?\[[^[\]]+\])*$/;

/** Nothing for a text that Crossplane could not parse. */
export function parseFieldPath(text: string): Path | undefined {
  if (!WELL_FORMED.test(text)) return undefined;
  return Array.from(text.matchAll(STEP), ([whole, key = whole]) => (/^\d+$/.test(key) ? Number(key) : key));
}

/** Where a path ends: at a node of the schema, which is empty below an open field, or at a step that cannot be taken. */
export type PathEnd = { node: SchemaNode } | { problem: string };

export function follow(definition: Definition, path: Path): PathEnd {
  let node = nodeOf(tableOf(definition).schema);
  for (const [index, step] of path.entries()) {
    if (node.metadata === "object") node = OBJECT_META;
    const isOpen = node.preserveUnknown ?? definition.keepsUnknownFields ?? (!node.type || node.anyType);
    const next = childOf(node, step);
    if (next) {
      node = nodeOf(next);
      continue;
    }
    const isBare = definition.flavor === "builtin" && !node.properties && node.type === "object";
    if (isBare || (isOpen && (node.type ?? "object") === "object")) return { node: {} };
    const place = index > 0 ? `${fieldName(path.slice(0, index))} of ${definition.kind}` : definition.kind;
    if (node.type === "array") return { problem: `${place} is a list, so an index such as [0] has to follow it` };
    if (node.type !== "object") return { problem: `${place} is of type ${node.type ?? "any"}, and has no fields` };
    const meant = nearest(String(step), Object.keys(node.properties ?? {}));
    const advice = meant === undefined ? "" : `; did you mean ${JSON.stringify(meant)}?`;
    return { problem: `${place} has no field ${JSON.stringify(String(step))}${advice}` };
  }
  return { node };
}

function childOf(node: SchemaNode, step: string | number): Schema | undefined {
  if (node.type === "array") return typeof step === "number" || step === EVERY_ITEM ? (node.items ?? {}) : undefined;
  if (node.type !== "object") return undefined;
  const declared = getOwn(node.properties, String(step)) as Schema | undefined;
  return declared ?? node.additionalProperties ?? (step === EVERY_ITEM ? {} : undefined);
}
