// Runs the real kustomize, with its plugins off. All matching of what it prints is here.
import { hash } from "node:crypto";
import { join } from "node:path";
import { HELM_ENVIRONMENT } from "../../sources/helm/program.js";
import { mirrored } from "../../sources/mirrors.js";
import { MissingProgramError, runProgram, type ProgramResult } from "../../sources/program.js";
import { removeTree, writeTree } from "../../sources/scratch.js";
import type { BuildContext } from "../deployer.js";
import { failureAt } from "../origins.js";
import { JobEnd } from "../remote.js";
import type { FieldOrigin } from "../types.js";
import type { StagedBuild } from "./stage.js";

/** What kustomize says of a build that fails. Only `text` may quote a file. */
export interface KustomizeError {
  text: string;
  needsPlugin: boolean;
  isDownloadFailure: boolean;
  lacksHeader: boolean;
  repeatsKey: boolean;
  isAboutYaml: boolean;
  isAboutPatch: boolean;
  /** The object that two files of the build hold. Its name runs on into its namespace. */
  twin: { kind: string; nameAndMore: string } | undefined;
  /** The field of a kustomization that it does not know, or that has the wrong type. */
  field: string | undefined;
  /** Whether it holds a name, a path or the like. */
  mentions(text: string): boolean;
}

/** The folder of the kustomization that asks for origin notes, from which their paths start. */
export const WRAPPER = "wrapper";

/** The YAML that a build prints. With neither kustomize nor kubectl, it ends the job at `origin`. */
export function runKustomize(
  staged: Pick<StagedBuild, "files" | "root" | "needsSchema">,
  flags: string[],
  origin: FieldOrigin,
  context: BuildContext,
): Promise<string | KustomizeError> {
  const { tools, options } = context;
  const wrapper = {
    resources: [`../${staged.root}`],
    buildMetadata: ["originAnnotations"],
    ...(!staged.needsSchema && { openapi: { path: "none.json" } }),
  };
  const files = new Map(staged.files)
    .set(`${WRAPPER}/kustomization.yaml`, JSON.stringify(wrapper))
    .set(`${WRAPPER}/none.json`, '{"definitions":{}}');
  const key = JSON.stringify([
    "kustomize",
    flags,
    [...files].map(([path, content]) => [path, hash("sha256", content)]),
  ]);
  const built = tools.remember(hash("sha256", key), () =>
    tools.inTurn(async () => {
      const home = writeTree(tools.scratch, files);
      // A run is short, and would spend a third of its time collecting garbage.
      const env = { GOGC: "400", TMPDIR: tools.scratch, ...HELM_ENVIRONMENT, ...gitEnvironment(options) };
      const run = (program: string, command: string): Promise<ProgramResult> =>
        runProgram(program, [command, join(home, WRAPPER), ...flags], {
          name: origin.document.file,
          whenMissing: "",
          env,
        });
      const { succeeded, output, fullStderr } = await run("kustomize", "build")
        .catch((error: unknown) =>
          error instanceof MissingProgramError ? run("kubectl", "kustomize") : Promise.reject(error as Error),
        )
        .finally(() => removeTree(home));
      return succeeded ? output.toString() : readError(fullStderr.replaceAll(join(home, "/"), ""));
    }),
  );
  return built.catch((error: unknown) => {
    const problem =
      "needs kustomize or kubectl, and neither is on the PATH. Install one, or leave this out with --ignore";
    throw error instanceof MissingProgramError ? new JobEnd(failureAt(origin, problem, "Unavailable")) : error;
  });
}

/** kustomize fetches a remote base with git, which is told of the mirrors. */
function gitEnvironment({ mirrors = {}, cwd = "" }: BuildContext["options"]): Record<string, string> {
  const start = Number(process.env["GIT_CONFIG_COUNT"] ?? 0);
  const rewrites = Object.keys(mirrors).flatMap((from, index) => {
    const place = mirrored(from, { mirrors, cwd });
    const to = "url" in place ? place.url : place.path + (from.endsWith("/") ? "/" : "");
    return [
      [`GIT_CONFIG_KEY_${start + index}`, `url.${to}.insteadOf`],
      [`GIT_CONFIG_VALUE_${start + index}`, from],
    ];
  });
  return {
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_COUNT: String(start + rewrites.length / 2),
    ...(Object.fromEntries(rewrites) as object),
  };
}

function readError(output: string): KustomizeError {
  // Warnings of deprecated fields come first, and some releases of kubectl wrap the error in a line of their log.
  const text = output
    .replace(/^# Warning: .*\n/gm, "")
    .replace(/^E\d{4} .*"command failed" err=(?:<\n([^]*)\n >|"(.*)")\s*$/m, "$1$2")
    .replace(/^\t/gm, "")
    .replace(/^[^]*?^error: /im, "")
    .replace(
      /^.*(?:accumulation of (?:path|directory)|merging from path|make target for path) '[^']*': |\ngoroutine [^]*/g,
      "",
    )
    .replace(/ with config: `[^]*?\n`/, "")
    .replace(/\s+/g, " ")
    .replace(/(?:\.\.\/)*\btree\//g, "…/");
  const [, kind, nameAndMore = ""] =
    /(?:already registered id: |ID conflict: \[?)(\w+)\.[^/\s]*\/(\S+)/.exec(output) ?? [];
  const [, field] = /unknown field "([^"]+)"|Go struct field \w+\.(\S+)/.exec(output)?.filter(Boolean) ?? [];
  return {
    text: text.trim(),
    needsPlugin: /--enable-helm|external plugins disabled|unable to (find|load) plugin|--enable-alpha-plugins/.test(
      output,
    ),
    isDownloadFailure: /failed to run '\S*git |no 'git' program|Get "https?:|HTTP Error/.test(output),
    lacksHeader: output.includes("missing"),
    repeatsKey: /mapping key .* already defined/.test(output),
    isAboutYaml: /yaml: |YAML/.test(output),
    isAboutPatch: /patch/i.test(output),
    twin: kind ? { kind, nameAndMore } : undefined,
    field: field?.split(".").at(-1),
    mentions: (part) => part !== "" && output.includes(part),
  };
}
