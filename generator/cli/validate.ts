import { Command, Option } from "commander";
import { InputError } from "../base/errors.js";
import { resolveSources } from "../sources/index.js";
import { validateFiles } from "../commands/validate/index.js";
import { openDeployed, type DeployOptions } from "../commands/manifests/index.js";
import type { CheckOptions } from "../commands/validate/types.js";
import { addManifestOptions } from "./manifest-options.js";
import { addFilterOptions, repeatable } from "./options.js";
import { describeSummary, report, REPORTERS } from "./reporters/index.js";
import { addReleaseOption, addSourceOptions, judgingSchemas, type SourceFlags } from "./source-options.js";
import { tuneForValidation } from "./tuning.js";

interface Flags extends SourceFlags, CheckOptions, DeployOptions {
  schema?: string[];
  old?: string[];
  reporter: keyof typeof REPORTERS;
}

export function command(): Command {
  const validate = new Command("validate")
    .description("give the API server's verdict on manifests, offline")
    .argument("<manifest...>", "files, folders, globs, !globs to leave out, or - for standard input")
    .option("--schema <input>", "CRDs or OpenAPI (repeatable; default: the sources of crd-gen.yaml)", repeatable)
    .option("--old <input>", "the stored objects, to validate as updates of them (repeatable)", repeatable)
    .addOption(new Option("--reporter <name>", "the output format").choices(Object.keys(REPORTERS)).default("text"))
    .addOption(
      new Option("--unknown-fields <level>", "what a field is that the schema does not declare")
        .choices(["error", "warn", "ignore"])
        .default("error"),
    )
    .option("--skip-unknown-kinds", "pass over kinds that have no schema")
    .option("--skip <glob>", "pass over kinds whose <group>/<version>/<Kind> matches (repeatable)", repeatable)
    .option("--strict", "fail on warnings too")
    .option("--check-references", "report references to objects that are not among the manifests");
  return addSourceOptions(addFilterOptions(addReleaseOption(addManifestOptions(validate)))).action(run);
}

async function run(inputs: string[], { schema = [], old = [], ...flags }: Flags): Promise<void> {
  if ([inputs, schema, old].filter((list) => list.includes("-")).length > 1) {
    throw new InputError("standard input can be read only once", { hint: "Give a file in the place of one `-`." });
  }
  const { files: schemas, ...settings } = await judgingSchemas(schema, flags);
  const deployed = await openDeployed(inputs, { ...flags, ...settings }, schemas);
  const files = { deployed, schemas, old: await resolveSources(old, flags) };
  tuneForValidation(deployed.files);
  const [skipped, unchecked] = [new Map<string, number>(), new Map<string, number>()];
  const counter = (counts: Map<string, number>) => (what: string) => void counts.set(what, (counts.get(what) ?? 0) + 1);
  const results = validateFiles(files, {
    ...flags,
    ...settings,
    onSkip: counter(skipped),
    onUnchecked: counter(unchecked),
  });
  const summary = await report(results, REPORTERS[flags.reporter](), skipped, unchecked);
  if (flags.reporter !== "text") console.error(describeSummary(summary));
  const fails = summary.invalid > 0 || summary.failedBuilds || (flags.strict && deployed.unbuilt.length > 0);
  process.exitCode = summary.unreadable > 0 ? 2 : fails ? 1 : 0;
}
