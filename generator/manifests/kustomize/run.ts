// Runs the real kustomize. It only ever builds a kustomization of ours, in a temporary folder, that names the user's.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { mayBeBuiltin } from "../../model/releases.js";
import { runProgram } from "../../sources/program.js";
import { inParallel } from "../parallel.js";
import type { Repository } from "../repository.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import { editedByFlux, filesOf, type Target } from "./target.js";

/** A program and the arguments that make it build. */
export type Kustomize = [program: string, command: string];

/** The YAML that a build printed, whose origin annotations start from `home`, or why it printed none. */
export type Outcome = { text: string; home: string } | { complaint: string };

const PROGRAMS: Kustomize[] = [
  ["kustomize", "build"],
  ["kubectl", "kustomize"],
];

/** kustomize's time grows with the square of the objects in a run. */
const MOST_IN_A_RUN = 13;
const MOST_FILES_TO_SHARE = 30;

/** The fields of a kustomization that neither rename an object nor set anything for the whole run. */
const SELF_CONTAINED = new Set(
  [
    "apiVersion kind metadata resources bases components namespace labels commonLabels commonAnnotations images replicas",
    "patches patchesStrategicMerge patchesJson6902 configMapGenerator secretGenerator generatorOptions",
  ]
    .join(" ")
    .split(" "),
);
const RENAMES = /\/metadata(\/name)?(?![\w/])|allow(Name|Kind)Change/;
const FOLLOWS_NAMESPACE = /kind["']?:\s*["']?\w*(RoleBinding|WebhookConfiguration|APIService)/;

/** Where an object keeps its apiVersion while the one in its place says which build it is from. */
const KEPT = "apiVersionOfCrdGenBuild";
const MARK = new RegExp(`^apiVersion: crd-gen\\.build/v(\\d+)\\r?\\n${KEPT}:`, "m");

export function findKustomize(): Kustomize | undefined {
  return PROGRAMS.find(
    ([program, command]) => spawnSync(program, [command, "--help"], { stdio: "ignore", env: process.env }).status === 0,
  );
}

/**
 * Builds targets, several at once. Starting kustomize takes longer than a small build, and far longer when it reads its
 * own Kubernetes schema, so targets that cannot affect each other share a run. If that fails, it is split.
 * `read` gets each outcome while other runs go on.
 */
export async function buildAll<Result>(
  kustomize: Kustomize,
  targets: Target[],
  repository: Repository,
  read: (target: Target, outcome: Outcome) => Result,
): Promise<Map<Target, Result>> {
  const results = new Map<Target, Result>();
  const sharing = new Set(targets.filter((target) => mayShareRun(target, repository)));
  const cores = availableParallelism();
  const runs = cores * Math.ceil(sharing.size / MOST_IN_A_RUN / cores);
  let groups = [
    ...inParts([...sharing], runs),
    ...targets.filter((target) => !sharing.has(target)).map((target) => [target]),
  ];
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "crd-gen-build-")));
  try {
    while (groups.length > 0) {
      const again = await inParallel(groups, async (group) => {
        const home = mkdtempSync(join(scratch, "run-"));
        const outcome = await run(kustomize, group, home);
        rmSync(home, { recursive: true });
        const parts = group.length === 1 ? [outcome] : separated(outcome, group.length);
        if (!parts) return inParts(group, 4);
        group.forEach((target, index) => results.set(target, read(target, parts[index] as Outcome)));
        return [];
      });
      groups = again.flat();
    }
    return results;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function inParts<Item>(items: Item[], count: number): Item[][] {
  const start = (index: number): number => Math.ceil((index * items.length) / count);
  return Array.from({ length: count }, (_, index) => items.slice(start(index), start(index + 1))).filter(
    (part) => part.length > 0,
  );
}

/** kustomize makes references follow a renamed or moved object last of all, across everything in the run. */
function mayShareRun(target: Target, repository: Repository): boolean {
  const spec = valueAt(target.flux?.object, ["spec"]);
  const values = target.layers.map(({ document }) => document?.value ?? {});
  const isSelfContained = (value: object): boolean =>
    Object.keys(value).every((key) => SELF_CONTAINED.has(key)) &&
    (valueAt(value, ["generatorOptions", "disableNameSuffixHash"]) === true ||
      !("configMapGenerator" in value || "secretGenerator" in value));
  const moves = textAt(spec, "targetNamespace") || values.some((value) => textAt(value, "namespace"));
  const texts = [...filesOf(target).map((path) => repository.textAt(path)), target.flux?.document.source.text ?? ""];
  return (
    texts.length <= MOST_FILES_TO_SHARE &&
    !textAt(spec, "namePrefix") &&
    !textAt(spec, "nameSuffix") &&
    values.every((value) => typeof value === "object" && isSelfContained(value)) &&
    target.entries.every(({ found }) => found !== "remote") &&
    !texts.some((text) => RENAMES.test(text) || (moves && FOLLOWS_NAMESPACE.test(text)))
  );
}

/** kustomize's schema tells it how to merge a patch into a built-in kind. An empty one serves for any other, and loads at once. */
function mayNeedSchema({ layers, entries, flux }: Target): boolean {
  const settings = [...layers.map(({ document }) => document?.value), valueAt(flux?.object, ["spec"])];
  const isForCustomKind = (patch: unknown): boolean => {
    const group = textAt(patch, "target", "group");
    return /^[\w.-]+$/.test(group) && !mayBeBuiltin(`${group}/`);
  };
  return (
    entries.some(({ found }) => found === "remote") ||
    settings.some(
      (value) =>
        ["patchesStrategicMerge", "transformers", "openapi"].some((field) => valueAt(value, [field]) !== undefined) ||
        !listAt(value, "patches").every(isForCustomKind),
    )
  );
}

async function run([program, command]: Kustomize, group: Target[], scratch: string): Promise<Outcome> {
  const write = (name: string, contents: (home: string) => object): string => {
    const home = join(scratch, name);
    mkdirSync(home);
    const text = JSON.stringify(contents(home), (_, value: unknown) =>
      typeof value === "bigint" ? Number(value) : value,
    );
    writeFileSync(join(home, "kustomization.yaml"), text);
    return home;
  };
  const wrap = (name: string, folders: string[], rest: object): string =>
    write(name, (home) => ({ resources: folders.map((folder) => relative(home, folder)), ...rest }));
  const folders = group.map((target, index) => {
    const folder = target.flux ? write(`flux-${index}`, (home) => editedByFlux(target, home)) : target.folder;
    if (group.length === 1) return folder;
    const mark = [
      { op: "move", from: "/apiVersion", path: `/${KEPT}` },
      { op: "add", path: "/apiVersion", value: `crd-gen.build/v${index}` },
    ];
    return wrap(`mark-${index}`, [folder], { patches: [{ patch: JSON.stringify(mark), target: { name: ".*" } }] });
  });
  const schema = join(scratch, "no-schema.json");
  writeFileSync(schema, '{"definitions":{}}');
  const home = wrap("all", folders, {
    buildMetadata: ["originAnnotations"],
    ...(!group.some(mayNeedSchema) && { openapi: { path: schema } }),
  });
  // Plugins are off unless a flag turns them on. Flux lifts the restriction on files outside a folder too.
  const result = await runProgram(program, [command, home, "--load-restrictor=LoadRestrictionsNone"], {
    name: group[0]?.name ?? program,
    whenMissing: "Install kustomize.",
    // A run is short, and would spend a third of its time collecting garbage.
    env: { GOGC: "400", GIT_TERMINAL_PROMPT: "0" },
  });
  return result.succeeded
    ? { text: result.output.toString(), home }
    : { complaint: result.wholeComplaint ?? result.complaint };
}

/** The output of a shared run as each target's own. Nothing when the run failed, or an object lost its mark. */
function separated(outcome: Outcome, count: number): Outcome[] | undefined {
  if ("complaint" in outcome) return undefined;
  const parts = Array.from({ length: count }, () => ({ text: "", home: outcome.home }));
  for (const text of outcome.text.split(/^---\r?\n/m).filter(Boolean)) {
    const part = parts[Number(MARK.exec(text)?.[1])];
    if (!part) return undefined;
    part.text += `---\n${text.replace(MARK, "apiVersion:")}`;
  }
  return parts;
}
