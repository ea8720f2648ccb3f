import { expect, test } from "@jest/globals";
import { asFiles, check, deployment, flux, named } from "../../support/manifests.js";

const app = (spec, files = {}) => ({
  "clusters/prod/apps.yaml": flux("apps", "./apps", { targetNamespace: "shop", ...spec }),
  "apps/kustomization.yaml": { resources: ["web.yaml"] },
  "apps/web.yaml": deployment({}, {}, { replicas: "${REPLICAS}" }),
  ...files,
});
const plain = { "apps/web.yaml": deployment() };
const from = (kind, name = "vars") => ({ postBuild: { substituteFrom: [{ kind, name }] } });
const vars = (REPLICAS) => named("v1", "ConfigMap", "vars", { data: { REPLICAS } });

test("applies the namespace, components, patches and variables, with components before the folder's own patches", async () => {
  const { results, issues, unchecked } = await check(
    app(
      {
        targetNamespace: "shop",
        components: ["../extra"],
        patches: [
          { patch: "- {op: remove, path: /spec/template/spec/containers/0/tty}", target: { kind: "Deployment" } },
        ],
        postBuild: { substitute: { REPLICAS: "2", APP: "web.app" } },
      },
      {
        "apps/web.yaml": deployment({ tty: "wrong" }, {}, { replicas: "${REPLICAS}" }),
        "apps/kustomization.yaml": {
          resources: ["web.yaml"],
          patches: [{ patch: "- {op: remove, path: /dataa}", target: { kind: "ConfigMap" } }],
        },
        "extra/kustomization.yaml": { kind: "Component", resources: ["map.yaml"] },
        "extra/map.yaml": named("v1", "ConfigMap", "${APP%.app}-${TIER:=front}", { dataa: 1 }),
      },
    ),
  );
  expect([issues, unchecked]).toEqual([[], []]);
  expect(results.map(({ namespace, name, build }) => `${build}: ${namespace}/${name}`)).toEqual([
    "Kustomization apps: shop/web",
    "Kustomization apps: shop/web-front",
  ]);
});

test.each([
  [
    "an inline variable",
    app({ postBuild: { substitute: { REPLICAS: "two" } } }),
    "clusters/prod/apps.yaml | REPLICAS: two | TypeInvalid",
  ],
  [
    "a ConfigMap's variable",
    app(from("ConfigMap"), { "clusters/prod/vars.yaml": vars("two"), "clusters/test/vars.yaml": vars("2") }),
    "clusters/prod/vars.yaml | REPLICAS: two | TypeInvalid",
  ],
  [
    "a variable that another build generates",
    app(from("ConfigMap"), {
      "clusters/prod/settings.yaml": flux("settings", "./settings", { targetNamespace: "flux-system" }),
      "settings/vars.yaml": vars("two"),
    }),
    "settings/vars.yaml | REPLICAS: two | TypeInvalid",
  ],
  [
    "a default",
    app({ postBuild: { substitute: { A: "a" } } }, { "apps/web.yaml": deployment({}, {}, { replicas: "${N:=two}" }) }),
    "apps/web.yaml | replicas: ${N:=two} | TypeInvalid",
  ],
  [
    "the target namespace",
    app({ targetNamespace: "Shop" }, plain),
    "clusters/prod/apps.yaml | targetNamespace: Shop | Invalid",
  ],
  [
    "a Flux patch",
    app(
      { patches: [{ patch: asFiles({ a: named("apps/v1", "Deployment", "web", { spec: { paused: 3 } }) }).a }] },
      plain,
    ),
    "clusters/prod/apps.yaml | paused: 3 | TypeInvalid",
  ],
  [
    "an object whose annotations a patch has replaced",
    app(
      {
        patches: [{ patch: "- {op: add, path: /metadata/annotations, value: {a: b}}", target: { kind: "Deployment" } }],
      },
      { "apps/web.yaml": deployment({ tty: 1 }) },
    ),
    "apps/web.yaml | tty: 1 | TypeInvalid",
  ],
  ["a component's path", app({ components: ["../gone"] }), "clusters/prod/apps.yaml | - ../gone | BuildFailed"],
  [
    "a path",
    app({}, { ...plain, "clusters/prod/more.yaml": flux("more", "./gone") }),
    "clusters/prod/more.yaml | path: ./gone | BuildFailed",
  ],
])("a mistake in %s is found there", async (_, files, expected) => {
  expect((await check(files)).issues).toEqual([expected]);
});

