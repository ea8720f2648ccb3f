import { join } from "node:path";
import { Command } from "commander";
import { generateDocs, type DocsOptions } from "../pipeline/docs.js";
import { loadFiles } from "../pipeline/load.js";
import { sameDefinition } from "../model/equality.js";
import { nothingSelected, selected, withoutRepeats } from "../model/selection.js";
import type { Model } from "../model/types.js";
import { write } from "../output/index.js";
import { describeWrites, reportCheck } from "./build-report.js";
import { addFilterOptions } from "./options.js";
import { addSourceOptions, inputFiles, type SourceFlags } from "./source-options.js";
import { logStdout } from "./terminal.js";

interface DocsFlags extends SourceFlags {
  out?: string;
  markdown?: boolean;
  check?: boolean;
  include?: string[];
  exclude?: string[];
}

interface PlannedSite extends DocsOptions {
  model: Model;
  out: string;
}

const DEFAULT_OUT = "generated";

export function command(): Command {
  const docs = new Command("docs")
    .description("write an API reference: a static site with search, or Markdown")
    .argument("[input...]", "CRDs or OpenAPI documents, as for generate (default: the outputs of crd-gen.yaml)")
    .option("-o, --out <dir>", `where to write (default: each docs folder of crd-gen.yaml, or "${DEFAULT_OUT}")`)
    .option("--markdown", "write Markdown instead of HTML")
    .option("--check", "write nothing, and exit 1 if the reference is out of date");
  return addSourceOptions(addFilterOptions(docs)).action(run);
}

async function run(inputs: string[], flags: DocsFlags): Promise<void> {
  const references = inputs.length > 0 ? [await referenceOfInputs(inputs, flags)] : await configuredReferences(flags);
  for (const { model, out, ...options } of references) {
    const result = await write(generateDocs(model, options), out, {
      check: flags.check,
      prettier: false,
      contents: "docs",
    });
    if (!flags.check) {
      const home = join(out, options.markdown ? "index.md" : "index.html");
      logStdout(`Wrote the reference to ${out} (${describeWrites(result)}). It starts at ${home}`);
    } else if (!reportCheck(result, out)) {
      process.exitCode = 1;
    }
  }
}

async function referenceOfInputs(inputs: string[], flags: DocsFlags): Promise<PlannedSite> {
  const model = loadFiles(await inputFiles(inputs, flags), flags);
  return { model, out: flags.out ?? DEFAULT_OUT, markdown: flags.markdown };
}

/** The references that the config asks for. With `-o`, or when it asks for none, one of all its outputs together. */
async function configuredReferences(flags: DocsFlags): Promise<PlannedSite[]> {
  const { resolveOutputs } = await import("../config/index.js");
  const { configPath, outputs } = await resolveOutputs({ ...flags, frozen: flags.check });
  const modelOf = (chosen: typeof outputs): Model => {
    const all = chosen.flatMap(({ files, options }) => loadFiles(files, options).definitions);
    const definitions = withoutRepeats(selected(all, flags), sameDefinition);
    if (definitions.length === 0) throw nothingSelected(all, [configPath], []);
    return { definitions };
  };
  const asked = outputs.flatMap((output): PlannedSite[] => {
    const { docs, package: published } = output.options;
    if (!docs || flags.out !== undefined) return [];
    const markdown = flags.markdown ?? docs.markdown;
    return [{ model: modelOf([output]), out: docs.out, markdown, packageName: published?.name }];
  });
  return asked.length > 0
    ? asked
    : [{ model: modelOf(outputs), out: flags.out ?? DEFAULT_OUT, markdown: flags.markdown }];
}
