// The site's scripts are type-checked against this file too, so it imports nothing.

/** What the site searches. Field paths are not listed: they are the ways through a graph of shared shapes. */
export interface SearchIndex {
  /** Steps of anchors. */
  steps: string[];
  /** Descriptions, each once. The first is empty. */
  texts: string[];
  /** The names of types that are not named after their path, such as `PodSpec`. The first is empty. */
  types: string[];
  /** What enums and descriptions list. The first is empty. */
  values: string[][];
  /** Shape 0 is empty, and a shape holds only earlier ones. */
  shapes: IndexedField[][];
  kinds: IndexedKind[];
}

/** Positions in the index's lists. */
export type IndexedField = [step: number, shape: number, text: number, type: number, values?: number];

export interface IndexedKind {
  kind: string;
  group: string;
  version: string;
  page: string;
  aliases: string[];
  shape: number;
  text: number;
  older?: true;
  deprecated?: true;
  /** Its fields are the operations of an API. */
  operations?: true;
}
