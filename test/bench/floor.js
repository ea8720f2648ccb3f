// The floor is what any generator has to do: js-yaml parsing the same input on one thread, as a whole process.
import { join } from "node:path";
import { joined } from "./inputs.js";
import { cost, fastest, generateAfresh, measure, printTable, ROOT, times } from "./measure.js";

// Its CommonJS build is the faster on Node 20.
const PARSE = `require(process.argv[1]).loadAll(require("node:fs").readFileSync(process.argv[2], "utf8"), () => {})`;

const RUNS = [
  ["One CRD", "crd-gen"],
  ["Config Connector", "crd-gen"],
  ["Upbound GCP", "crd-gen"],
  ["One CRD", "crd-gen --prettier"],
  ["Config Connector", "crd-gen --prettier"],
];

export function floor() {
  const rows = RUNS.map(([name, tool]) => {
    const parse = () =>
      measure([
        "--input-type=commonjs",
        "-e",
        PARSE,
        join(ROOT, "node_modules/js-yaml/dist/js-yaml.cjs.js"),
        joined(name),
      ]);
    const [parsing, ours] = fastest(parse, () => generateAfresh(tool, joined(name), "floor"));
    return [name + tool.replace("crd-gen", ""), cost(parsing), cost(ours), times(ours.seconds, parsing.seconds)];
  });
  printTable("Over the floor", ["Input", "js-yaml alone", "crd-gen", "Ratio"], rows);
}
