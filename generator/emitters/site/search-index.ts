import type { FieldNode } from "./field-tree.js";
import { kindPage } from "./links.js";
import type { Site } from "./site.js";

/** What `assets/ranking.js` searches. Field paths are not listed: they are the ways through a graph of shared shapes. */
export interface SearchIndex {
  /** Steps of anchors. */
  steps: string[];
  /** Each is pairs of a step and the shape inside it. Shape 0 is empty, and a shape holds only earlier ones. */
  shapes: number[][];
  kinds: {
    kind: string;
    group: string;
    version: string;
    page: string;
    aliases: string[];
    shape: number;
    older?: true;
  }[];
}

export function searchIndex(site: Site): SearchIndex {
  const steps = new Map<string, number>();
  const shapes = new Map<string, number>([["[]", 0]]);
  const numberIn = (numbers: Map<string, number>, key: string): number =>
    numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;

  const shapeByNode = new Map<FieldNode, number>();
  const shapeOf = (occurrence: FieldNode): number => {
    const node = occurrence.sameAs ?? occurrence;
    if (node.children.length === 0) return 0;
    if (!shapeByNode.has(node)) {
      // Until it is known, a shape is empty: so a recursive one is searched once around.
      shapeByNode.set(node, 0);
      const stepOf = ({ anchor }: FieldNode): string => anchor.slice(anchor.lastIndexOf(".") + 1);
      const pairs = node.children.flatMap((child) => [numberIn(steps, stepOf(child)), shapeOf(child)]);
      shapeByNode.set(node, numberIn(shapes, JSON.stringify(pairs)));
    }
    return shapeByNode.get(node) ?? 0;
  };

  const kinds = site.groups.flatMap((group) =>
    group.kinds.flatMap((kind) =>
      kind.versions.map(({ definition, tree }, position) => ({
        kind: definition.kind,
        group: group.name,
        version: definition.version,
        page: kindPage(definition),
        aliases: definition.resource ? [definition.resource.plural, ...definition.resource.shortNames] : [],
        shape: shapeOf(tree),
        ...(position > 0 && { older: true as const }),
      })),
    ),
  );
  return { steps: [...steps.keys()], shapes: [...shapes.keys()].map((key) => JSON.parse(key) as number[]), kinds };
}
