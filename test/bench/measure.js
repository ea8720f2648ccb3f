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
export function measure(args, expectedStatus = 0, input = undefined, cwd = WORK) {
  const command = ["--require", here("peak-memory.cjs"), ...args];
  const settings = { cwd, env, input, stdio: ["pipe", "ignore", "pipe"], maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, command, settings);
  const seconds = (performance.now() - start) / 1000;
  if (status !== expectedStatus) throw new Error(`${args.join(" ")} exited ${status}:\n${stderr}`);
  return { seconds, megabytes: Number(readFileSync(env.PEAK_MEMORY_FILE, "utf8")) / 1024 };
}

/**
 * The fastest try of each run. A shared machine only ever adds time, and in spells, so the runs take turns.
 * There are 3 to 15 rounds, as many as fit in 40 seconds, but one alone where a round takes over a minute.
 */
export function fastest(...runs) {
  let best = runs.map((run) => run());
  const round = best.reduce((sum, { seconds }) => sum + seconds, 0);
  const rounds = round > 60 ? 1 : Math.max(3, Math.min(15, Math.floor(40 / round)));
  for (let done = 1; done < rounds; done++) {
    best = runs.map((run) => run()).map((now, index) => (now.seconds < best[index].seconds ? now : best[index]));
  }
  return best;
}

export function crdGen(args, expectedStatus, input, cwd) {
  return measure([join(ROOT, "bin/crd-gen.js"), ...args], expectedStatus, input, cwd);
}

/** The peers need more than Node's usual heap for a large provider. */
const peer = (path) => ["--max-old-space-size=8192", join(PEERS, "node_modules", path)];

const GENERATORS = {
  "crd-gen": (input, out) => crdGen([input, "-o", out, "--no-prettier"]),
  "crd-gen --prettier": (input, out) => crdGen([input, "-o", out, "--prettier"]),
  "crd-gen --package": (input, out) => crdGen([input, "-o", out, "--no-prettier", "--package", "crds"]),
  cdk8s: (input, out) =>
    measure([...peer("cdk8s-cli/bin/cdk8s"), "import", input, "-l", "typescript", "-o", out, "--no-save"]),
  "openapi-typescript": (input, out) => measure([...peer("openapi-typescript/bin/cli.js"), input, "-o", out]),
  "crd-generate": (input, out) =>
    measure([...peer("@kubernetes-models/crd-generate/bin/crd-generate.js"), "--input", input, "--output", out]),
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
