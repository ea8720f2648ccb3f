import { append } from "../../base/lists.js";
import type { GeneratedFile } from "../../base/files.js";
import { compareText } from "../../base/order.js";
import {
  declarationsForImport,
  type FileForm,
  formsOf,
  header,
  importSuffix,
  NO_CHECK,
  specifier,
} from "./module-format.js";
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
  /** A value that is read while the module loads. */
  isEager: boolean;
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
  private readonly sections: ((form: FileForm) => string)[] = [];

  /** `path` has no extension. `reserved` are names that the module is going to declare. */
  constructor(path: string, options: GenerateOptions, reserved: Iterable<string> = []) {
    this.path = path;
    this.options = options;
    this.isTyped = formsOf(options).includes("ts");
    this.taken = new Set([...reserved, "exports", "require"]);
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
    return this.use(symbol, "asValue", true);
  }

  /** As `value`, for use inside functions only. Modules that refer to each other in this way can do so in a circle. */
  deferredValue(symbol: CodeSymbol): string {
    return this.use(symbol, "asValue");
  }

  importedModules(): string[] {
    return [...this.imports.keys()];
  }

  /** Declarations of types, which JavaScript leaves out. */
  addTypes(text: string): void {
    this.sections.push((form) => (isCode(form) ? "" : text));
  }

  /** Code that the module does not export, which declarations leave out. */
  addCode(text: string): void {
    this.sections.push((form) => (form === "d.cts" ? "" : text));
  }

  addConstant(constant: Constant): void {
    this.sections.push((form) => printConstant(constant, form));
  }

  /** Exports other modules' symbols, each as both a type and a value. */
  addExports(symbols: CodeSymbol[]): void {
    const modules = new Map<string, string[]>();
    for (const { module, name } of symbols) append(modules, module, name);
    const print = (form: FileForm, module: string, names: string[]): string =>
      form === "cjs"
        ? names.map((name) => `exports.${name} = require(${this.specifierOf(module, form)}).${name};\n`).join("")
        : this.bindings("export", names, module, form);
    this.sections.push((form) => [...modules].map(([module, names]) => print(form, module, names)).join(""));
  }

  /** Exports other modules' types, each under its own name or under `as`. */
  addTypeExports(symbols: (CodeSymbol & { as?: string })[]): void {
    const modules = new Map<string, string[]>();
    for (const { module, name, as = name } of symbols) {
      modules.set(module, [...(modules.get(module) ?? []), as === name ? name : `${name} as ${as}`]);
    }
    this.sections.push((form) =>
      isCode(form)
        ? ""
        : [...modules].map(([module, names]) => this.bindings("export type", names, module, form)).join(""),
    );
  }

  /** Exports every type of some other modules. */
  addAllTypesOf(modules: string[]): void {
    this.sections.push((form) =>
      isCode(form) ? "" : modules.map((module) => `export type * from ${this.specifierOf(module, form)};\n`).join(""),
    );
  }

  /** Adds a member to an interface of a module that this one imports from. */
  addToInterface({ module, name }: CodeSymbol, key: string, type: string): void {
    const body = `  interface ${name} {\n    ${quote(key)}: ${type};\n  }\n`;
    this.sections.push((form) =>
      isCode(form) ? "" : `declare module ${this.specifierOf(module, form)} {\n${body}}\n`,
    );
  }

  /** `subject` is what the header says the module was generated from. */
  print(subject?: string, { noCheck = false } = {}): GeneratedFile[] {
    const files = formsOf(this.options).map((form) => {
      const body = this.sections.map((print) => print(form));
      // A `require` copies values as they are then, so it waits until this module has set its own, where it can.
      const sections =
        form === "cjs"
          ? [`"use strict";\n${this.printRequires(true)}`, ...body, this.printRequires(false)]
          : [this.printImports(form), ...body];
      const code = sections.filter(Boolean).join("\n") || "export {};\n";
      const head = header(subject) + (noCheck && form === "ts" ? NO_CHECK : "");
      return { path: `${this.path}.${form}`, content: `${head}\n${code}`, isRegular: true as const };
    });
    return [...files, ...declarationsForImport(this.path, this.options)];
  }

  private use({ module, name }: CodeSymbol, as: "asType" | "asValue", isEager = false): string {
    if (module === this.path) return name;
    let imported = this.imports.get(module);
    if (!imported) this.imports.set(module, (imported = new Map<string, Imported>()));
    let entry = imported.get(name);
    if (!entry) {
      const local = claim(this.taken.has(name) ? `${name}_` : name, this.taken);
      imported.set(name, (entry = { local, asType: false, asValue: false, isEager }));
    }
    entry[as] = true;
    entry.isEager ||= isEager;
    return entry.local;
  }

  private printImports(form: FileForm): string {
    const statements = [...this.imports]
      .sort(([a], [b]) => compareText(a, b))
      .map(([module, imported]) => {
        const used = [...imported]
          .filter(([, entry]) => form === "ts" || (form === "js" ? entry.asValue : entry.asType))
          .sort(([a], [b]) => compareText(a.toLowerCase(), b.toLowerCase()));
        const onlyTypes = form === "d.cts" || used.every(([, entry]) => !entry.asValue);
        const names = used.map(
          ([name, { local, asValue }]) =>
            `${onlyTypes || asValue ? "" : "type "}${name}${local === name ? "" : ` as ${local}`}`,
        );
        return names.length > 0 ? this.bindings(onlyTypes ? "import type" : "import", names, module, form) : "";
      });
    return statements.join("");
  }

  private printRequires(areEager: boolean): string {
    const statements = [...this.imports].map(([module, imported]) => {
      const used = [...imported].filter(([, { asValue, isEager }]) => asValue && isEager === areEager);
      const names = used.map(([name, { local }]) => (local === name ? name : `${name}: ${local}`));
      return names.length > 0 ? `const { ${names.join(", ")} } = require(${this.specifierOf(module, "cjs")});\n` : "";
    });
    return statements.join("");
  }

  private specifierOf(module: string, form: FileForm): string {
    return quote(specifier(this.path, module, importSuffix(this.options, form)));
  }

  private bindings(keyword: string, names: string[], module: string, form: FileForm): string {
    const from = this.specifierOf(module, form);
    const line = `${keyword} { ${names.join(", ")} } from ${from};\n`;
    if (line.length <= LINE_WIDTH + 1 || names.length === 1) return line;
    return `${keyword} {\n${names.map((name) => `  ${name},\n`).join("")}} from ${from};\n`;
  }
}