test("a variable from outside the repository is unchecked, until it is given", async () => {
  const files = app(from("Secret"));
  expect(await check(files)).toMatchObject({ issues: [], warnings: [], unchecked: ["value with an unknown variable"] });
  expect(await check(files, { var: { REPLICAS: "3" } })).toMatchObject({ issues: [], unchecked: [] });
  expect((await check(files, { var: { REPLICAS: "x" } })).issues).toEqual([
    "apps/web.yaml | replicas: ${REPLICAS} | TypeInvalid",
  ]);
});

test("a variable that none of the known sources defines fails the build, and the likely one is named", async () => {
  const { issues, messages } = await check(app({ postBuild: { substitute: { REPLICA: "2" } } }));
  expect(issues).toEqual(["apps/web.yaml | replicas: ${REPLICAS} | BuildFailed"]);
  expect(messages).toContain("did you mean REPLICA?");
});

test("with no postBuild, a variable reaches the server as it stands", async () => {
  expect((await check(app({}))).issues).toEqual(["apps/web.yaml | replicas: ${REPLICAS} | TypeInvalid"]);
});

test("a Kustomization elsewhere in the repository fills in the variables of a folder that is validated alone", async () => {
  const issuesWith = async (REPLICAS) =>
    (await check(app({ postBuild: { substitute: { REPLICAS } } }), { inputs: ["apps"] })).issues;
  expect(await issuesWith("2")).toEqual([]);
  expect(await issuesWith("two")).toEqual(["clusters/prod/apps.yaml | REPLICAS: two | TypeInvalid"]);
});

test("a Secret's variable is filled in, and never printed", async () => {
  const secret = named("v1", "Secret", "vars", { stringData: { REPLICAS: "Hunter2" } });
  const web = {
    ...deployment({}, {}, { replicas: "${REPLICAS}" }),
    metadata: { name: "a-${REPLICAS}", labels: { "${REPLICAS} x": "a" } },
  };
  const map = named("v1", "ConfigMap", "${REPLICAS^^}_", { "${REPLICAS}": 1 });
  const { results, issues } = await check(
    app(from("Secret"), { "clusters/prod/vars.yaml": secret, "apps/web.yaml": [web, map] }),
  );
  expect(issues).toContain("clusters/prod/vars.yaml | REPLICAS: Hunter2 | TypeInvalid");
  expect(JSON.stringify(results)).not.toMatch(/hunter2/i);
});

test("follows a bootstrapped cluster, whose Kustomization applies its own folder and patches its children", async () => {
  const addVariables = asFiles({
    a: { ...flux("any", undefined), spec: { postBuild: { substitute: { REPLICAS: "two" } } } },
  }).a;
  const { issues, results } = await check(
    app(
      {},
      {
        "clusters/prod/flux-system/kustomization.yaml": { resources: ["sync.yaml"] },
        "clusters/prod/flux-system/sync.yaml": flux("flux-system", "./clusters/prod", {
          patches: [{ patch: addVariables, target: { name: "apps" } }],
        }),
      },
    ),
  );
  expect(issues).toEqual(["clusters/prod/flux-system/sync.yaml | REPLICAS: two | TypeInvalid"]);
  expect(results).toHaveLength(1);
});

test("the children of a build that fails are still checked", async () => {
  const { issues } = await check(
    app(
      { targetNamespace: "Shop" },
      { ...plain, "clusters/prod/kustomization.yaml": { resources: ["apps.yaml", "gone.yaml"] } },
    ),
  );
  expect(issues).toEqual([
    "clusters/prod/kustomization.yaml | - gone.yaml | BuildFailed",
    "clusters/prod/apps.yaml | targetNamespace: Shop | Invalid",
  ]);
});

test("the same object twice, once variables are filled in, is an issue", async () => {
  const files = { "apps/web.yaml": [named("v1", "ConfigMap", "a"), named("v1", "ConfigMap", "${A}")] };
  expect((await check(app({ postBuild: { substitute: { A: "a" } } }, files))).issues).toEqual([
    expect.stringContaining("Duplicate"),
  ]);
});

test("a path in another repository is unchecked, and one file that is named is judged alone", async () => {
  const foreign = flux("tenant", "./deploy", { sourceRef: { kind: "GitRepository", name: "tenant" } });
  const files = app({ targetNamespace: "Shop" }, { ...plain, "clusters/prod/tenant.yaml": foreign });
  expect((await check(files)).unchecked).toContain("Flux Kustomization that has a path that is not in this repository");
  expect(await check(files, { inputs: ["clusters/prod/apps.yaml"] })).toMatchObject({
    issues: [],
    skipped: ["build of a Flux Kustomization that was named alone", "Kustomization"],
  });
  expect((await check(files, { inputs: ["clusters"] })).issues).toHaveLength(1);
  expect((await check(files, { ignore: ["apps"] })).issues).toEqual([]);
});

