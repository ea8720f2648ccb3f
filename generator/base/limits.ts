/** Bounds on one input file. They keep a broken or hostile file from stalling a run. */
export const LIMITS = {
  fileBytes: 256 * 1024 * 1024,
  /** Levels of YAML or JSON nesting. One level of a schema takes two. */
  nesting: 256,
  /** Nodes that aliases and merge keys may add to one document. */
  aliasNodes: 1_000_000,
  /** Schemas that one OpenAPI document may come to once its `allOf`s are merged. */
  expandedSchemas: 1_000_000,
} as const;
