import { InputError } from "../errors.js";
import type { OutputOptions } from "../options.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";

export interface ConfigOptions extends SourceOptions {
  config?: string | undefined;
  override?: string[] | undefined;
  frozen?: boolean | undefined;
}

export interface ResolvedOutput {
  files: SourceFile[];
  options: OutputOptions;
  watch: string[];
}

export async function resolveOutputs(
  options: ConfigOptions,
): Promise<{ configPath: string; outputs: ResolvedOutput[] }> {
  throw new InputError(`no input was given, and there is no ${options.config ?? "crd-gen.yaml"}`);
}
