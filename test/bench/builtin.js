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
  admission(validate);
}

const POLICY = (index) => `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: p${index} }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments] }]
  validations: [{ expression: "object.spec.template.spec.containers.all(c, !c.image.startsWith('r${index}/'))" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: p${index} }
spec: { policyName: p${index}, validationActions: [Deny] }
`;

function admission(validate) {
  const write = (name, count, make) =>
    writeFileSync(join(WORK, name), Array.from({ length: count }, (_, index) => make(index)).join("---\n"));
  write("deployments.yaml", 2000, (index) => DEPLOYMENT.replace("name: web", `name: web-${index}`));
  write("policies.yaml", 20, POLICY);
  const runs = [validate(["deployments.yaml"]), validate(["deployments.yaml", "--policy", "policies.yaml"])];
  const [plain, judged] = fastest(...runs).map(({ seconds }) => seconds);
  const row = [`${plain.toFixed(2)} s`, `${judged.toFixed(2)} s`, times(judged, plain)];
  printTable("2,000 Deployments", ["No policies", "20 policies that all apply", "Ratio"], [row]);
}
