// The floor is what any such tool has to do: js-yaml parsing the same files one after another, as a whole process.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toYaml } from "../../dist/runtime/yaml/index.js";
import { verdicts } from "../support/corpus.js";
import { folderOf, INPUTS } from "./inputs.js";
import { cost, fastest, measure, printTable, ROOT, times, WORK } from "./measure.js";

// Its CommonJS build is the faster on Node 20.
const PARSE = `const [library, input] = process.argv.slice(1);
  const [{ loadAll }, fs] = [require(library), require("node:fs")];
  const files = input.endsWith(".yaml") ? [input] : fs.readdirSync(input).map((name) => input + "/" + name);
  for (const file of files) loadAll(fs.readFileSync(file, "utf8"), () => {});`;

/** A built checkout of the last release, so that a step back is seen. `CRD_GEN_RELEASE` names one that exists. */
export function lastRelease() {
  const releases = join(ROOT, "test/fixtures/compatibility/releases");
  const commit = readdirSync(releases).find((name) => existsSync(join(releases, name, "surface.json")));
  const folder = process.env.CRD_GEN_RELEASE ?? join(tmpdir(), `crd-gen-${commit}`);
  if (!existsSync(join(folder, "dist"))) {
    mkdirSync(folder, { recursive: true });
    execFileSync("sh", ["-ec", 'git archive "$0" | tar -x -C "$1"; cd "$1"; npm ci', commit, folder], { cwd: ROOT });
  }
  return folder;
}

/** A file for each of the objects that the server was asked to create, over again until there are 10,000. */
function manifests(folder, isWanted) {
  const objects = verdicts("kubernetes-1.34").filter((each) => !each.old && isWanted(each));
  mkdirSync(join(WORK, folder));
  for (let index = 0; index < 10_000; index++) {
    writeFileSync(join(WORK, folder, `${index}.yaml`), toYaml(objects[index % objects.length].object));
  }
  return folder;
}

function oneDeployment() {
  const { object } = verdicts("kubernetes-1.34").find(
    ({ object, valid, old }) => object.kind === "Deployment" && valid && !old,
  );
  writeFileSync(join(WORK, "one.yaml"), toYaml(object));
  return "one.yaml";
}

function oneCrd() {
  const folder = folderOf("One CRD");
  return join(
    folder,
    readdirSync(folder).find((name) => INPUTS["One CRD"].only.test(name)),
  );
}

const validate = (input) => ["validate", input, "--kubernetes-version=1.34"];
const generate = (input) => [input, "-o", "plain/out"];
const withPrettier = (input) => [input, "-o", "formatted/out"];

/** The input, the arguments for it, and the exit code. */
const RUNS = {
  "validate, 10,000 valid files": [() => manifests("valid", ({ valid }) => valid), validate],
  "validate, 10,000 files, half of them invalid": [() => manifests("mixed", () => true), validate, 1],
  "validate, one Deployment": [oneDeployment, validate],
  "One CRD": [oneCrd, generate],
  "One CRD, with a Prettier config": [oneCrd, withPrettier],
  "Config Connector": [() => folderOf("Config Connector"), generate],
  "Upbound GCP": [() => folderOf("Upbound GCP"), generate],
};

/** `ONLY` keeps to the rows whose names match it. */
export function floor() {
  mkdirSync(join(WORK, "formatted"));
  writeFileSync(join(WORK, "formatted/.prettierrc.json"), '{ "singleQuote": true }');
  const roots = [ROOT, lastRelease()];
  const wanted = Object.entries(RUNS).filter(([name]) => name.match(process.env.ONLY ?? ""));
  const rows = wanted.map(([name, [prepare, argumentsFor, status = 0]]) => {
    const input = prepare();
    const parse = () =>
      measure(["--input-type=commonjs", "-e", PARSE, join(ROOT, "node_modules/js-yaml/dist/js-yaml.cjs.js"), input]);
    const afresh = (root) => () => {
      for (const folder of ["plain/out", "formatted/out", "cache"])
        rmSync(join(WORK, folder), { recursive: true, force: true });
      return measure([join(root, "bin/crd-gen.js"), ...argumentsFor(input)], status);
    };
    const [parsing, ours, released] = fastest(parse, ...roots.map(afresh));
    return [
      name,
      cost(parsing),
      cost(ours),
      times(ours.seconds, parsing.seconds),
      times(released.seconds, parsing.seconds),
    ];
  });
  printTable("Over the floor", ["Run", "js-yaml alone", "crd-gen", "Ratio", "The last release"], rows);
}
