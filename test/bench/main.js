// npm run bench [-- part...]. It prints ratios from one run, and asserts nothing about time.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { peers, regenerate, scale } from "./generating.js";
import { builtin } from "./builtin.js";
import { floor } from "./floor.js";
import { growth } from "./growth.js";
import { PEERS } from "./measure.js";
import { openapi } from "./openapi.js";
import { operators } from "./operators.js";
import { releases, repositories } from "./repositories.js";
import { bundle, tsc, validate } from "./using.js";

const PARTS = {
  floor,
  peers,
  openapi,
  regenerate,
  bundle,
  validate,
  tsc,
  scale,
  growth,
  builtin,
  repositories,
  releases,
  operators,
};
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

if (!existsSync(join(PEERS, "node_modules"))) {
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", "--ignore-scripts"], {
    cwd: PEERS,
    stdio: "inherit",
  });
}
const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${memory} GB, Node ${process.version}`);
for (const name of wanted) await PARTS[name]();
