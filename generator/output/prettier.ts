import { dirname, join, resolve } from "node:path";
import { InputError } from "../base/errors.js";

/** Prettier runs on a folder when asked to, or when a config covers the folder and no ignore file excludes it. */
export async function usesPrettier(out: string, wanted: boolean | undefined): Promise<boolean> {
  if (wanted === false) return false;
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

/** A text that changes whenever a file's formatting could. Nothing with plugins, whose code may change unseen. */
export async function formattingOf(file: string): Promise<string | undefined> {
  const prettier = await import("prettier");
  const settings = await explained(file, () => prettier.resolveConfig(resolve(file), { editorconfig: true }));
  return settings?.plugins?.length ? undefined : JSON.stringify([prettier.version, settings]);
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
