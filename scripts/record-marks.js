// Asks the validator which fields of each shipped built-in kind are required or immutable, for the reference site.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { ENFORCED_FILE, recordOf } from "../dist/generator/emitters/site/enforced.js";
import { load } from "../dist/generator/index.js";
import { shippedData } from "../dist/generator/sources/kubernetes/data.js";
import { fromYaml } from "../dist/runtime/yaml/index.js";

const EXAMPLES = new URL("../test/fixtures/builtin/examples/", import.meta.url);
const witnesses = readdirSync(EXAMPLES).flatMap((name) => fromYaml(readFileSync(new URL(name, EXAMPLES), "utf8")));

const definitions = [];
for (const release of shippedData().releases) definitions.push(...(await load([`kubernetes:${release}`])).definitions);
const { kinds, answers } = recordOf(definitions, witnesses);
const lines = answers.map((answer) => JSON.stringify(answer)).join(",\n");
writeFileSync(
  ENFORCED_FILE,
  `{"kinds":${JSON.stringify(kinds).replaceAll("]],", "]],\n")},\n"answers":[\n${lines}\n]}\n`,
);
