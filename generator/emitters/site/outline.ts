import { apiVersionOf } from "../../model/query.js";
import type { Definition, Type } from "../../model/types.js";
import type { FieldNode } from "./field-tree.js";
import { presenceOf } from "./marks.js";

/** The outline goes as deep as it can within this many lines. */
const MOST_LINES = 160;
const LONGEST_ENUM = 44;

/** A line reads `indent`, `key`, a colon, `value`, then `comment`. */
export interface OutlineLine {
  indent: string;
  key: string;
  anchor?: string;
  value: string;
  comment: string;
}

/** The schema at a glance: YAML with each field's type in place of its value. */
export function outlineOf(definition: Definition, tree: FieldNode): OutlineLine[] {
  const heading = definition.resource ? { apiVersion: apiVersionOf(definition), kind: definition.kind } : {};
  return [
    ...Object.entries(heading).map(([key, value]) => ({ indent: "", key, value: ` ${value}`, comment: "" })),
    ...linesWithin(tree, "", depthThatFits(tree)),
  ];
}

export function outlineText({ indent, key, value, comment }: OutlineLine): string {
  return `${indent}${key}:${value}${comment}`;
}

function keysOf(node: FieldNode): FieldNode[] {
  return node.children.filter((child) => !child.role && !child.implied);
}

/** Three levels, such as `spec.forProvider.region`, always show. */
function depthThatFits(tree: FieldNode): number {
  let depth = 0;
  let lines = 0;
  for (let level = keysOf(tree); level.length > 0; level = level.flatMap(keysOf), depth++) {
    lines += level.length;
    if (lines > MOST_LINES && depth >= 3) break;
  }
  return depth;
}

function linesWithin(parent: FieldNode, indent: string, depth: number): OutlineLine[] {
  let prefix = indent;
  const lines: OutlineLine[] = [];
  for (const layer of parent.layers) {
    if (layer.type === "list") prefix += "- ";
    if (layer.type !== "map") continue;
    lines.push({ indent: prefix, key: "<key>", value: "", comment: "" });
    prefix = " ".repeat(prefix.length + 2);
  }
  for (const node of keysOf(parent)) {
    const isOpen = depth > 1 && keysOf(node).length > 0;
    const { name } = node.field;
    const presence = presenceOf(node.field);
    lines.push({
      indent: prefix,
      key: /^[A-Za-z_][\w./-]*$/.test(name) ? name : JSON.stringify(name),
      anchor: node.anchor,
      value: isOpen ? "" : ` ${sketch(node.layers)}`,
      comment: presence === "optional" ? "" : ` # ${presence}`,
    });
    prefix = " ".repeat(prefix.length);
    if (isOpen) lines.push(...linesWithin(node, `${prefix}  `, depth - 1));
  }
  return lines;
}

function sketch([type, ...inner]: Type[]): string {
  if (!type) return "{…}";
  switch (type.type) {
    case "object":
      return "{…}";
    case "named":
      return sketch(inner);
    case "list":
      return `[${sketch(inner)}]`;
    case "map":
      return `{string: ${sketch(inner)}}`;
    case "union":
      return [...new Set(type.members.map(({ type: name }) => (name === "named" ? "object" : name)))].join(" | ");
    case "intOrString":
      return "integer | string";
    case "unknown":
      return "any";
    default: {
      const values =
        type.constraints?.enum
          ?.map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
          .join(" | ") ?? "";
      return values.length <= LONGEST_ENUM && /^\w[\w |*./-]*$/.test(values) ? values : type.type;
    }
  }
}
