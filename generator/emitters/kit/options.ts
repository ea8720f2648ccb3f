import { InputError } from "../../base/errors.js";

export const PRODUCTS = ["types", "builders", "validators", "controller", "testing", "json-schema"] as const;

export type Product = (typeof PRODUCTS)[number];

const DEFAULT_PRODUCTS: Product[] = ["types", "builders", "validators"];

/** The products that are entries of the runtime, beside the client. */
export const OPERATOR_ENTRIES: Product[] = ["controller", "testing"];

export interface GenerateOptions {
  /** What to generate. The default is `types`, `builders` and `validators`. Each brings those that it needs. */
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
  if (!emit) return DEFAULT_PRODUCTS.includes(product);
  return emit.includes(product) || (product === "validators" && emit.includes("testing"));
}

export function emitsTypeScript(options: GenerateOptions): boolean {
  return PRODUCTS.some((product) => product !== "json-schema" && emits(options, product));
}
