// Compiles the source into dist/. The runtime is compiled again as CommonJS, for packages and for `crd-gen/yaml`.
// Every install from git waits for this, so checking types is left to `npm run typecheck`.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import process from "node:process";
import { promisify } from "node:util";

const root = new URL("..", import.meta.url);
const compile = (project) =>
  promisify(execFile)(process.execPath, ["node_modules/typescript/bin/tsc", "--build", "--noCheck", project], {
    cwd: root,
  });

try {
  await Promise.all([compile("tsconfig.json"), compile("tsconfig.commonjs.json"), import("./bundle.js")]);
  writeFileSync(new URL("dist/commonjs/package.json", root), '{ "type": "commonjs" }\n');
} catch (error) {
  console.error(error.stdout || error.message);
  process.exitCode = 1;
}
