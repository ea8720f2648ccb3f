import { join } from "node:path";
import type { ImportDeclarationStructure, OptionalKind, Project, VariableStatementStructure } from "ts-morph";
import type { GeneratedFile } from "../../base/files.js";
import { pascalCase } from "../../../runtime/builder-names.js";
import { groupBy } from "../../base/lists.js";
import { claim, identifierOf, modulePath } from "../../emitters/kit/names.js";
import { compareText } from "../../base/order.js";
import type { ObjectConstant } from "./constants.js";
import { HELPERS, type ConstantNames } from "./names.js";
import type { ObjectLink } from "./references.js";
import { fileOf, fromModule, INDEX, modulePaths } from "./split.js";
import type { ConvertedManifest, ModuleOptions } from "./types.js";

export interface Conversion {
  names: ConstantNames;
  links: ObjectLink[];
  /** In the order of their declarations. */
  constants: Map<ConvertedManifest, ObjectConstant>;
}

type Import = OptionalKind<ImportDeclarationStructure>;

interface ModuleContent {
  imports: Import[];
  constants: ObjectConstant[];
  /** The items of the list that is its default export. */
  exported: string[];
}

export function printModule({ names, links, constants }: Conversion, options: ModuleOptions): Promise<string> {
  const imports = importsOf([...constants.keys()], names, links, options);
  return print(
    { imports, constants: [...constants.values()], exported: [...names.constants.values()] },
    options.out ?? "manifests.ts",
  );
}

/** A module for each input file, and last an index that exports every object. */
export async function printModules(
  { names, links, constants }: Conversion,
  options: ModuleOptions,
): Promise<GeneratedFile[]> {
  const paths = modulePaths([...names.constants.keys()]);
  const extension = options.importExtension === "none" ? "" : `.${options.importExtension ?? "js"}`;
  const [declared, written] = [groupBy(constants.keys(), fileOf), groupBy(names.constants.keys(), fileOf)];
  const linksByFile = groupBy(links, ({ holder }) => fileOf(holder));
  const nameOf = (item: ConvertedManifest): string => names.constants.get(item) ?? "";
  const contents = [...paths].map(([file, path]): [string, ModuleContent] => {
    const [items, own] = [declared.get(file) ?? [], linksByFile.get(file) ?? []];
    const importFrom = isRelative(options.importFrom)
      ? fromModule(path, options.importFrom.replaceAll("\\", "/"))
      : options.importFrom;
    const targets = groupBy(
      new Set(own.map(({ target }) => target).filter((target) => fileOf(target) !== file)),
      fileOf,
    );
    const siblings = [...targets].map(([other, used]) => ({
      moduleSpecifier: fromModule(path, paths.get(other) ?? "") + extension,
      namedImports: used.map(nameOf),
    }));
    const imports = [...importsOf(items, names, own, { ...options, importFrom }), ...siblings];
    return [
      path,
      {
        imports,
        constants: items.flatMap((item) => constants.get(item) ?? []),
        exported: (written.get(file) ?? []).map(nameOf),
      },
    ];
  });
  const taken = new Set<string>();
  const parts = [...paths.values()].map((path) => ({
    moduleSpecifier: `./${path}${extension}`,
    defaultImport: claim(`from${pascalCase(path)}`, taken),
  }));
  contents.push([
    INDEX,
    { imports: parts, constants: [], exported: parts.map(({ defaultImport }) => `...${defaultImport}`) },
  ]);

  const files: GeneratedFile[] = [];
  for (const [path, content] of contents)
    files.push({ path: `${path}.ts`, content: await print(content, join(options.out ?? "", `${path}.ts`)) });
  return files;
}

let project: Project | undefined;

/** Prints a module with ts-morph, and formats it with the Prettier config that covers where it is going. */
async function print(content: ModuleContent, destination: string): Promise<string> {
  const [{ Project, StructureKind, VariableDeclarationKind }, prettier] = await Promise.all([
    import("ts-morph"),
    import("prettier"),
  ]);
  project ??= new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
  const file = project.createSourceFile("module.ts", {
    statements: [
      ...content.imports.map((declaration) => ({ ...declaration, kind: StructureKind.ImportDeclaration }) as const),
      ...content.constants.map(({ name, initializer, above, below }): VariableStatementStructure => ({
        kind: StructureKind.VariableStatement,
        leadingTrivia: ["", "", ...above, ""].join("\n"),
        isExported: true,
        declarationKind: VariableDeclarationKind.Const,
        declarations: [{ name, initializer }],
        trailingTrivia: ["", ...below, ""].join("\n"),
      })),
      {
        kind: StructureKind.ExportAssignment,
        leadingTrivia: "\n\n",
        isExportEquals: false,
        expression: `[${content.exported.join(", ")}]`,
      },
    ],
  });
  const code = file.getFullText();
  file.forget();
  const config = await prettier.resolveConfig(destination, { editorconfig: true });
  // Without a file name, Prettier searches the text for JSX, in time that grows with the square of its lines.
  return prettier.format(code, {
    ...config,
    parser: "typescript",
    filepath: "module.ts",
    embeddedLanguageFormatting: "off",
  });
}

function importsOf(
  items: ConvertedManifest[],
  names: ConstantNames,
  links: ObjectLink[],
  options: ModuleOptions,
): Import[] {
  const kinds = [...new Set(items.map(({ definition }) => definition))].map((definition) => {
    const name = identifierOf(definition);
    const local = names.kinds.get(definition) ?? name;
    const namedImports = [local === name ? { name } : { name, alias: local }];
    return { moduleSpecifier: specifierOf(modulePath(definition), options), namedImports };
  });
  kinds.sort((first, second) => compareText(first.moduleSpecifier, second.moduleSpecifier));
  const helpers = HELPERS.filter((helper) => links.some((link) => link.helper === helper));
  return helpers.length ? [{ moduleSpecifier: specifierOf("index", options), namedImports: helpers }, ...kinds] : kinds;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:[/\\]|$)/.test(specifier);
}

/** A folder's modules are files. A package's are subpath exports, which have no extension. */
function specifierOf(path: string, { importFrom, importExtension }: ModuleOptions): string {
  const base = importFrom.replaceAll("\\", "/").replace(/(?:\/index\.[jt]s|\/+)$/, "");
  const isFolder = importExtension !== undefined || isRelative(base) || base.startsWith("/");
  if (!isFolder) return path === "index" ? base : `${base}/${path}`;
  return `${base}/${path}${importExtension === "none" ? "" : `.${importExtension ?? "js"}`}`;
}
