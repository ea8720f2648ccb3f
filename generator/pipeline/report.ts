import { importExample } from "../emitters/kit/module-format.js";
import { emitsTypeScript } from "../emitters/kit/options.js";
import { definitionId } from "../model/query.js";
import type { Heading } from "../model/selection.js";
import type { OutputOptions } from "./options.js";
import { guessedKinds } from "./left-out.js";
import type { SchemaSet } from "./schema-set.js";
import type { DoneStep } from "./steps.js";

/** What a build tells besides its files. */
export interface BuildReport {
  kinds: Pick<Heading, "group" | "version" | "kind">[];
  warnings: string[];
  /** A statement that imports the first kind, where TypeScript was written. */
  importExample?: string | undefined;
}

export function reportOf(schemas: SchemaSet, steps: DoneStep[], options: OutputOptions): BuildReport {
  const entries = schemas.entries().filter(({ isOperations }) => !isOperations);
  const ofSteps = steps.flatMap(({ entry, result }) =>
    result.warnings.map((text) => `${definitionId(entry)}: ${text}`),
  );
  const kinds = entries.map(({ group, version, kind }) => ({ group, version, kind }));
  return withExample(kinds, [...schemas.warnings(), ...guessedKinds(entries), ...ofSteps], options);
}

/** A report as the record's seal keeps it. */
export function encodeReport({ kinds, warnings }: BuildReport): string {
  return JSON.stringify([
    kinds.map(({ group, version, kind }) => [group, version, kind].join("/")).join(" "),
    warnings,
  ]);
}

export function decodeReport(text: string, options: OutputOptions): BuildReport {
  const [ids, warnings] = JSON.parse(text) as [string, string[]];
  const kinds = ids
    .split(" ")
    .map((id) => id.split("/"))
    .map(([group = "", version = "", kind = ""]) => ({ group, version, kind }));
  return withExample(kinds, warnings, options);
}

function withExample(kinds: BuildReport["kinds"], warnings: string[], options: OutputOptions): BuildReport {
  const [first] = emitsTypeScript(options) ? kinds : [];
  return { kinds, warnings, importExample: first && importExample(first, options.out, options) };
}
