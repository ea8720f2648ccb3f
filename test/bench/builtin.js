import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { fastest, measure, printTable, ROOT, times, WORK } from "./measure.js";

const BIN = join(ROOT, "bin/crd-gen.js");
const CRD = join(ROOT, "schemas/samples/config-connector/computetargetpools.yaml");

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1", ports: [{ containerPort: 80 }] }] }
`;
const POOL = `apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeTargetPool
metadata: { name: web }
spec: { region: us-east1 }
`;

export function builtin() {
  writeFileSync(join(WORK, "deployment.yaml"), DEPLOYMENT);
  writeFileSync(join(WORK, "pool.yaml"), POOL);
  const validate = (args) => () => measure([BIN, "validate", ...args]);
  const [custom, builtIn] = fastest(validate(["pool.yaml", "--schema", CRD]), validate(["deployment.yaml"])).map(
    ({ seconds }) => seconds,
  );

  measure([BIN, "kubernetes:", "--include", "apps/v1/Deployment", "-o", "builtin", "--no-prettier"]);
  const contents = `import { Deployment } from "./builtin/apps/v1/Deployment";\nexport const check = (text) => Deployment.parse(JSON.parse(text));`;
  const settings = { bundle: true, minify: true, format: "esm", write: false, logLevel: "error" };
  const bytes = buildSync({ ...settings, stdin: { contents, resolveDir: WORK } }).outputFiles[0].contents.length;
  const row = [
    `${builtIn.toFixed(2)} s`,
    `${custom.toFixed(2)} s`,
    times(builtIn, custom),
    `${(bytes / 1000).toFixed(1)} kB`,
  ];
  printTable("A Deployment", ["validate", "One custom resource", "Ratio", "Minified bundle"], [row]);
}
