import { InputError } from "../../base/errors.js";

export const PRODUCTS = ["types", "builders", "validators", "json-schema"] as const;

export type Product = (typeof PRODUCTS)[number];

export interface GenerateOptions {
  /** What to generate. The default is `types`, `builders` and `validators`, and each of the last two brings the first. */
  emit?: Product[] | undefined;
  /** How relative imports end in loose output. The default is `js`. */
  importExtension?: "js" | "ts" | "none" | undefined;
  /** Makes a publishable package, of JavaScript and declarations, instead of loose TypeScript. */
  package?: { name: string; version?: string | undefined } | undefined;
}

export function checkProducts({ emit = ["types"], ...options }: GenerateOptions): void {
  const stray = emit.length > 0 ? emit.find((word) => !PRODUCTS.includes(word)) : "";
  if (stray !== undefined) {
    throw new InputError(`--emit does not take ${JSON.stringify(stray)}`, {
      hint: `Choose among ${PRODUCTS.join(", ")}.`,
    });
  }
  if (options.package && !emitsTypeScript({ emit })) {
    throw new InputError("a package needs types", { hint: "Add types to --emit, or leave --package out." });
  }
}

export function emits({ emit }: GenerateOptions, product: Product): boolean {
  return emit ? emit.includes(product) : product !== "json-schema";
}

export function emitsTypeScript(options: GenerateOptions): boolean {
  return emits(options, "types") || emits(options, "builders") || emits(options, "validators");
}
