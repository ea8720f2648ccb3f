import type { ImportDeclarationStructure, OptionalKind, VariableStatementStructure } from "ts-morph";
import { identifierOf, modulePath } from "../../emitters/kit/names.js";
import { compareText } from "../../model/query.js";
import type { Constant } from "./constants.js";
import { HELPERS, type Names } from "./names.js";
import type { Link } from "./references.js";
import type { ModuleOptions } from "./types.js";

export interface ModuleContent {
  names: Names;
  links: Link[];
  /** In the order of their declarations. */
  constants: Constant[];
}

/** Prints the module with ts-morph, and formats it with the Prettier config that covers where it is going. */
export async function printModule(content: ModuleContent, options: ModuleOptions): Promise<string> {
  const [{ Project, StructureKind, VariableDeclarationKind }, prettier] = await Promise.all([
    import("ts-morph"),
    import("prettier"),
  ]);
  const file = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true }).createSourceFile("module.ts", {
    statements: [
      ...importsOf(content, options).map(
        (declaration) => ({ ...declaration, kind: StructureKind.ImportDeclaration }) as const,
      ),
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
        expression: `[${[...content.names.constants.values()].join(", ")}]`,
      },
    ],
  });
  const config = await prettier.resolveConfig(options.out ?? "manifests.ts", { editorconfig: true });
  return prettier.format(file.getFullText(), { ...config, parser: "typescript", embeddedLanguageFormatting: "off" });
}

function importsOf(
  { names, links }: ModuleContent,
  options: ModuleOptions,
): OptionalKind<ImportDeclarationStructure>[] {
  const kinds = [...names.kinds].map(([definition, local]) => {
    const name = identifierOf(definition);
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
