import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf, joined, outputOf, validExamples } from "./inputs.js";
import { crdGen, fastest, generateAfresh, printTable, times, WORK } from "./measure.js";

export function peers() {
  const rows = ["One CRD", "Config Connector"].map((name) => {
    const run = (tool) => () => generateAfresh(tool, joined(name), outputOf(tool, name));
    const [ours, ...others] = fastest(...["crd-gen", "cdk8s", "crd-generate"].map(run));
    return [name, ...others.map((peer) => times(peer.seconds, ours.seconds))];
  });
  printTable("The peers' time over crd-gen's", ["Input", "cdk8s import", "crd-generate"], rows);
}

export function regenerate() {
  const rows = ["Config Connector", "Upbound GCP"].map((name) => {
    const [input, out] = [outputOf("copy", name), "again"];
    cpSync(folderOf(name), join(WORK, input), { recursive: true });
    const file = join(WORK, input, readdirSync(join(WORK, input))[0]);
    const firstDescription = /(openAPIV3Schema:.*? spec:.*?description: \W*)/s;
    const change = () => writeFileSync(file, readFileSync(file, "utf8").replace(firstDescription, "$1Now "));
    const again = (flags = [], status = 0) => crdGen([input, "-o", out, "--no-prettier", ...flags], status);
    const afterChange = (flags, status) => {
      change();
      return again(flags, status);
    };
    const checkWithoutCache = () => {
      // The run before this one left the output stale.
      again();
      rmSync(join(WORK, "cache"), { recursive: true, force: true });
      return again(["--check"]);
    };
    const [full, unchanged, changed, checked, withoutCache] = fastest(
      () => generateAfresh("crd-gen", input, out),
      again,
      afterChange,
      () => afterChange(["--check"], 1),
      checkWithoutCache,
    );
    const runs = [withoutCache, unchanged, changed, checked];
    const share = ({ seconds }) => `${Math.round((100 * seconds) / full.seconds)}%`;
    return [name, ...runs.map(share)];
  });
  printTable("Regenerating", ["Input", "--check, no cache", "No change", "One CRD changed", "Its --check"], rows);
}

export function scale() {
  const provider = folderOf("Upbound GCP");
  mkdirSync(join(WORK, "tenfold"));
  for (const name of readdirSync(provider)) {
    const text = readFileSync(join(provider, name), "utf8");
    for (let copy = 0; copy < 10; copy++) {
      writeFileSync(
        join(WORK, "tenfold", `${copy}-${name}`),
        text.replace(/\bgcp\.(m\.)?upbound\.io/g, `gcp${copy}.$1upbound.io`),
      );
    }
  }
  const examples = validExamples().map((object) => `---\n${JSON.stringify(object)}\n`);
  const validate = (count, isPiped) => {
    const file = join(WORK, `manifests-${count}.yaml`);
    writeFileSync(file, Array.from({ length: count }, (_, index) => examples[index % examples.length]).join(""));
    const [name, input] = isPiped ? ["-", readFileSync(file)] : [file];
    return () => crdGen(["validate", name, "--schema", folderOf("Config Connector")], 0, input);
  };
  const pairs = {
    "Generating Upbound GCP": [provider, "tenfold"].map((input) => () => generateAfresh("crd-gen", input, "scaled")),
    "Validating 10,000 manifests": [10_000, 100_000].map((count) => validate(count, false)),
    "The same, from stdin": [10_000, 100_000].map((count) => validate(count, true)),
  };
  const rows = Object.entries(pairs).map(([name, runs]) => {
    const [usual, large] = fastest(...runs);
    return [name, times(large.seconds, usual.seconds), times(large.megabytes, usual.megabytes)];
  });
  printTable("Scale", ["Work", "Time", "Memory"], rows);
}
