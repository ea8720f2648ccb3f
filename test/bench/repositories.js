import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { parse } from "yaml";
import { corpusSet } from "../support/corpus.js";
import { cost, crdGen, fastest, printTable, times, WORK } from "./measure.js";

/** The kustomizations that no other one uses, components aside. */
function rootsOf(repository) {
  const files = globSync("**/kustomization.yaml", { cwd: repository, absolute: true });
  const all = files.map((file) => ({ ...parse(readFileSync(file, "utf8")), folder: dirname(file) }));
  const used = new Set(all.flatMap(({ folder, resources }) => (resources ?? []).map((path) => join(folder, path))));
  return all.filter(({ folder, kind }) => kind !== "Component" && !used.has(folder)).map(({ folder }) => folder);
}

function buildInTurn(roots) {
  const start = performance.now();
  const { status } = spawnSync("sh", ["-ec", 'for root; do kustomize build "$root"; done', "sh", ...roots], {
    stdio: "ignore",
  });
  if (status !== 0) throw new Error("kustomize build failed. Is kustomize on the PATH?");
  return { seconds: (performance.now() - start) / 1000 };
}

export function repositories() {
  const original = join(corpusSet("gitops"), "home-ops");
  for (let copy = 0; copy < 10; copy++) cpSync(original, join(WORK, `repositories/${copy}`), { recursive: true });
  const validate = (folder) => () => crdGen(["validate", folder, "--offline", "--skip-unknown-kinds"]);
  const roots = rootsOf(join(WORK, "repositories/0"));
  const [theirs, one, ten] = fastest(() => buildInTurn(roots), validate("repositories/0"), validate("repositories"));
  printTable(
    "Validating home-ops, a Flux repository",
    ["Run", "Cost", "Ratio"],
    [
      [`kustomize build on its ${roots.length} roots in turn`, `${theirs.seconds.toFixed(2)} s`, ""],
      ["crd-gen validate", cost(one), `${times(one.seconds, theirs.seconds)} of that`],
      ["crd-gen validate on ten copies", cost(ten), `${times(ten.seconds, one.seconds)} of one copy`],
    ],
  );
}
