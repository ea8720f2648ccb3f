import { describe, expect, test } from "@jest/globals";
import {
  application,
  asFiles,
  chart,
  check,
  deployedBy,
  deployment,
  inNamespace,
  named,
  OWN_URL,
} from "../../support/manifests.js";
import { repository } from "../../support/sources.js";

const yaml = (object) => asFiles({ object }).object;
const map = (name, rest = {}) => named("v1", "ConfigMap", name, rest);
const SHOP = chart("shop", {
  "web.yaml": `${yaml(deployment())}  replicas: {{ .Values.replicas }}\n`,
  "about.yaml": `${yaml(map("about"))}data: { release: {{ .Release.Name }}, values: {{ toJson .Values | quote }} }\n`,
});
const namesIn = async (files, kind = "ConfigMap") =>
  Object.keys(await deployedBy(files))
    .filter((id) => id.startsWith(`${kind} `))
    .map((id) => id.slice(kind.length + 1))
    .sort();

test("value files, inline values and parameters win in that order", async () => {
  const helm = {
    releaseName: "named",
    valueFiles: ["first.yaml", "/env/second.yaml"],
    values: "c: inline\nd: inline\n",
    parameters: [
      { name: "d", value: "a,b" },
      { name: "n", value: "1", forceString: true },
      { name: "app", value: "$ARGOCD_APP_NAME" },
    ],
  };
  const files = {
    ...SHOP,
    "shop/first.yaml": "{ a: first, b: first }",
    "env/second.yaml": "{ b: second, c: second }",
    "app.yaml": application("web", { path: "shop", helm }),
  };
  const { release, values } = (await deployedBy(files))["ConfigMap about"].data;
  expect([release, JSON.parse(values)]).toEqual([
    "named",
    { a: "first", b: "second", c: "inline", d: "a,b", n: "1", app: "web", replicas: 1 },
  ]);
});

test.each([
  [
    "a value file",
    { path: "shop", helm: { valueFiles: ["../env/prod.yaml"] } },
    "env/prod.yaml | replicas: two | TypeInvalid",
  ],
  [
    "another source's file",
    [
      { repoURL: OWN_URL, path: "shop", helm: { valueFiles: ["$values/env/prod.yaml"] } },
      { repoURL: OWN_URL, ref: "values" },
    ],
    "env/prod.yaml | replicas: two | TypeInvalid",
  ],
  ["inline text", { path: "shop", helm: { values: "a: 1\nreplicas: -1\n" } }, "app.yaml | replicas: -1 | Invalid"],
  ["valuesObject", { path: "shop", helm: { valuesObject: { replicas: -1 } } }, "app.yaml | replicas: -1 | Invalid"],
  [
    "a parameter",
    { path: "shop", helm: { parameters: [{ name: "replicas", value: "many" }] } },
    "app.yaml | value: many | TypeInvalid",
  ],
  [
    "a value file's name",
    { path: "shop", helm: { valueFiles: ["gone.yaml"] } },
    "app.yaml | - gone.yaml | BuildFailed",
  ],
  [
    "a value file that is a folder",
    { path: "shop", helm: { valueFiles: ["../env"] } },
    "app.yaml | - ../env | BuildFailed",
  ],
  [
    "Kustomize's options",
    { path: "base", kustomize: { namePrefix: "Wrong-" } },
    "app.yaml | namePrefix: Wrong- | Invalid",
  ],
])("a mistake in %s is found there", async (_, source, expected) => {
  const files = {
    ...SHOP,
    "env/prod.yaml": "a: 1\nreplicas: two\n",
    "base/kustomization.yaml": { resources: ["a.yaml"] },
    "base/a.yaml": map("a"),
    "app.yaml": application("web", source),
  };
  expect((await check(files)).issues).toEqual([expected]);
});

test("settings that say nothing choose no tool, but for a plugin's", async () => {
  const files = (more) => ({ ...SHOP, "app.yaml": application("web", { path: "shop", ...more }) });
  expect(await namesIn(files({ directory: { recurse: false, jsonnet: {} } }))).toEqual(["about"]);
  expect((await check(files({ plugin: {} }))).unchecked).toEqual(["Application that needs a plugin"]);
});

