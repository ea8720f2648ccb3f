import type { GeneratedFile } from "../../base/files.js";
import { compareText } from "../../base/order.js";
import { type Form, formsOf, header, importSuffix, specifier } from "./module-format.js";
import { claim } from "./names.js";
import type { GenerateOptions } from "./options.js";
import type { CodeSymbol } from "./symbols.js";
import { docComment, LINE_WIDTH, quote } from "./text.js";

/** An exported value that a call makes. The call is marked pure, so a bundler drops a constant that goes unused. */
export interface Constant {
  doc: string;
  name: string;
  type: string;
  call: string;
  arguments: string[];
}

interface Imported {
  local: string;
  asType: boolean;
  asValue: boolean;
}

/**
 * One generated module. An emitter declares its symbols and refers to those of other modules; this works out the
 * imports, renames what would clash, and prints the module in each form that the output needs.
 */
export class ModuleFile {
  readonly path: string;
  /** Whether code given to `addCode` is TypeScript. In a package it is JavaScript. */
  readonly isTyped: boolean;
  private readonly options: GenerateOptions;
  private readonly taken: Set<string>;
  private readonly imports = new Map<string, Map<string, Imported>>();
  private readonly sections: ((form: Form) => string)[] = [];

  /** `path` has no extension. `reserved` are names that the module is going to declare. */
  constructor(path: string, options: GenerateOptions, reserved: Iterable<string> = []) {
    this.path = path;
    this.options = options;
    this.isTyped = formsOf(options).includes("ts");
    this.taken = new Set(reserved);
  }

  /** Takes a name in this module, with a number after it if it is not free. */
  declare(name: string): CodeSymbol {
    return { module: this.path, name: claim(name, this.taken) };
  }

  /** The name under which this module knows a type. One from another module is imported. */
  type(symbol: CodeSymbol): string {
    return this.use(symbol, "asType");
  }

  value(symbol: CodeSymbol): string {
    return this.use(symbol, "asValue");
  }

  importedModules(): string[] {
    return [...this.imports.keys()];
  }

  /** Declarations of types, which JavaScript leaves out. */
  addTypes(text: string): void {
    this.sections.push((form) => (form === "js" ? "" : text));
  }

  /** Code that the module does not export, which declarations leave out. */
  addCode(text: string): void {
    this.sections.push((form) => (form === "d.ts" ? "" : text));
  }

  addConstant(constant: Constant): void {
    this.sections.push((form) => printConstant(constant, form));
  }

  /** Exports other modules' symbols, each as both a type and a value. */
  addExports(symbols: CodeSymbol[]): void {
    const modules = new Map<string, string[]>();
    for (const { module, name } of symbols) if (!modules.get(module)?.push(name)) modules.set(module, [name]);
    this.sections.push(() => [...modules].map(([module, names]) => this.bindings("export", names, module)).join(""));
  }

  addTypeExports(names: string[], module: string): void {
    this.sections.push((form) => (form === "js" ? "export {};\n" : this.bindings("export type", names, module)));
  }

  /** `subject` is what the header says the module was generated from. */
  print(subject?: string): GeneratedFile[] {
    return formsOf(this.options).map((form) => {
      const sections = [header(subject), this.printImports(form), ...this.sections.map((print) => print(form))];
      return { path: `${this.path}.${form}`, content: sections.filter(Boolean).join("\n") };
    });
  }

  private use({ module, name }: CodeSymbol, as: "asType" | "asValue"): string {
    if (module === this.path) return name;
    let imported = this.imports.get(module);
    if (!imported) this.imports.set(module, (imported = new Map<string, Imported>()));
    let entry = imported.get(name);
    if (!entry) {
      const local = claim(this.taken.has(name) ? `${name}_` : name, this.taken);
      imported.set(name, (entry = { local, asType: false, asValue: false }));
    }
    entry[as] = true;
    return entry.local;
  }

  private printImports(form: Form): string {
    const statements = [...this.imports]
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
        return names.length > 0 ? this.bindings(onlyTypes ? "import type" : "import", names, module) : "";
      });
    return statements.join("");
  }

  private bindings(keyword: string, names: string[], module: string): string {
    const from = quote(specifier(this.path, module, importSuffix(this.options)));
    const line = `${keyword} { ${names.join(", ")} } from ${from};\n`;
    if (line.length <= LINE_WIDTH + 1 || names.length === 1) return line;
    return `${keyword} {\n${names.map((name) => `  ${name},\n`).join("")}} from ${from};\n`;
  }
}

function printConstant({ doc, name, type, call, arguments: values }: Constant, form: Form): string {
  if (form === "d.ts") return `${docComment(doc)}export declare const ${name}: ${type};\n`;
  const lead = `export const ${name}${form === "ts" ? `: ${type}` : ""} =`;
  // The annotation lets a bundler drop a kind that is imported but not used.
  const callee = `/* @__PURE__ */ ${call}`;
  const flat = `${callee}(${values.join(", ")});`;
  const spread = (indent: string): string =>
    `${callee}(\n${values.map((value) => `  ${value},\n`.replace(/^(?=.)/gm, indent)).join("")}${indent});`;
  const layouts = [` ${flat}`, `\n  ${flat}`, ` ${spread("")}`];
  const fits = (layout: string): boolean => (lead + layout).split("\n").every((line) => line.length <= LINE_WIDTH);
  const isFlat = !flat.includes("\n");
  const layout = layouts.slice(isFlat ? 0 : 2).find(fits) ?? `\n  ${spread("  ")}`;
  return `${docComment(doc)}${lead}${layout}\n`;
}
