import type { BuilderMembers } from "../../../runtime/builder-names.js";
import { getOwn, without } from "../../../runtime/objects.js";
import type { Definition, Field, NamedRef, ObjectType, Operation, Type, UnionType } from "../../model/types.js";
import { builderMembersOf, hasBuilder } from "../kit/builder-members.js";
import { enforcedIn } from "./enforced.js";
import { anchorStep } from "./links.js";
import { impliedMetadataFields } from "./metadata-fields.js";
import type { Enforced } from "./probes.js";
import { sideSchemasOf } from "./side-schemas.js";

/** A page with more fields than this writes each shape once. Recursive types always have more. */
const MOST_FIELDS_IN_FULL = 400;
const METADATA_NOTE = "Holds `name` or `generateName`, labels and annotations.";
const SCHEMA_NOTE = "Its schema requires it, and so does its TypeScript type. The API server does not.";

export interface FieldNode {
  field: Field;
  /** Not a key of the object: an alternative of a union, the stand-in for undeclared keys, or a side schema. */
  role?: "alternative" | "other keys" | "side schema";
  /** A field of all metadata, or one inside it, which the schema does not list. */
  implied?: true;
  anchor: string;
  /** What a built-in kind's own checks add to its schema here. `field` has been given what always holds. */
  enforced?: Enforced | undefined;
  /** The field's type, then what its names, lists and maps lead to. */
  layers: Type[];
  /** The content of an operation's request or successful response. Its fields show, though its schema has a page. */
  isMessage?: true;
  /** Absent where no builder reaches. */
  builder?: BuilderMembers;
  children: FieldNode[];
  /** Set instead of `children` when an earlier node has the same ones. */
  sameAs?: FieldNode;
}

/** The page of a named type that is a definition of its own. Such a type is linked to, not written out. */
export type OwnPage = (type: NamedRef) => Definition | undefined;

/** A definition's fields, under a nameless root. It grows with distinct shapes, however many paths lead to them. */
export function fieldTree(definition: Definition, ownPage: OwnPage): FieldNode {
  const enforced = enforcedIn(definition);
  const root = (): FieldNode => ({
    field: { name: "", type: definition.root },
    anchor: "",
    enforced,
    layers: layersOf(definition.root, definition, ownPage),
    ...(hasBuilder(definition) && !definition.operations && { builder: { enter: "" } }),
    children: [],
  });
  const grow = (node: FieldNode): FieldNode[] => (node.children = childrenOf(node, definition, ownPage));

  const full = [root()];
  let declared = 1;
  for (const node of full) {
    for (const child of grow(node)) {
      full.push(child);
      if (!child.implied) declared++;
    }
    if (declared > MOST_FIELDS_IN_FULL) break;
  }
  if (declared <= MOST_FIELDS_IN_FULL) return full[0]!;

  // Breadth first, so that a shape is written out where it is nearest the root.
  const shared = [root()];
  const firstWithShape = new Map<string, FieldNode>();
  for (const node of shared) {
    // Two operations with the same parts still differ in their examples.
    const shape = operationOf(node, definition) ? node.anchor : shapeOf(node);
    if (shape === undefined) continue;
    const first = firstWithShape.get(shape);
    if (first) node.sameAs = first;
    else for (const child of grow(node)) shared.push(child);
    if (!first && node.children.length > 0) firstWithShape.set(shape, node);
  }
  return shared[0]!;
}

/** The nodes that a page writes out, the shallowest first, without the root. */
export function descendants(node: FieldNode): FieldNode[] {
  const nodes = [...node.children];
  for (const { children } of nodes) for (const child of children) nodes.push(child);
  return nodes;
}

export function descriptionOf({ layers }: FieldNode): string | undefined {
  return layers.find((layer) => layer.description)?.description;
}

const operationsByName = new WeakMap<Operation[], Map<string, Operation>>();

