import { Command, Option } from "commander";
import { InputError } from "../base/errors.js";
import { resolveSources } from "../sources/index.js";
import { validateFiles } from "../commands/validate/index.js";
import { openManifests } from "../commands/validate/inputs.js";
import type { CheckOptions } from "../commands/validate/types.js";
import { addFilterOptions, repeatable } from "./options.js";
import { describeSummary, report, REPORTERS } from "./reporters/index.js";
import { addReleaseOption, addSourceOptions, judgingSchemas, type SourceFlags } from "./source-options.js";
import { tuneForValidation } from "./tuning.js";

interface Flags extends SourceFlags, CheckOptions {
  schema?: string[];
  old?: string[];
  reporter: keyof typeof REPORTERS;
}

export function command(): Command {
  const validate = new Command("validate")
    .description("give the API server's verdict on manifests, offline")
    .argument("<manifest...>", "files, folders, globs, Helm charts, or - for standard input")
    .option("--schema <input>", "CRDs or OpenAPI (repeatable; default: the sources of crd-gen.yaml)", repeatable)
    .option("--old <input>", "the stored objects, to validate as updates of them (repeatable)", repeatable)
    .addOption(new Option("--reporter <name>", "the output format").choices(Object.keys(REPORTERS)).default("text"))
    .addOption(
      new Option("--unknown-fields <level>", "what a field is that the schema does not declare")
        .choices(["error", "warn", "ignore"])
        .default("error"),
    )
    .option("--skip-unknown-kinds", "pass over kinds that have no schema")
    .option("--check-references", "report references to objects that are not among the manifests");
  return addSourceOptions(addFilterOptions(addReleaseOption(validate))).action(run);
}

async function run(inputs: string[], { schema = [], old = [], ...flags }: Flags): Promise<void> {
  if ([inputs, schema, old].filter((list) => list.includes("-")).length > 1) {
    throw new InputError("standard input can be read only once", { hint: "Give a file in the place of one `-`." });
  }
  const { manifests, unopened } = await openManifests(inputs, flags);
  const { files: schemas, ...settings } = await judgingSchemas(schema, flags);
  const files = { manifests, unopened, schemas, old: await resolveSources(old, flags) };
  tuneForValidation(manifests);
  const skipped = new Map<string, number>();
  const onSkip = (what: string): void => void skipped.set(what, (skipped.get(what) ?? 0) + 1);
  const results = validateFiles(files, { ...flags, ...settings, onSkip });
  const summary = await report(results, REPORTERS[flags.reporter](), skipped);
  if (flags.reporter !== "text") console.error(describeSummary(summary));
  process.exitCode = summary.unreadable > 0 ? 2 : summary.invalid > 0 ? 1 : 0;
}