const script = (text, metadata = {}) => ({
  "apps/web.yaml": {
    ...named("v1", "ConfigMap", "web", { data: { a: "b", text } }),
    metadata: { name: "web", ...metadata },
  },
});
const filledIn = { postBuild: { substitute: { A: "a" } } };

test.each(["${A", "${my-name}", "${a.b}", "x${ A }", "${list[0]}", "x${{ a }}", "${B:=${a.b}}"])(
  "an expression that Flux cannot parse fails the build: %s",
  async (text) => {
    for (const spec of [filledIn, from("Secret")]) {
      expect((await check(app(spec, script(text)))).issues).toEqual([`apps/web.yaml | text: ${text} | BuildFailed`]);
    }
  },
);

test.each([
  [filledIn, script("$${a.b} ${A} ${#A} ${A:0:1} $(A) $A")],
  [filledIn, script("${a.b}", { annotations: { "kustomize.toolkit.fluxcd.io/substitute": "disabled" } })],
  [{}, script("${a.b}")],
  [{ postBuild: { substituteFrom: [{ kind: "Secret", name: "vars", optional: true }] } }, script("${a.b}")],
])("text that Flux parses, or leaves alone, is no issue (%#)", async (spec, files) => {
  expect((await check(app(spec, files), { var: { B: "b" } })).issues).toEqual([]);
});

const ENCRYPTED = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
const sealed = { ...named("v1", "Secret", "s", { data: { a: ENCRYPTED } }), sops: { mac: ENCRYPTED } };
const unlisted = (files) => ({
  "ks.yaml": flux("apps", "./apps", { targetNamespace: "shop" }),
  "apps/web.yaml": deployment(),
  ...files,
});
const twice = [{ containerPort: 80 }, { containerPort: 80 }];

test.each(
  [
    [
      "a merge conflict in its kustomization",
      app({}, { ...plain, "apps/kustomization.yaml": "<<<<<<< a\nresources: []\n=======\n" }),
      "Unreadable",
    ],
    ["an empty kustomization", app({}, { ...plain, "apps/kustomization.yaml": "" }), "BuildFailed"],
    [
      "a number for a tag",
      app(
        {},
        { ...plain, "apps/kustomization.yaml": { resources: ["web.yaml"], images: [{ name: "web", newTag: 5 }] } },
      ),
    ],
    ["an object with no namespace", app({ targetNamespace: undefined }, plain), "Required"],
    ["a port that is listed twice", app({}, { "apps/web.yaml": deployment({ ports: twice }) }), "Duplicate"],
    ["stray YAML", unlisted({ "apps/values.yaml": "replicas: 1\n" }), "BuildFailed"],
    [
      "stray YAML that .sourceignore hides",
      unlisted({ "apps/values.yaml": "replicas: 1\n", ".sourceignore": "values.yaml" }),
    ],
    ["an old copy of an object", unlisted({ "apps/old/web.yaml": deployment() }), "Duplicate"],
    [
      "an old copy that .sourceignore hides",
      unlisted({ "apps/old/web.yaml": deployment(), "apps/.sourceignore": "old/" }),
    ],
    ["an encrypted Secret and no decryption", app({}, { "apps/web.yaml": sealed }), "BuildFailed"],
    ["an encrypted Secret", app({ decryption: { provider: "sops" } }, { "apps/web.yaml": sealed })],
    [
      "a key that is no name for a variable",
      app({ postBuild: { substitute: { "pear-size": "a" } } }, plain),
      "BuildFailed",
    ],
    ["a regular expression's ${1}", app(filledIn, script("${1}")), "BuildFailed"],
    [
      "a default, always filled in",
      app(
        { postBuild: { substituteStrategy: "Always" } },
        { "apps/web.yaml": deployment({}, {}, { replicas: "${N:=2}" }) },
      ),
    ],
  ].map(([name, files, reason = "nothing"]) => [name, reason, files]),
)("a build with %s draws %s", async (_, reason, files) => {
  const { issues } = await check(files);
  expect(issues.map((issue) => issue.replace(/.* /, ""))).toEqual(reason === "nothing" ? [] : [reason]);
});

test("a path that the source includes from another repository is unchecked", async () => {
  const source = named("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", {
    spec: { url: "https://git.example/a", include: [{ repository: { name: "b" }, toPath: "apps/shared" }] },
  });
  const { issues, unchecked } = await check(
    app({}, { ...plain, "source.yaml": source, "apps/kustomization.yaml": { resources: ["web.yaml", "shared"] } }),
  );
  expect([issues, unchecked]).toEqual([[], [expect.stringContaining("includes from another repository")]]);
});
