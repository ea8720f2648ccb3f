import { pascalCase } from "../../../runtime/builder-names.js";
import type { Definition } from "../../model/types.js";
import { descriptionOf, operationOf, type FieldNode } from "./field-tree.js";
import { anchorStep, ANNOTATIONS_ANCHOR, kindPage } from "./links.js";
import type { IndexedField, SearchIndex } from "./search-format.js";
import { shortNamesOf, type Site } from "./site.js";

/** Gives each distinct text the next number. */
class Numbering extends Map<string, number> {
  of(key: string): number {
    return this.get(key) ?? this.set(key, this.size).size - 1;
  }
}

export function searchIndex(site: Site): SearchIndex {
  const steps = new Numbering();
  const texts = new Numbering([["", 0]]);
  const types = new Numbering([["", 0]]);
  const values = new Numbering([["[]", 0]]);
  const shapes = new Numbering([["[]", 0]]);
  const shapeWith = (fields: IndexedField[]): number => shapes.of(JSON.stringify(fields));

  const shapeByNode = new Map<FieldNode, number>();
  const fieldsOf = (node: FieldNode, definition: Definition): IndexedField[] =>
    node.children.map((child) => {
      const listed = values.of(JSON.stringify(valuesOf(child)));
      return [
        steps.of(child.anchor.slice(child.anchor.lastIndexOf(".") + 1)),
        // The fields of a message are found on its schema's own page.
        child.isMessage ? 0 : shapeOf(child.sameAs ?? child, definition),
        texts.of(child.isMessage ? "" : (descriptionOf(child) ?? "")),
        types.of(operationOf(child, definition)?.id ?? typeNameOf(child, definition)),
        ...(listed > 0 ? ([listed] as const) : ([] as const)),
      ];
    });
  const shapeOf = (node: FieldNode, definition: Definition): number => {
    if (node.children.length === 0) return 0;
    if (!shapeByNode.has(node)) {
      // Until it is known, a shape is empty: so a recursive one is searched once around.
      shapeByNode.set(node, 0);
      shapeByNode.set(node, shapeWith(fieldsOf(node, definition)));
    }
    return shapeByNode.get(node) ?? 0;
  };
  /** A page's annotations are searched as the fields of one more field. */
  const annotationsOf = ({ annotations = [] }: Definition): IndexedField[] => {
    const keys = annotations.map((each): IndexedField => [
      steps.of(anchorStep(each.key)),
      0,
      texts.of(each.description),
      0,
    ]);
    return keys.length > 0 ? [[steps.of(ANNOTATIONS_ANCHOR), shapeWith(keys), 0, 0]] : [];
  };

  const kinds = site.groups.flatMap((group) =>
    group.kinds.flatMap((kind) =>
      kind.versions.map(({ definition, tree }, position) => ({
        kind: definition.kind,
        group: group.name,
        version: definition.version,
        page: kindPage(definition),
        aliases: definition.resource ? [definition.resource.plural, ...shortNamesOf(definition)] : [],
        shape: shapeWith([...fieldsOf(tree, definition), ...annotationsOf(definition)]),
        text: texts.of(descriptionOf(tree) ?? ""),
        ...(position > 0 && { older: true as const }),
        ...(definition.resource?.deprecated !== undefined && { deprecated: true as const }),
        ...(definition.operations && { operations: true as const }),
      })),
    ),
  );
  return {
    steps: [...steps.keys()],
    texts: [...texts.keys()],
    types: [...types.keys()],
    values: [...values.keys()].map((key) => JSON.parse(key) as string[]),
    shapes: [...shapes.keys()].map((key) => JSON.parse(key) as IndexedField[]),
    kinds,
  };
}

function valuesOf({ layers }: FieldNode): string[] {
  const all = layers.flatMap((layer) => layer.constraints?.enum ?? (layer.type === "string" && layer.listed?.values));
  return all.filter((value) => typeof value === "string");
}

/** Empty for a type that is named after its path, or that has a page of its own. */
function typeNameOf({ layers }: FieldNode, { named }: Definition): string {
  for (const layer of layers) {
    if (layer.type === "object" && layer.metadata) return layer.metadata === "object" ? "ObjectMeta" : "ListMeta";
    if (layer.type === "object" && layer.coreType) return layer.coreType.slice(layer.coreType.lastIndexOf(".") + 1);
    const target = layer.type === "named" ? named.get(layer.id) : undefined;
    if (target && !target.definedBy) return pascalCase(target.name);
  }
  return "";
}
