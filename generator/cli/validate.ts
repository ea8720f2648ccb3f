import { Command, Option } from "commander";
import { InputError } from "../base/errors.js";
import { resolveSources } from "../sources/index.js";
import { openDeployed, type DeployOptions } from "../manifests/deployed.js";
import type { CheckOptions } from "../judge/types.js";
import { addManifestOptions, configuredValidation, withSettings } from "./manifest-options.js";
import { addFilterOptions, repeatable } from "./options.js";
import { describeSummary, report, REPORTERS } from "../reports/findings/index.js";
import { addReleaseOption, addSourceOptions, judgingSchemas, type SourceFlags } from "./source-options.js";
import { tuneForValidation } from "./tuning.js";

interface Flags extends SourceFlags, CheckOptions, DeployOptions {
  schema?: string[];
  old?: string[];
  manifests?: string[];
  reporter?: keyof typeof REPORTERS;
}

export function command(): Command {
  const validate = new Command("validate")
    .description("give the API server's verdict on manifests, offline")
    .argument(
      "[manifest...]",
      "files, folders, globs, !globs to leave out, or - for standard input (default: validate.manifests of crd-gen.yaml)",
    )
    .option("--schema <input>", "CRDs or OpenAPI (repeatable; default: the sources of crd-gen.yaml)", repeatable)
    .option("--old <input>", "the stored objects, to validate as updates of them (repeatable)", repeatable)
    .addOption(new Option("--reporter <name>", "the output format (default: text)").choices(Object.keys(REPORTERS)))
    .addOption(
      new Option(
        "--unknown-fields <level>",
        "what a field is that the schema does not declare (default: error)",
      ).choices(["error", "warn", "ignore"]),
    )
    .option("--skip-unknown-kinds", "pass over kinds that have no schema")
    .option("--strict", "fail on warnings too")
    .option("--check-references", "report references to objects that are not among the manifests");
  return addSourceOptions(addFilterOptions(addReleaseOption(addManifestOptions(validate)))).action(run);
}

async function run(named: string[], given: Flags): Promise<void> {
  const configured = await configuredValidation(given.config);
  const { schema = [], old = [], manifests = [], reporter = "text", ...flags } = withSettings(given, configured);
  const inputs = named.every((input) => input.startsWith("!")) ? [...manifests, ...named] : named;
  if (inputs.length === 0) {
    throw new InputError("no manifests were named", {
      hint: "Name a folder, as in `crd-gen validate .`, or list `manifests` under `validate` in crd-gen.yaml.",
    });
  }
  if ([inputs, schema, old].filter((list) => list.includes("-")).length > 1) {
    throw new InputError("standard input can be read only once", { hint: "Give a file in the place of one `-`." });
  }
  // The config's sources have Helm values of their own, and with --schema a config gives only its `validate` section.
  const forSchemas =
    configured && (schema.length === 0 ? { values: undefined, set: undefined } : { config: undefined });
  const { files: listed, ...settings } = await judgingSchemas(schema, { ...flags, ...forSchemas });
  // The engine loads while kustomize runs.
  const [deployed, { kindSkipper, streamResults, withCatalogs }] = await Promise.all([
    openDeployed(inputs, { ...flags, ...settings }, listed),
    import("../commands/validate/index.js"),
  ]);
  const schemas = await withCatalogs(listed, deployed, { ...flags, ...settings }, kindSkipper(flags.skip ?? []));
  const files = { deployed, schemas, old: await resolveSources(old, flags) };
  tuneForValidation(deployed.files);
  const [skipped, unchecked] = [new Map<string, number>(), new Map<string, number>()];
  const counter = (counts: Map<string, number>) => (what: string) => void counts.set(what, (counts.get(what) ?? 0) + 1);
  const results = streamResults(files, {
    ...flags,
    ...settings,
    onSkip: counter(skipped),
    onUnchecked: counter(unchecked),
  });
  const summary = await report(results, REPORTERS[reporter](), skipped, {
    unchecked,
    ...(deployed.builds > 0 && { builds: deployed.builds }),
  });
  if (reporter !== "text") console.error(describeSummary(summary));
  const fails = summary.invalid > 0 || summary.failedBuilds || (flags.strict && deployed.unbuilt.length > 0);
  process.exitCode = summary.unreadable > 0 ? 2 : fails ? 1 : 0;
}
