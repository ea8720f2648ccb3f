// Joins the command line's modules into one file, as loading hundreds took longer than generating one CRD does.
// It is CommonJS because there a dependency is loaded only when the module that needs it first runs.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("..", import.meta.url);
const { dependencies } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));

/** Every run needs a few lines of these, which are spread over many files. */
const INLINED = ["@exodus/bytes"];
const licences = INLINED.map((name) => `${name}:\n${readFileSync(new URL(`node_modules/${name}/LICENSE`, root))}`);

await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: { main: "generator/cli/main.ts", worker: "generator/pipeline/worker.ts" },
  // It lies as deep as the modules that it joins, so their paths to the package's other files hold.
  outdir: "dist/generator/bundle",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: `"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;` },
  footer: { js: `/* This file holds code from ${licences.join("\n")} */` },
  // V8 scans all of it at start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: "warning",
});
