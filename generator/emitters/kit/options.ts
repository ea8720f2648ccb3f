export interface GenerateOptions {
  /** How relative imports end in loose output. The default is `js`. */
  importExtension?: "js" | "ts" | "none" | undefined;
  /** Makes a publishable package, of JavaScript and declarations, instead of loose TypeScript. */
  package?: { name: string; version?: string | undefined } | undefined;
}
