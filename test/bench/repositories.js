import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { parse, parseAllDocuments, stringify } from "yaml";
import { corpusSet } from "../support/corpus.js";
import { cost, crdGen, fastest, printTable, times, WORK } from "./measure.js";

/** The kustomizations that no other one uses, components aside. */
function rootsOf(repository) {
  const files = globSync("**/kustomization.yaml", { cwd: repository, absolute: true });
  const all = files.map((file) => ({ ...parse(readFileSync(file, "utf8")), folder: dirname(file) }));
  const used = new Set(all.flatMap(({ folder, resources }) => (resources ?? []).map((path) => join(folder, path))));
  return all.filter(({ folder, kind }) => kind !== "Component" && !used.has(folder)).map(({ folder }) => folder);
}

/** Runs a shell command once for each of some words, which it has as `$each`. */
function inTurn(command, words) {
  const start = performance.now();
  const { status } = spawnSync("sh", ["-ec", `for each; do ${command}; done`, "sh", ...words], {
    cwd: WORK,
    stdio: "ignore",
  });
  if (status !== 0) throw new Error(`${command} failed. Is the program on the PATH?`);
  return { seconds: (performance.now() - start) / 1000 };
}

export function repositories() {
  const original = join(corpusSet("gitops"), "home-ops");
  for (let copy = 0; copy < 10; copy++) {
    const folder = join(WORK, `repositories/${copy}`);
    cpSync(original, folder, { recursive: true });
    // Builds of the same bytes would run only once.
    for (const name of readdirSync(folder, { recursive: true }))
      if (name.endsWith(".yaml")) appendFileSync(join(folder, name), `\n# Copy ${copy}\n`);
  }
  // Outside git the working folder is the repository, and what other parts have left beside it would be searched too.
  const validate = (folder) => () =>
    crdGen(["validate", ".", "--offline", "--skip-unknown-kinds"], 0, undefined, join(WORK, folder));
  const roots = rootsOf(join(WORK, "repositories/0"));
  const [theirs, one, ten] = fastest(
    () => inTurn('kustomize build "$each"', roots),
    validate("repositories/0"),
    validate("repositories"),
  );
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

/** A file of values for each Application whose chart is in the repository, and the arguments that render it. */
function releasesOf(repository) {
  const flags = ["template", "charts/app-config", "--values=charts/app-config/values-production.yaml"];
  const { stdout } = spawnSync("helm", flags, { cwd: repository, encoding: "utf8", maxBuffer: 2 ** 28 });
  const applications = parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter((each) => each?.kind === "Application" && each.spec.source?.path);
  mkdirSync(join(WORK, "values"));
  return applications.map(({ metadata: { name }, spec: { source } }) => {
    writeFileSync(join(WORK, "values", name), source.helm?.values ?? stringify(source.helm?.valuesObject ?? {}));
    const files = (source.helm?.valueFiles ?? []).map((file) => `--values=govuk/${source.path}/${file}`);
    return [name, `govuk/${source.path}`, ...files, `--values=values/${name}`].join(" ");
  });
}

export function releases() {
  const repository = join(WORK, "govuk");
  cpSync(join(corpusSet("argo"), "govuk"), repository, { recursive: true });
  const commit = "git init -qb main && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a";
  spawnSync("sh", ["-ec", commit], { cwd: repository });
  const values = join(repository, "charts/app-config/values-production.yaml");
  // The first replica count that belongs to one application.
  writeFileSync(values, readFileSync(values, "utf8").replace(/^( {6}replicaCount: )\d+/m, "$19"));
  const flags = ["charts/app-config", "--values", values, "--offline", "--skip-unknown-kinds"];
  const run =
    (...args) =>
    () =>
      crdGen([...args, ...flags], 0, undefined, repository);
  const all = releasesOf(repository);
  const [theirs, validating, planning] = fastest(
    () => inTurn("helm template $each", all),
    run("validate"),
    run("plan", "--old=git:main"),
  );
  printTable(
    "GOV.UK's production, an Argo CD app of apps",
    ["Run", "Cost", "Ratio"],
    [
      [`helm template on its ${all.length} Applications in turn`, `${theirs.seconds.toFixed(2)} s`, ""],
      ["crd-gen validate", cost(validating), `${times(validating.seconds, theirs.seconds)} of that`],
      [
        "crd-gen plan after a one-line change",
        cost(planning),
        `${times(planning.seconds, validating.seconds)} of validate`,
      ],
    ],
  );
}
