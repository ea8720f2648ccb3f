import { posix } from "node:path";
import { compareText } from "../../model/query.js";
import type { GenerateOptions } from "./options.js";
import { claim } from "./names.js";
import { LINE_WIDTH, quote } from "./text.js";

export const RUNTIME_FOLDER = "_runtime";

/** TypeScript source, or the JavaScript and declarations that a package ships in its place. */
export type Form = "ts" | "js" | "d.ts";

interface Imported {
  local: string;
  asType: boolean;
  asValue: boolean;
}

/** How a relative import ends. */
export function importSuffix({ importExtension = "js", package: asPackage }: GenerateOptions): string {
  if (asPackage) return ".js";
  return importExtension === "none" ? "" : `.${importExtension}`;
}

/** The specifier that leads from one module to another. Both are paths in the output, without extensions. */
export function specifier(from: string, to: string, suffix: string): string {
  const path = posix.relative(`/${posix.dirname(from)}`, `/${to}`);
  return `${path.startsWith("../") ? "" : "./"}${path}${suffix}`;
}

/** Collects a module's imports as its code asks for names, and renames those that the module's own names would hide. */
export class Imports {
  private readonly taken: Set<string>;
  private readonly modules = new Map<string, Map<string, Imported>>();

  constructor(taken: Set<string>) {
    this.taken = taken;
  }

  type(module: string, name: string): string {
    const entry = this.entry(module, name);
    entry.asType = true;
    return entry.local;
  }

  value(module: string, name: string): string {
    const entry = this.entry(module, name);
    entry.asValue = true;
    return entry.local;
  }

  runtimeType(module: string, name: string): string {
    return this.type(`${RUNTIME_FOLDER}/${module}`, name);
  }

  runtimeValue(module: string, name: string): string {
    return this.value(`${RUNTIME_FOLDER}/${module}`, name);
  }

  /** The runtime modules imported so far, as paths under `templates/runtime`. */
  runtimeModules(): string[] {
    const prefix = `${RUNTIME_FOLDER}/`;
    return [...this.modules.keys()].filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  }

  print(from: string, suffix: string, form: Form): string {
    const statements = [...this.modules]
      .sort(([a], [b]) => compareText(a, b))
      .map(([module, imported]) => {
        const used = [...imported]
          .filter(([, entry]) => form === "ts" || (form === "js" ? entry.asValue : entry.asType))
          .sort(([a], [b]) => compareText(a.toLowerCase(), b.toLowerCase()));
        const onlyTypes = form === "d.ts" || used.every(([, entry]) => !entry.asValue);
        const names = used.map(
          ([name, { local, asValue }]) =>
            `${onlyTypes || asValue ? "" : "type "}${name}${local === name ? "" : ` as ${local}`}`,
        );
        return names.length > 0
          ? bindings(onlyTypes ? "import type" : "import", names, specifier(from, module, suffix))
          : "";
      });
    return statements.join("");
  }

  private entry(module: string, name: string): Imported {
    let imported = this.modules.get(module);
    if (!imported) this.modules.set(module, (imported = new Map()));
    let entry = imported.get(name);
    if (!entry) {
      const local = claim(this.taken.has(name) ? `${name}_` : name, this.taken);
      imported.set(name, (entry = { local, asType: false, asValue: false }));
    }
    return entry;
  }
}

/** An `import` or `export` of names from a module. */
export function bindings(keyword: string, names: string[], from: string): string {
  const line = `${keyword} { ${names.join(", ")} } from ${quote(from)};\n`;
  if (line.length <= LINE_WIDTH + 1 || names.length === 1) return line;
  return `${keyword} {\n${names.map((name) => `  ${name},\n`).join("")}} from ${quote(from)};\n`;
}
