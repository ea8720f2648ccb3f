import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { startApiServer } from "../../scripts/support/apiserver.js";
import { crdGen, fastest, printTable, ROOT, times, WORK } from "./measure.js";

const CRD = join(ROOT, "examples/operator/website-crd.yaml");

/** Prints the seconds that a piece of work takes, with its modules already loaded. */
const PROGRAM = `
import { Deployment } from "./operators/apps/v1/Deployment";
import { runController } from "./operators/controller";
import { Service } from "./operators/core/v1/Service";
import { Website } from "./operators/example.com/v1/Website";
import { createTestCluster } from "./operators/testing";

const kinds = [Website, Deployment, Service];
const labels = { app: "web" };
const SPECS = {
  Website: { image: "web" },
  Deployment: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } } },
  Service: { ports: [{ port: 80 }] },
};
const [name, count, rounds] = process.argv.slice(2);

async function write(kind) {
  const { client } = createTestCluster({ kinds });
  for (let index = 0; index < count; index++) {
    const metadata = { name: "web-" + index, namespace: "default" };
    await client.create(kind.create({ metadata, spec: SPECS[kind.kind] }));
    await client.apply(kind, { metadata: { ...metadata, labels } }, { fieldManager: "bench" });
    await client.get(kind, metadata);
  }
  for await (const object of client.list(kind)) void object;
}

async function reconcileAll() {
  const objects = Array.from({ length: Number(count) }, (_, index) => Website.create({ metadata: { name: "web-" + index }, spec: SPECS.Website }));
  const [stop, seen] = [new AbortController(), new Set()];
  const reconcile = async ({ metadata: { name, namespace } }, { client }) => {
    await client.applyStatus(Website, { metadata: { name, namespace }, status: { readyReplicas: 1 } }, { fieldManager: "bench" });
    if (seen.add(name).size === objects.length) stop.abort();
  };
  await runController(createTestCluster({ kinds, objects }).client, Website, { reconcile, signal: stop.signal });
}

let start;
for (let round = 0; round < rounds; round++) {
  start = performance.now();
  await (name === "controller" ? reconcileAll() : write(kinds.find(({ kind }) => kind === name)));
}
console.log((performance.now() - start) / 1000);
`;

export async function operators() {
  const includes = ["Website", "apps/v1/Deployment", "Service"].flatMap((kind) => ["--include", kind]);
  crdGen([CRD, "kubernetes:", ...includes, "--emit", "controller,testing", "-o", "operators", "--no-prettier"]);
  const [entry, outfile] = [join(WORK, "operators.ts"), join(WORK, "operators.js")];
  writeFileSync(entry, PROGRAM);
  buildSync({ entryPoints: [entry], outfile, bundle: true, format: "esm", logLevel: "error" });
  const timed =
    (name, count, rounds = 1) =>
    () => ({
      seconds: Number(execFileSync(process.execPath, [outfile, name, String(count), String(rounds)])),
    });

  let real = Infinity;
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    const server = await startApiServer();
    real = Math.min(real, (performance.now() - start) / 1000);
    await server.stop();
  }
  const share = ({ seconds }) => `${(seconds * 1000).toFixed(1)} ms, 1/${Math.round(real / seconds)}`;
  printTable(
    `A cluster, a create, an apply and a get, beside the ${real.toFixed(2)} s that kube-apiserver takes to start`,
    ["Kind", "First in its process", "Second"],
    ["Website", "Deployment"].map((name) => [name, ...fastest(timed(name, 1), timed(name, 1, 2)).map(share)]),
  );
  printTable(
    "The same for many objects, and a controller that writes the status of each",
    ["Work", "1,000", "10,000", "Ratio"],
    ["Website", "Deployment", "Service", "controller"].map((name) => {
      const [few, many] = fastest(timed(name, 1000), timed(name, 10_000)).map(({ seconds }) => seconds);
      return [name, `${few.toFixed(2)} s`, `${many.toFixed(2)} s`, times(many, few)];
    }),
  );
}
