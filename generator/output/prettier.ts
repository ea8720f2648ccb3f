import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../errors.js";

/**
 * Decides whether Prettier runs on a folder: when asked to, or when a config covers the folder and no ignore file
 * excludes it. If it does, the result is a text that changes whenever its settings do.
 */
export async function prettierSettings(out: string, wanted: boolean | undefined): Promise<string | undefined> {
  if (wanted === false) return undefined;
  const prettier = await import("prettier");
  const sample = resolve(out, "index.ts");
  await prettier.clearConfigCache();
  const configFile = await prettier.resolveConfigFile(sample);
  if (!wanted) {
    if (!configFile) return undefined;
    const ignorePath = [dirname(configFile), "."].map((folder) => join(folder, ".prettierignore"));
    if ((await prettier.getFileInfo(sample, { ignorePath, resolveConfig: false })).ignored) return undefined;
  }
  const settings = await explained(configFile ?? out, () => prettier.resolveConfig(sample, { editorconfig: true }));
  return JSON.stringify([prettier.version, settings, configFile && readFileSync(configFile, "utf8")]);
}

export async function format(content: string, file: string): Promise<string> {
  const prettier = await import("prettier");
  const filepath = resolve(file);
  return explained(file, async () => {
    const settings = await prettier.resolveConfig(filepath, { editorconfig: true });
    try {
      return await prettier.format(content, { ...settings, filepath });
    } catch (error) {
      if ((error as Error).name === "UndefinedParserError") return content;
      throw error;
    }
  });
}

async function explained<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new InputError(`Prettier failed: ${cause}`, { file, hint: "Correct its config, or pass --no-prettier." });
  }
}
