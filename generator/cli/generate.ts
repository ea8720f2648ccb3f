import { Command, Option } from "commander";
import { emitterPaths } from "../pipeline/emitter-file.js";
import { build } from "../pipeline/index.js";
import { InputError } from "../base/errors.js";
import type { OutputOptions } from "../pipeline/options.js";
import { type SourceFile, linkedPaths, watchPaths } from "../sources/index.js";
import { reportBuild } from "./build-report.js";
import { addFilterOptions, choice, commaList, repeatable } from "./options.js";
import { progressBar } from "./progress.js";
import { addReleaseOption, addSourceOptions, inputFiles, type SourceFlags } from "./source-options.js";
import { tuneForBuild } from "./tuning.js";

interface GenerateFlags
  extends
    SourceFlags,
    Pick<
      OutputOptions,
      "include" | "exclude" | "importExtension" | "emit" | "prettier" | "check" | "kubernetesVersion"
    > {
  out?: string;
  emitter?: string[];
  watch?: boolean;
  package?: string;
  packageVersion?: string;
}

interface PlannedBuilds {
  outputs: { files: SourceFile[]; options: OutputOptions }[];
  watched: string[];
}

export function command(): Command {
  const generate = new Command("generate")
    .summary("write interfaces, builders and validators (the default command)")
    .description("Writes interfaces, builders and validators. With no input, it builds the outputs of crd-gen.yaml.")
    .argument(
      "[input...]",
      "CRDs or OpenAPI: files, folders, globs, - for stdin, archives, URLs, git, charts, cluster:",
    )
    .option("-o, --out <dir>", "the output folder (default: generated)");
  addFilterOptions(addReleaseOption(generate))
    .option("--check", "write nothing, list stale, missing and extra files, and exit 1 if there are any")
    .addOption(new Option("--watch", "generate again whenever an input changes").conflicts("check"))
    .option(
      "--emit <list>",
      "which of types, builders, validators and json-schema (default: the first three)",
      commaList,
    )
    .option("--emitter <module>", "also run this emitter of your own (repeatable)", repeatable)
    .option("--package <name>", "write a package that npm can publish")
    .option("--package-version <version>", "the version of that package (default: 0.1.0)")
    .addOption(choice("--import-extension <extension>", "how imports end (default: js)", ["js", "ts", "none"]))
    .option("--prettier", "format the output (default: when a Prettier config covers it)")
    .option("--no-prettier", "do not format the output");
  return addSourceOptions(generate).action(run);
}

async function run(inputs: string[], flags: GenerateFlags): Promise<void> {
  // Ctrl-C removes the staged files. Other signals keep their default, which ends even a busy run at once.
  process.once("SIGINT", () => {
    console.error(flags.watch ? "" : "\nInterrupted. No file was left half-written; run again to finish.");
    process.exit(130);
  });
  const plan = (): Promise<PlannedBuilds> => (inputs.length > 0 ? planInputs(inputs, flags) : planConfig(flags));
  if (!flags.watch) {
    if (!(await carryOut(await plan()))) process.exitCode = 1;
    return;
  }
  if (inputs.includes("-")) throw new InputError("--watch cannot watch stdin", { hint: "Give a file or a folder." });
  const { watch } = await import("./watch.js");
  const first = await plan();
  await watch(first, plan, carryOut);
}

async function planInputs(inputs: string[], flags: GenerateFlags): Promise<PlannedBuilds> {
  const { include, exclude, importExtension, prettier, check, kubernetesVersion, emit, emitter: emitters } = flags;
  const { out = "generated", packageVersion } = flags;
  if (packageVersion !== undefined && flags.package === undefined) {
    throw new InputError("--package-version needs --package", { hint: "Name the package too." });
  }
  if (out === "") throw new InputError("-o is empty", { hint: "Name a folder, or use . for this one." });
  const asPackage = flags.package === undefined ? undefined : { name: flags.package, version: packageVersion };
  const given = { include, exclude, importExtension, prettier, check, kubernetesVersion, emit, emitters };
  const files = await inputFiles(inputs, flags);
  return {
    outputs: [{ files, options: { ...given, out, package: asPackage } }],
    watched: [...watchPaths(inputs, flags), ...linkedPaths(files), ...(emitters ?? []).flatMap(emitterPaths)],
  };
}

async function planConfig(flags: GenerateFlags): Promise<PlannedBuilds> {
  const { resolveOutputs } = await import("../config/index.js");
  const { check, prettier } = flags;
  const perOutput = [
    "out",
    "include",
    "exclude",
    "package",
    "packageVersion",
    "importExtension",
    "emit",
    "emitter",
  ] as const;
  const misplaced = perOutput.find((name) => flags[name] !== undefined);
  if (misplaced) {
    const flag = misplaced.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new InputError(`--${flag} needs an input`, { hint: "Name the schemas to read, or set it in crd-gen.yaml." });
  }
  const { configPath, outputs } = await resolveOutputs({ ...flags, frozen: check });
  if (outputs.length === 0 && !check) {
    throw new InputError("has no `outputs`, so there is nothing to generate", {
      file: configPath,
      hint: "To check its manifests, run `crd-gen validate`.",
    });
  }
  return {
    outputs: outputs.map(({ files, options }) => ({
      files,
      options: {
        ...options,
        check,
        prettier: prettier ?? options.prettier,
        kubernetesVersion: flags.kubernetesVersion ?? options.kubernetesVersion,
      },
    })),
    watched: [configPath, ...outputs.flatMap((output) => output.watch)],
  };
}

/** Returns false when a check finds an output out of date. */
async function carryOut({ outputs }: PlannedBuilds): Promise<boolean> {
  let isCurrent = true;
  for (const { files, options } of outputs) {
    tuneForBuild(files);
    const progress = progressBar(options.out);
    const result = await build(files, { ...options, onProgress: progress.update }).finally(progress.clear);
    isCurrent = reportBuild(result, options) && isCurrent;
  }
  return isCurrent;
}
