import { InputError } from "../../base/errors.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../../sources/index.js";
import type { ValidationFiles } from "./types.js";

/** The files of the manifest inputs. An input that cannot be opened is set aside, unless no other can be. */
export async function openManifests(
  inputs: string[],
  options: SourceOptions,
): Promise<Pick<ValidationFiles, "manifests" | "unopened">> {
  const opened: SourceFile[][] = [];
  const unopened: InputError[] = [];
  for (const input of new Set(inputs)) {
    try {
      opened.push(await resolveSources([input], options));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unopened.push(new InputError(error.problem, { ...error.details, file: error.details.file ?? input }));
    }
  }
  if (opened.length === 0 && unopened[0]) throw unopened[0];
  return { manifests: opened.flat(), unopened };
}
