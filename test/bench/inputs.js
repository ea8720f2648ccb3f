import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusSet, verdicts } from "../support/corpus.js";
import { generateAfresh, WORK } from "./measure.js";

export const INPUTS = {
  "One CRD": { set: "config-connector", only: /computetargetpools/ },
  "Config Connector": { set: "config-connector" },
  "Upbound GCP": { set: "upbound-gcp" },
  HTTPRoute: { set: "gateway-api", only: /httproutes/ },
};

export const folderOf = (name) => join(corpusSet(INPUTS[name].set), "crds");
export const outputOf = (tool, name) => `${tool}-${name}`.replace(/\W+/g, "-");

/** An input as one file, which is how the peers take it. */
export function joined(name) {
  const file = join(WORK, `${outputOf("input", name)}.yaml`);
  const names = readdirSync(folderOf(name)).filter((each) => INPUTS[name].only?.test(each) ?? true);
  if (!existsSync(file)) {
    writeFileSync(file, names.map((each) => readFileSync(join(folderOf(name), each), "utf8")).join("\n---\n"));
  }
  return file;
}

/** The folder of a tool's output for an input. An earlier part of the benchmark may have left it. */
export function generated(tool, name) {
  const out = outputOf(tool, name);
  if (!existsSync(join(WORK, out))) generateAfresh(tool, joined(name), out);
  return out;
}

/** Config Connector's own examples, where the API server accepts them. */
export function validExamples() {
  return verdicts("config-connector")
    .filter(({ edit, valid, old }) => edit === "none" && valid && !old)
    .map(({ object }) => object);
}
