import { readdirSync, readFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import type { Options } from "prettier";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import type { GeneratedFile } from "../base/files.js";
import { PiecewiseFormatter } from "./piecewise-format.js";

/** Prettier runs on a folder when asked to, or when a config covers the folder and no ignore file excludes it. */
export async function usesPrettier(out: string, wanted: boolean | undefined): Promise<boolean> {
  if (wanted === false || (!wanted && !mayHaveConfig(resolve(out)))) return false;
  const prettier = await import("prettier");
  const sample = resolve(out, "index.ts");
  await prettier.clearConfigCache();
  const configFile = await prettier.resolveConfigFile(sample);
  if (!wanted) {
    if (!configFile) return false;
    const ignorePath = [dirname(configFile), "."].map((folder) => join(folder, ".prettierignore"));
    if ((await prettier.getFileInfo(sample, { ignorePath, resolveConfig: false })).ignored) return false;
  }
  await explained(configFile ?? out, () => prettier.resolveConfig(sample, { editorconfig: true }));
  return true;
}

/** Whether a folder or one above it has anything that Prettier might take for a config. It saves loading Prettier to ask. */
function mayHaveConfig(folder: string): boolean {
  const mentionsPrettier = (name: string): boolean =>
    /prettier/i.test(/^package\.(json|yaml)$/i.test(name) ? readFileSync(join(folder, name), "utf8") : name);
  try {
    if (readdirSync(folder).some(mentionsPrettier)) return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") return true;
  }
  return dirname(folder) !== folder && mayHaveConfig(dirname(folder));
}

/** A text that changes whenever a file's formatting could. Nothing with plugins, whose code may change unseen. */
export async function formattingOf(file: string): Promise<string | undefined> {
  return fingerprintOf(await explained(file, () => settingsOf(resolve(file))));
}

async function fingerprintOf(settings: Options): Promise<string | undefined> {
  return settings.plugins?.length
    ? undefined
    : digestOf(JSON.stringify([(await import("prettier")).version, settings]));
}

/** Formatting its own output can change it again, and `prettier --check` would then refuse it. */
const MOST_PASSES = 4;

const piecewise = new Map<string, PiecewiseFormatter>();

/** `formatting` is what `formattingOf` gives for the file. */
export function format(
  generated: GeneratedFile,
  file: string,
): Promise<{ text: string; formatting: string | undefined }> {
  return explained(file, async () => {
    const settings = await settingsOf(resolve(file));
    return { text: await formatWith(generated, resolve(file), settings), formatting: await fingerprintOf(settings) };
  });
}

async function formatWith(
  { content, isRegular, isVerbatim }: GeneratedFile,
  filepath: string,
  settings: Options,
): Promise<string> {
  const { plugins = [], parser, requirePragma, insertPragma, objectWrap } = settings;
  const isOrdinary = plugins.length === 0 && !parser && !requirePragma && !insertPragma && objectWrap !== "collapse";
  const { indent, lineBreak } = layoutOf(settings);
  if (isVerbatim && isOrdinary) return shielded(content, settings.semi).replaceAll("\n", lineBreak);
  if (!isRegular || !isOrdinary) return formatForGood(content, { ...settings, filepath });
  const key = JSON.stringify([settings, extname(filepath)]);
  const formatCode = async (code: string): Promise<string> =>
    (await import("prettier")).format(code, { ...settings, filepath, endOfLine: "lf" });
  const { tabWidth: indentWidth = 2, printWidth: lineWidth = 80, quoteProps } = settings;
  const style = { indent, indentWidth, lineWidth, quotesKeysTogether: quoteProps === "consistent" };
  const formatter = piecewise.get(key) ?? new PiecewiseFormatter(formatCode, style);
  piecewise.set(key, formatter);
  return (await formatter.formatModule(content)).replaceAll("\n", lineBreak);
}

/**
 * Code that Prettier leaves as it is, made without running it. Prettier has no comment for ignoring a whole file, and
 * still decides on the semicolon that ends an ignored statement.
 */
function shielded(code: string, semicolons = true): string {
  const ended = semicolons ? code : code.replace(/;(?=\n+(?:[\w/]|$))/g, "");
  return ended.replace(/^(?=[\w"])/gm, "// prettier-ignore\n");
}

/** How a file is to be indented and its lines ended. */
export interface Layout {
  indent: string;
  lineBreak: string;
}

export function layoutAt(file: string): Promise<Layout> {
  return explained(file, async () => layoutOf(await settingsOf(resolve(file))));
}

function layoutOf({ useTabs, tabWidth = 2, endOfLine }: Options): Layout {
  const lineBreak = endOfLine === "crlf" ? "\r\n" : endOfLine === "cr" ? "\r" : "\n";
  return { indent: useTabs ? "\t" : " ".repeat(tabWidth), lineBreak };
}

async function settingsOf(filepath: string): Promise<Options> {
  return (await (await import("prettier")).resolveConfig(filepath, { editorconfig: true })) ?? {};
}

async function formatForGood(content: string, options: Options): Promise<string> {
  const prettier = await import("prettier");
  let text = content;
  try {
    for (let passes = 0, before = ""; text !== before && passes < MOST_PASSES; passes++) {
      [before, text] = [text, await prettier.format(text, options)];
    }
  } catch (error) {
    if ((error as Error).name !== "UndefinedParserError") throw error;
  }
  return text;
}

async function explained<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new InputError(`Prettier failed: ${cause}`, { file, hint: "Correct its config, or pass --no-prettier." });
  }
}