/** The operation that a node stands for, on the page of a document's operations. */
export function operationOf({ field, anchor }: FieldNode, { operations }: Definition): Operation | undefined {
  if (!operations || anchor.includes(".")) return undefined;
  let byName = operationsByName.get(operations);
  byName ??= new Map(operations.map((each) => [`${each.method.toUpperCase()} ${each.path}`, each]));
  operationsByName.set(operations, byName);
  return byName.get(field.name);
}

export function layersOf(type: Type, definition: Definition, ownPage: OwnPage): Type[] {
  const layers: Type[] = [];
  for (let layer: Type | undefined = type; layer && !layers.includes(layer);) {
    layers.push(layer);
    if (layer.type === "list") layer = layer.items;
    else if (layer.type === "map") layer = layer.values;
    else if (layer.type === "named" && !ownPage(layer)) layer = definition.named.get(layer.id)?.type;
    else break;
  }
  return layers;
}

/** The object or union at the end of a node's layers. */
export function containerOf({ layers }: Pick<FieldNode, "layers">): ObjectType | UnionType | undefined {
  const last = layers.at(-1);
  return last?.type === "object" || last?.type === "union" ? last : undefined;
}

function shapeOf(node: FieldNode): string | undefined {
  const container = containerOf(node);
  const sides = node.layers.flatMap(sideSchemasOf);
  if (!container && sides.length === 0) return undefined;
  const own =
    container?.type === "union" ? container.members : [container?.fields, container?.additional, container?.metadata];
  const content = [own, sides, node.enforced?.fields];
  return JSON.stringify([node.builder?.enter !== undefined, node.anchor === "", content]);
}

/** A kind's page opens with `apiVersion` and `kind`. The server needs `metadata`, though schemas do not say so. */
function resourceFields({ fields }: ObjectType): Field[] {
  return fields
    .filter(({ name }) => name !== "apiVersion" && name !== "kind")
    .map((field) => (field.name === "metadata" ? { ...field, required: true, notes: [METADATA_NOTE] } : field));
}

function withEnforced(field: Field, { required, immutable }: Enforced): Field {
  return {
    ...(required === false ? { ...without(field, "required"), notes: [...(field.notes ?? []), SCHEMA_NOTE] } : field),
    ...(required === true && { required }),
    ...(typeof required === "string" && { requiredByRule: required }),
    ...(immutable === true && { immutable: "schema" }),
  };
}

function childrenOf(parent: FieldNode, definition: Definition, ownPage: OwnPage): FieldNode[] {
  const child = (field: Field, step: string): FieldNode => {
    const enforced = parent.enforced?.fields && getOwn(parent.enforced.fields, field.name);
    const isMessage = definition.operations && /^[^.]*\.(body|responses\.2\w\w)$/.test(parent.anchor);
    return {
      field: enforced ? withEnforced(field, enforced) : field,
      anchor: parent.anchor ? `${parent.anchor}.${step}` : step,
      enforced,
      layers: layersOf(field.type, definition, isMessage ? () => undefined : ownPage),
      ...(isMessage && { isMessage: true }),
      children: [],
      ...(parent.implied && { implied: true }),
    };
  };
  const container = containerOf(parent);
  const sides = parent.layers
    .flatMap(sideSchemasOf)
    .map((field, index): FieldNode => ({ ...child(field, `:side${index + 1}`), role: "side schema" }));
  if (!container) return sides;
  if (container.type === "union") {
    const members = container.members.map((type, index): FieldNode => ({
      ...child({ name: `alternative ${index + 1}`, type }, `:${index + 1}`),
      role: "alternative",
    }));
    return [...members, ...sides];
  }

  const members = parent.builder?.enter === undefined ? undefined : builderMembersOf(container, definition);
  const isResource = definition.resource !== undefined && parent.anchor === "";
  const children = (isResource ? resourceFields(container) : container.fields).map((field) => {
    const node = child(field, anchorStep(field.name));
    const builder = members?.get(field.name);
    if (builder) node.builder = builder;
    return node;
  });
  for (const field of impliedMetadataFields(container)) children.push({ ...child(field, field.name), implied: true });
  if (container.additional) {
    children.push({ ...child({ name: "other keys", type: container.additional }, ":other"), role: "other keys" });
  }
  return [...children, ...sides];
}
