// Joins the command line's modules into one file, as loading hundreds took longer than generating one CRD does.
// It is CommonJS because there a dependency is loaded only when the module that needs it first runs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
// It lies as deep as the modules that it joins, so their paths to the package's other files hold.
const outdir = join(root, "dist/generator/bundle");

/** Every run needs these. */
const INLINED = ["@exodus/bytes", "@hyperjump/json-pointer", "commander", "js-yaml"];
const licences = INLINED.map((name) => `${name}:\n${readFileSync(join(root, "node_modules", name, "LICENSE"))}`);

/** Has the bundle's loader import what is not in the bundle. */
const loading = {
  name: "loading",
  setup(bundler) {
    // On Node 20, an object that starts with a spread gets a hidden class of its own, and then parsing takes thrice as long.
    bundler.onLoad({ filter: /js-yaml\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /(?<=const state = \{)(?=\s+\.\.\.DEFAULT_PARSER_OPTIONS)/,
        'filename: "",',
      ),
    }));
    bundler.onLoad({ filter: /generator[/\\].*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8")
        .replace(/(?<=await |^ +)import\((?!"\.|\s)/gm, "importModule(")
        .replace(/const (\{.*\}) = createRequire\(import\.meta\.url\)\("js-yaml"\).*/, 'import $1 from "js-yaml";'),
    }));
  },
};

const bundle = (name, entry, start, end) =>
  build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(outdir, `${name}.cjs`),
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    external: Object.keys(dependencies).filter((each) => !INLINED.includes(each)),
    plugins: [loading],
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: `${start}\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;` },
    footer: { js: `${end}\n/* This file holds code from ${licences.join("\n")} */` },
    // Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    logLevel: "warning",
  });

/** Runs a command once, and saves the bytecode of all that it ran. */
function saveBytecode(folder, args, input) {
  const program = `const { main, script, bytecodeFile } = require(process.argv[1]).loadBundle(process.argv[2]);
    main(process.argv.slice(2)).then(() => require("node:fs").writeFileSync(bytecodeFile, script.createCachedData()));`;
  const env = { ...process.env, CRD_GEN_CACHE_DIR: join(folder, "cache") };
  execFileSync(process.execPath, ["-e", program, join(root, "bin/bundle.js"), ...args], { cwd: folder, env, input });
}

const template = {
  metadata: { labels: { a: "a" } },
  spec: { containers: [{ name: "a", image: "a", ports: [{ containerPort: 80 }] }] },
};
const DEPLOYMENT = `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\nspec: ${JSON.stringify({ selector: { matchLabels: { a: "a" } }, template })}`;

// V8 tells a script's bytecode only by the script's length.
rmSync(outdir, { recursive: true, force: true });
await Promise.all([
  bundle(
    "main",
    "generator/cli/bundle.ts",
    '(function (module, require, importModule, __filename) { "use strict";',
    "})",
  ),
  bundle("worker", "generator/pipeline/worker.ts", '"use strict"; const importModule = (name) => import(name);', ""),
]);
// The loader reads ASCII, which is quicker to decode. Only patterns and comments still hold anything else.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(
  join(outdir, "main.cjs"),
  readFileSync(join(outdir, "main.cjs"), "utf8").replace(/[\u0080-\uffff]/g, escaped),
);
const folder = mkdtempSync(join(tmpdir(), "crd-gen-bundle-"));
try {
  saveBytecode(folder, ["validate", "-"], DEPLOYMENT);
  saveBytecode(folder, ["generate", join(root, "schemas/samples/config-connector"), "--no-prettier"]);
} finally {
  rmSync(folder, { recursive: true });
}
