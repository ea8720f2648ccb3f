// Each way in which an input can grow, at a size above the usual and at ten times that.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cost, crdGen, measure, printTable, ROOT, times, WORK } from "./measure.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (count, make, prefix = "field") =>
  Object.fromEntries(many(count, (index) => [prefix + index, make(index)]));
const object = (properties, rest) => ({ type: "object", properties, ...rest });
const text = { type: "string" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const documents = (objects) => objects.map((each) => `---\n${JSON.stringify(each)}\n`).join("");

function crd(spec, kind = "Widget") {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: object({ spec }) } }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: { group: "example.com", scope: "Namespaced", names: { kind, plural }, versions },
  };
}

const widget = (spec, name = "a") => ({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name }, spec });
const api = (schemas, paths = {}) => ({
  openapi: "3.0.0",
  info: { title: "Shop", version: "1" },
  paths,
  components: { schemas },
});
const configMap = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
const pod = (name, spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec });
const rules = (count, limit) => ({
  "x-kubernetes-validations": many(count, (index) => ({ rule: `self.size != ${index + limit}` })),
});
const fields = (count) => object(keyed(count, () => object({ name: { ...text, description: "A name." } })));
const longText = (count) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  a: |\n${"    a line # of text\n".repeat(count)}`;

function policy(index, hasParameter) {
  const [apiVersion, name] = ["admissionregistration.k8s.io/v1", `policy-${index}`];
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] };
  const spec = {
    matchConstraints: { resourceRules: [rule] },
    validations: [{ expression: `object.data.all(key, key != '${name}')` }],
  };
  const binding = { policyName: name, validationActions: ["Deny"] };
  if (hasParameter) {
    spec.paramKind = { apiVersion: "v1", kind: "ConfigMap" };
    binding.paramRef = { selector: {}, parameterNotFoundAction: "Deny" };
  }
  return [
    { apiVersion, kind: "ValidatingAdmissionPolicy", metadata: { name }, spec },
    { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata: { name }, spec: binding },
  ];
}

const tenant = (index) => [
  { apiVersion: "v1", kind: "Namespace", metadata: { name: `team-${index}` } },
  { ...configMap("limits", { a: "b" }), metadata: { name: "limits", namespace: `team-${index}` } },
];

const release = (index) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Application",
  metadata: { name: `app-${index}` },
  spec: { destination: { namespace: "shop" }, source: { repoURL: "https://git.example/a", path: "chart" } },
});

/** What some of the commands below read besides `a` and `b`. */
const FIXED_FILES = {
  "chart/Chart.yaml": "{ apiVersion: v2, name: shop, version: 1.0.0 }",
  "chart/templates/a.yaml": JSON.stringify(configMap("{{ .Release.Name }}", {})),
  "module.js": 'import { readFileSync } from "node:fs";\nexport default JSON.parse(readFileSync("a", "utf8"));',
};

/** Makes `a` and `b` two releases of a git source, and generates from the first. */
function pinFirstRelease() {
  const script = `rm -rf upstream growth.lock; git init -q upstream; cd upstream
    release() { cp ../$1 crds.yaml; git add .; git -c user.name=a -c user.email=a@example.com commit -qm $2; git tag $2; }
    release a v1.0.0; release b v2.0.0`;
  execFileSync("sh", ["-ec", script], { cwd: WORK });
  const sources = { upstream: `git+${pathToFileURL(join(WORK, "upstream"))}@v1.0.0:crds.yaml` };
  const outputs = [{ out: "out", sources: ["upstream"], prettier: false }];
  writeFileSync(join(WORK, "growth.yaml"), JSON.stringify({ version: 1, sources, outputs }));
  crdGen(["--config", "growth.yaml"]);
}

const generate = (...flags) => ["a", "-o", "out", "--no-prettier", ...flags];
const [VALIDATE, CONVERT] = [
  ["validate", "b", "--schema", "a"],
  ["convert", "b", "--import-from", "./out"],
];

/** The usual size, the files `a` and `b` at a size, the command, its exit code, and what must run before it. */
const DIMENSIONS = {
  "generate: fields of one object": [1000, (n) => [crd(fields(n))], generate()],
  "generate: fields whose names clash": [
    300,
    (n) => [crd(object(Object.fromEntries(many(n, (i) => [`a-b${i}`, object({ c: text })]))))],
    generate(),
  ],
  "generate: kinds": [200, (n) => [documents(many(n, (i) => crd(fields(3), `Kind${i}`)))], generate()],
  "generate: enum values": [2000, (n) => [crd({ ...text, enum: many(n, (i) => `value-${i}`) })], generate()],
  "generate: words of a description": [
    20_000,
    (n) => [crd({ ...text, description: "Refers to a thing, e.g. ".repeat(n / 5) })],
    generate(),
  ],
  "generate: CEL rules": [200, (n) => [crd(object({ size: { type: "integer" } }, rules(n, 0)))], generate()],
  "generate: fields, with Prettier": [300, (n) => [crd(fields(n))], generate("--prettier")],
  "generate: a chain of allOf": [
    50,
    (n) => [api(keyed(n, (i) => ({ allOf: [...(i ? [ref(`S${i - 1}`)] : []), object({ name: text })] }), "S"))],
    generate(),
  ],
  "generate: a chain of $ref": [
    200,
    (n) => [api(keyed(n, (i) => object({ next: ref(`S${(i + 1) % n}`) }), "S"))],
    generate(),
  ],
  "generate: operations": [
    200,
    (n) => [
      api(
        { S: fields(2) },
        keyed(
          n,
          () => ({
            get: {
              responses: {
                200: { description: "", content: { "application/json": { schema: object({ item: ref("S") }) } } },
              },
            },
          }),
          "/path",
        ),
      ),
    ],
    generate(),
  ],
  "docs: fields": [500, (n) => [crd(fields(n))], ["docs", "a", "-o", "out"]],
  "docs --markdown: spaces in a description": [
    20_000,
    (n) => [crd({ ...text, description: `a${" ".repeat(n)}b` })],
    ["docs", "a", "-o", "out", "--markdown"],
  ],
  "diff: fields": [1000, (n) => [crd(fields(n)), crd(object(keyed(n, () => text, "other")))], ["diff", "a", "b"], 1],
  "diff: CEL rules": [
    200,
    (n) => [0, n / 2].map((limit) => crd(object({ size: { type: "integer" } }, rules(n, limit)))),
    ["diff", "a", "b"],
    1,
  ],
  "validate: wrong values": [
    500,
    (n) => [
      crd({ type: "array", items: { ...text, enum: many(n, (i) => `type-${i}`) } }),
      widget(many(n, (i) => `tipe-${i}`)),
    ],
    VALIDATE,
    1,
  ],
  "validate: unknown fields": [500, (n) => [crd(fields(n)), widget(keyed(n, () => 1, "feild"))], VALIDATE, 1],
  "validate: unknown kinds": [
    100,
    (n) => [
      documents(many(n, (i) => crd(text, `Kind${i}`))),
      documents(many(n, (i) => ({ ...widget("a"), kind: `Kidn${i}` }))),
    ],
    VALIDATE,
    1,
  ],
  "validate: containers and volumes": [
    300,
    (n) => [
      crd(text),
      pod("a", {
        volumes: many(n, (i) => ({ name: `v${i}`, emptyDir: {} })),
        containers: many(n, (i) => ({ name: `c${i}`, image: "a", volumeMounts: [{ name: `v${i}`, mountPath: "/a" }] })),
      }),
    ],
    VALIDATE,
  ],
  "validate: fields of a CRD": [500, (n) => [crd(text), crd(fields(n), "Gadget")], VALIDATE],
  "validate: missing references": [
    300,
    (n) => [
      crd(text),
      documents(
        many(n, (i) => [
          configMap(`map-${i}`, {}),
          pod(`p${i}`, { containers: [{ name: "a", image: "a", envFrom: [{ configMapRef: { name: `mpa-${i}` } }] }] }),
        ]).flat(),
      ),
    ],
    [...VALIDATE, "--check-references", "--strict"],
    1,
  ],
  "validate: policies over 100 objects": [
    50,
    (n) => [
      crd(text),
      documents([...many(n, (i) => policy(i)).flat(), ...many(100, (i) => configMap(`map-${i}`, { a: "b" }))]),
    ],
    VALIDATE,
  ],
  "validate: namespaces, each with a policy's parameter": [
    300,
    (n) => [crd(text), documents([...policy(0, true), ...many(n, tenant).flat()])],
    VALIDATE,
  ],
  "validate: Helm releases": [
    20,
    (n) => [documents(many(n, release)), ""],
    ["validate", "a", "--skip-unknown-kinds", "--offline"],
  ],
  "plan: objects": [
    500,
    (n) => ["x", "y"].map((a) => documents(many(n, (i) => configMap(`map-${i}`, { a })))),
    ["plan", "b", "--old", "a"],
  ],
  "plan: lines of a text": [
    2000,
    (n) => [1, 2].map((step) => configMap("a", { a: many(n, (i) => i * step).join("\n") })),
    ["plan", "b", "--old", "a"],
  ],
  "plan: Secrets": [
    200,
    (n) =>
      ["x", "y"].map((a) =>
        documents(
          many(n, (i) => [
            { ...configMap(`s-${i}`), kind: "Secret", stringData: { a: `${a}-secret-${i}` } },
            configMap(`map-${i}`, { a }),
          ]).flat(),
        ),
      ),
    ["plan", "b", "--old", "a"],
  ],
  "render: objects": [
    200,
    (n) => [many(n, (i) => configMap(`map-${i}`, { a: "b" }))],
    ["render", "module.js", "-o", "out"],
  ],
  "update: kinds": [
    100,
    (n) => [3, 4].map((count) => documents(many(n, (i) => crd(fields(count), `Kind${i}`)))),
    ["update", "--config", "growth.yaml"],
    0,
    pinFirstRelease,
  ],
  "convert: lines of a block string": [4000, (n) => ["", longText(n)], CONVERT],
  "convert: objects": [100, (n) => ["", documents(many(n, (i) => configMap(`map-${i}`, { a: "b" })))], CONVERT],
  "crd-gen/yaml: lines of a block string": [10_000, (n) => ["", longText(n)]],
  "crd-gen/yaml: characters of a string": [500_000, (n) => ["", configMap("a", { a: "QUJD".repeat(n / 4) })]],
  "crd-gen/yaml: keys": [10_000, (n) => ["", many(n, (i) => `key${i}: "no"\n`).join("")]],
};

const YAML_SCRIPT = `import { fromYaml, toYaml } from "${pathToFileURL(join(ROOT, "dist/runtime/yaml/index.js"))}";
  import { readFileSync } from "node:fs";
  toYaml(fromYaml(readFileSync("b", "utf8")));`;

/** `ONLY` keeps to the dimensions whose names match it. */
export function growth() {
  mkdirSync(join(WORK, "chart/templates"), { recursive: true });
  for (const [path, content] of Object.entries(FIXED_FILES)) writeFileSync(join(WORK, path), content);
  const rows = Object.entries(DIMENSIONS)
    .filter(([name]) => name.match(process.env.ONLY ?? ""))
    .map(([name, [size, filesAt, args, status = 0, prepare]]) => {
      const [usual, large] = [size, size * 10].map((count) => {
        for (const folder of ["out", "cache"]) rmSync(join(WORK, folder), { recursive: true, force: true });
        mkdirSync(join(WORK, "out"));
        filesAt(count).forEach((content, index) =>
          writeFileSync(join(WORK, "ab"[index]), typeof content === "string" ? content : JSON.stringify(content)),
        );
        prepare?.();
        return args ? crdGen(args, status) : measure(["--input-type=module", "-e", YAML_SCRIPT]);
      });
      return [name, size.toLocaleString("en"), cost(usual), cost(large), times(large.seconds, usual.seconds)];
    });
  printTable("Growth", ["Dimension", "Size", "Once", "Ten times as much", "Time"], rows);
}