test("Kustomize's options apply", async () => {
  const kustomize = {
    nameSuffix: "-x",
    images: ["web=registry.example/web:2"],
    replicas: [{ name: "web", count: "3" }],
    commonLabels: { team: "a" },
  };
  const files = {
    "base/kustomization.yaml": { resources: ["a.yaml"] },
    "base/a.yaml": deployment(),
    "app.yaml": application("web", { path: "base", kustomize }),
  };
  const deployed = await deployedBy(files);
  expect(Object.keys(deployed).sort()).toEqual(["Application web", "Deployment web-x"]);
  expect(deployed["Deployment web-x"].spec).toMatchObject({
    replicas: 3,
    selector: { matchLabels: { team: "a" } },
    template: { spec: { containers: [{ image: "registry.example/web:2" }] } },
  });
});

test.each([
  [undefined, ["a", "b"]],
  [{ recurse: true }, ["a", "b", "c"]],
  [{ recurse: true, exclude: "{b.json,deep/*}" }, ["a"]],
])("a plain folder with %j deploys %j", async (directory, expected) => {
  const files = {
    "plain/a.yaml": map("a"),
    "plain/b.json": JSON.stringify(map("b")),
    "plain/deep/c.yml": map("c"),
    "app.yaml": application("web", { path: "plain", directory }),
  };
  const { results } = await check(files);
  expect(
    results
      .filter(({ build, namespace }) => build === "Application argocd/web" && namespace === "shop")
      .map(({ name }) => name),
  ).toEqual(expected);
});

test("an app of apps is followed through a chart, and one that deploys itself ends", async () => {
  const child = yaml(application("NAME", { path: "shop", helm: { valuesObject: { replicas: "COUNT" } } }))
    .replace("NAME", "{{ .name }}")
    .replace("COUNT", "{{ .count }}");
  const files = {
    ...SHOP,
    ...chart(
      "apps",
      { "apps.yaml": `{{- range .Values.apps }}\n---\n${child}{{- end }}\n` },
      "apps:\n  - { name: a, count: 2 }\n  - { name: b, count: -7 }\n",
    ),
    "root/apps.yaml": [application("root", { path: "root" }), application("apps", { path: "apps" })],
  };
  const { results, issues } = await check(files);
  expect(results.filter(({ kind }) => kind === "Deployment").map(({ build }) => build)).toEqual([
    "Application argocd/a",
    "Application argocd/b",
  ]);
  expect(issues).toEqual(["apps/values.yaml | - { name: b, count: -7 } | Invalid"]);
});

test("a wrong path is an issue where the URL is a remote of the clone, and otherwise another repository's", async () => {
  const files = asFiles({ "app.yaml": application("web", { path: "gone" }) });
  expect(await check(files)).toMatchObject({
    issues: [],
    unchecked: ["git repository that is not in the cache, with --offline"],
  });
  const { folder, git, commit } = repository();
  commit(files);
  git("remote", "add", "origin", "git@git.example:acme/deploy");
  expect((await check(files, { cwd: folder })).issues).toEqual(["app.yaml | path: gone | BuildFailed"]);
});

test.each([
  [{ path: "plain", plugin: { name: "p" } }, "Application that needs a plugin"],
  [{ path: "plain" }, "Jsonnet file"],
])("what cannot be built is said: %j", async (source, cause) => {
  expect((await check({ "plain/a.jsonnet": "{}", "app.yaml": application("web", source) })).unchecked).toEqual([cause]);
});

