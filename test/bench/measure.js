import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const ROOT = here("../..");
export const PEERS = here("peers");

/** A project in which the peers' output finds its imports. */
export const WORK = mkdtempSync(join(tmpdir(), "crd-gen-bench-"));
process.on("exit", () => rmSync(WORK, { recursive: true, force: true }));
symlinkSync(join(PEERS, "node_modules"), join(WORK, "node_modules"), "junction");
writeFileSync(join(WORK, "package.json"), '{ "type": "module" }');

const env = {
  ...process.env,
  CDK8S_CHECK_UPGRADE: "false",
  CRD_GEN_CACHE_DIR: join(WORK, "cache"),
  PEAK_MEMORY_FILE: join(WORK, "peak-memory"),
};

/** Runs a Node program, and gives the wall-clock seconds and peak megabytes of the whole process. */
export function measure(args, expectedStatus = 0, input = undefined) {
  const command = ["--max-old-space-size=8192", "--require", here("peak-memory.cjs"), ...args];
  const settings = { cwd: WORK, env, input, stdio: ["pipe", "ignore", "pipe"], maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, command, settings);
  const seconds = (performance.now() - start) / 1000;
  if (status !== expectedStatus) throw new Error(`${args.join(" ")} exited ${status}:\n${stderr}`);
  return { seconds, megabytes: Number(readFileSync(env.PEAK_MEMORY_FILE, "utf8")) / 1024 };
}

/** The run with the median time, of five, or of fewer when they are long. */
export function median(run) {
  const runs = [run()];
  const wanted = runs[0].seconds > 20 ? 1 : runs[0].seconds > 3 ? 3 : 5;
  while (runs.length < wanted) runs.push(run());
  return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1];
}

export function crdGen(args, expectedStatus, input) {
  return measure([join(ROOT, "bin/crd-gen.js"), ...args], expectedStatus, input);
}

const peer = (path) => join(PEERS, "node_modules", path);

const GENERATORS = {
  "crd-gen": (input, out) => crdGen([input, "-o", out, "--no-prettier"]),
  "crd-gen --prettier": (input, out) => crdGen([input, "-o", out, "--prettier"]),
  "crd-gen --package": (input, out) => crdGen([input, "-o", out, "--no-prettier", "--package", "crds"]),
  cdk8s: (input, out) =>
    measure([peer("cdk8s-cli/bin/cdk8s"), "import", input, "-l", "typescript", "-o", out, "--no-save"]),
  "openapi-typescript": (input, out) => measure([peer("openapi-typescript/bin/cli.js"), input, "-o", out]),
  "crd-generate": (input, out) =>
    measure([peer("@kubernetes-models/crd-generate/bin/crd-generate.js"), "--input", input, "--output", out]),
};

/** Generates into an empty folder, with no cache. */
export function generateAfresh(tool, input, out) {
  for (const folder of [out, "cache"]) rmSync(join(WORK, folder), { recursive: true, force: true });
  return GENERATORS[tool](input, out);
}

export const cost = ({ seconds, megabytes }) =>
  `${seconds.toFixed(seconds < 10 ? 2 : 1)} s, ${Math.round(megabytes)} MB`;
export const times = (a, b) => `${(a / b).toFixed(a / b < 10 ? 2 : 0)}×`;

export function printTable(title, headings, rows) {
  const lines = [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}