function isCode(form: FileForm): boolean {
  return form === "js" || form === "cjs";
}

function printConstant({ doc, name, type, call, arguments: values }: Constant, form: FileForm): string {
  if (form === "d.cts") return `${docComment(doc)}export declare const ${name}: ${type};\n`;
  const lead = `${form === "cjs" ? "" : "export "}const ${name}${form === "ts" ? `: ${type}` : ""} =`;
  // The annotation lets a bundler drop a kind that is imported but not used.
  const callee = `/* @__PURE__ */ ${call}`;
  const flat = `${callee}(${values.join(", ")});`;
  const spread = (indent: string): string =>
    `${callee}(\n${values.map((value) => `  ${value},\n`.replace(/^(?=.)/gm, indent)).join("")}${indent});`;
  const layouts = [` ${flat}`, `\n  ${flat}`, ` ${spread("")}`];
  const fits = (layout: string): boolean => (lead + layout).split("\n").every((line) => line.length <= LINE_WIDTH);
  const isFlat = !flat.includes("\n");
  const layout =
    (values.length === 1 && flat.includes("\n") ? layouts[0] : layouts.slice(isFlat ? 0 : 2).find(fits)) ??
    `\n  ${spread("  ")}`;
  return `${docComment(doc)}${lead}${layout}\n${form === "cjs" ? `exports.${name} = ${name};\n` : ""}`;
}