describe("an ApplicationSet", () => {
  const set = (generators, name, path, more = {}) =>
    inNamespace(
      named("argoproj.io/v1alpha1", "ApplicationSet", "set", {
        spec: { generators, template: { metadata: { name }, spec: application("", { path }).spec }, ...more },
      }),
      "argocd",
    );
  const FILES = {
    "apps/a/m.yaml": map("a"),
    "apps/b/m.yaml": map("b"),
    "apps/b/deep/n.txt": "",
    "apps/old/m.yaml": map("old"),
    "sites/east.json": '{ "site": { "name": "east" } }',
    "sites/west.json": '{ "site": { "name": "west" } }',
  };
  const list = (...elements) => ({ list: { elements } });
  const folders = { git: { repoURL: OWN_URL, directories: [{ path: "apps/*" }, { path: "apps/old", exclude: true }] } };
  const sites = { git: { repoURL: OWN_URL, files: [{ path: "sites/*.json" }] } };
  const go = { goTemplate: true, goTemplateOptions: ["missingkey=error"] };

  test.each(["charts/shop", "charts/{{app}}"])(
    "that cannot be expanded keeps %s from being judged alone",
    async (path) => {
      const needy = chart("charts/shop", { "a.yaml": '{{ required "give a name" .Values.name }}' });
      expect(await check({ ...needy, "set.yaml": set([{ clusters: {} }], "a", path) })).toMatchObject({
        issues: [],
        unchecked: ["ApplicationSet with a clusters generator"],
      });
    },
  );

  test.each([
    ["{{ .app | lower }}", undefined],
    ["{{ with .site }}{{ .name }}{{ $.app }}{{ end }}{{ if .off }}x{{ end }}", undefined],
    ['a{{ .empty | default "b" }}{{ dig "gone" "c" . }}{{ printf "%.1s" "d.gone" }}', undefined],
    [
      '{{ $v := semver "1.2.3" }}a{{ $v.Major }}{{ $v.Compare $v }}{{ range $k, $e := .site }}{{ $e }}{{ end }}',
      undefined,
    ],
    ["a{{ .gone | lower }}", ".gone"],
    ['{{ .site.gone | default "a" }}', ".site.gone"],
    ["a{{- if .gone }}b{{ end }}", ".gone"],
    ["{{ $s := .site }}a{{ $s.gone }}", "$s.gone"],
  ])("with missingkey=error fills in %s, or refuses %s", async (name, missing) => {
    const generators = [list({ app: "a", site: { name: "east" }, empty: "", off: false })];
    const { messages } = await check({ ...FILES, "set.yaml": set(generators, name, "apps/a", go) });
    if (missing) expect(messages).toContain(`uses ${missing}, which its generator does not give`);
    else expect(messages).toBe("");
  });

  test("says when a generator gives nothing", async () => {
    const { skipped } = await check({ "set.yaml": set([list()], "a", "apps/a") });
    expect(skipped).toContain("ApplicationSet generator that gives nothing");
  });

  test.each([
    ["list", set([list({ app: "a" }, { app: "b" })], "x-{{app}}", "apps/{{ app }}"), ["x-a", "x-b"]],
    ["git folders", set([folders], "{{path.basename}}", "{{path}}"), ["a", "b"]],
    [
      "git folders, where `**` crosses none",
      set([{ git: { repoURL: OWN_URL, directories: [{ path: "apps/**" }] } }], "{{path.basename}}", "{{path}}"),
      ["a", "b", "old"],
    ],
    ["git files", set([sites], "{{site.name}}", "apps/a"), ["east", "west"]],
    [
      "Go templates",
      set([folders], "{{ .path.basename | upper | normalize }}-{{ index .path.segments 0 }}", "{{ .path.path }}", go),
      ["a-apps", "b-apps"],
    ],
    [
      "matrix",
      set(
        [{ matrix: { generators: [list({ env: "p" }, { env: "q" }), folders] } }],
        "{{env}}-{{path.basename}}",
        "{{path}}",
      ),
      ["p-a", "p-b", "q-a", "q-b"],
    ],
    [
      "merge",
      set(
        [
          {
            merge: {
              mergeKeys: ["app"],
              generators: [
                list({ app: "a", n: "1" }, { app: "b", n: "1" }),
                list({ app: "b", n: "2" }, { app: "c", n: "3" }),
              ],
            },
          },
        ],
        "{{app}}{{n}}",
        "apps/{{app}}",
      ),
      ["a1", "b2"],
    ],
    [
      "a selector",
      set(
        [{ ...list({ app: "a" }, { app: "b" }), selector: { matchLabels: { app: "b" } } }],
        "{{app}}",
        "apps/{{app}}",
      ),
      ["b"],
    ],
  ])("is expanded by %s", async (_, object, expected) => {
    expect(await namesIn({ ...FILES, "set.yaml": object }, "Application")).toEqual(expected);
  });

  test("deploys what its Applications do, and a generator that needs a cluster hides no other", async () => {
    const { issues, unchecked, results } = await check({
      "apps/a/m.yaml": map("a", { dataa: 1 }),
      "set.yaml": set([{ clusters: {} }, list({ app: "a" })], "{{app}}", "apps/{{app}}"),
    });
    expect([issues, unchecked, results[0].build]).toEqual([
      ["apps/a/m.yaml | dataa: 1 | UnknownField"],
      ["ApplicationSet with a clusters generator"],
      "Application argocd/a",
    ]);
  });

  test("fails on a parameter that its generator lacks", async () => {
    expect(
      (await check({ ...FILES, "set.yaml": set([list({ app: "a" })], "{{ .ap }}", "apps/a", go) })).messages,
    ).toContain("uses .ap");
  });
});
