// Seeded repositories with one Flux Kustomization, which use and misuse what its controller reads.
import { Random } from "../../scripts/record/random.js";
import { asFiles, deployment, flux, inNamespace, named } from "./manifests.js";

const VARIABLES = {
  A: "web-App",
  N: "3",
  EMPTY: "",
  FLAG: "true",
  PATH_: "a/b/c.tar.gz",
  ODD: "x: y",
  OCTAL: "010",
  _u: "é1",
  LINES: "a\nb",
};
const NAMES = [...Object.keys(VARIABLES), "A", "A", "N", "PATH_", "UNSET"];
const OPERATORS = [
  "",
  "",
  "",
  "",
  ":=d",
  ":-d",
  "=d",
  ":=${A}",
  ":-",
  ":+x",
  ":?x",
  "^",
  "^^",
  ",",
  ",,",
  ":1",
  ":1:2",
  ": -2",
  ":0:99",
  ":9",
  "#*/",
  "##*/",
  "%.*",
  "%%.*",
  "#web",
  "%App",
  "/b/X",
  "//./-",
  "/#web/x",
  "/%App/x",
  "/p",
  "//p/",
  "#?",
  ":=a b",
  ":='1'",
  ':="1"',
];
const ODDITIES = [
  "$A",
  "$$",
  "$${A}",
  "$$${A}",
  "${#A}",
  "$(A)",
  "${",
  "${}",
  "${a.b}",
  "${1}",
  "${A-d}",
  "${ A}",
  "}",
  "\\${A}",
  "${A}}",
  " ",
  "-",
  "x",
  "1",
  "#",
  ": ",
];
const STRAYS = [
  "",
  "# only a comment\n",
  "---\n",
  "replicas: 2\n",
  "- a\n- b\n",
  "a: [\n",
  "text\n",
  "kind: ConfigMap\n",
  "apiVersion: v1\nkind: ConfigMap\n",
  "kind: ConfigMap\nmetadata: { name: headless }\n",
  "apiVersion: v1\nkind: List\nitems: []\n",
];

export function seededRepository(seed) {
  const random = new Random(seed);
  const sometimes = (probability, value) => (random.chance(probability) ? value : undefined);
  const some = (most, make) => Array.from({ length: 1 + Math.floor(random.next() * most) }, make);
  const text = () =>
    some(2, () =>
      random.chance(0.07)
        ? random.pick(ODDITIES)
        : `\${${random.pick(random.chance(0.8) ? NAMES.slice(0, -1) : NAMES)}${random.pick(OPERATORS)}}`,
    ).join(random.pick(["", "-", " "]));
  let serial = 0;
  const object = () => {
    const name = `o${serial++}`;
    const marks = sometimes(0.1, { "kustomize.toolkit.fluxcd.io/substitute": random.pick(["disabled", "enabled"]) });
    const body = random.pick([
      () =>
        named("v1", "ConfigMap", name, {
          data: {
            a: text(),
            b: sometimes(0.3, `one ${text()}\ntwo\n`),
            c: sometimes(0.2, random.pick(["on", "1e3", "012", "null", "2020-01-01", "0x1F", "a #b"])),
          },
        }),
      () => deployment({ args: sometimes(0.5, [text()]) }, {}, { replicas: random.pick([1, "${N}", "${UNSET:=2}"]) }),
      () =>
        named("example.com/v1", "Widget", name, {
          spec: { list: [text(), 1.5, null, true], map: {}, [random.pick(["key", "${A}"])]: "" },
        }),
      () => named("rbac.authorization.k8s.io/v1", "ClusterRole", name, { rules: [] }),
      () => named("v1", "Service", name, { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }),
    ])();
    return {
      ...body,
      metadata: { name, namespace: sometimes(0.5, "own"), [random.pick(["labels", "annotations"])]: marks },
    };
  };

  const files = {};
  const patch = (path) => ({
    target: { kind: random.pick(["ConfigMap", "Deployment", "Absent"]), name: sometimes(0.2, "o[12]") },
    patch: random.pick([
      asFiles({
        a: named("v1", "Any", "any", { metadata: { name: "any", labels: { [path]: random.pick(["x", "${A}"]) } } }),
      }).a,
      `- { op: add, path: /${path}, value: 1 }`,
      `- { op: ${random.pick(["add", "add", "replace"])}, path: /metadata/annotations, value: { ${path}: "\${N}" } }`,
    ]),
  });
  const fill = (folder, depth, needsKustomization) => {
    const resources = some(2, () => {
      const name = `f${serial}.${random.pick(["yaml", "yaml", "yaml", "yml", "json", "YAML"])}`;
      files[`${folder}/${name}`] = name.endsWith("json")
        ? JSON.stringify(object())
        : random.chance(0.1)
          ? named("v1", "List", undefined, { metadata: undefined, items: [object()] })
          : some(2, object);
      return name;
    });
    if (random.chance(0.12))
      files[`${folder}/${random.pick(["stray.yaml", ".hidden.yaml", "notes.txt", "values.yml"])}`] =
        random.pick(STRAYS);
    const hasKustomization = needsKustomization || random.chance(0.5);
    if (depth < 2 && random.chance(0.5)) {
      const name = random.pick(["sub", "sub", ".dot", "deep/er"]);
      fill(`${folder}/${name}`, depth + 1, hasKustomization && random.chance(0.95));
      resources.push(name);
    }
    if (!hasKustomization) return;
    const up = "../".repeat(folder.split("/").length);
    if (random.chance(0.2)) {
      files[`shared/s${serial}.yaml`] = object();
      resources.push(`${up}shared/s${serial - 1}.yaml`);
    }
    const key = `k${serial++}`;
    const transformer = sometimes(0.15, `${key}-transformer.txt`);
    if (transformer) {
      files[`shared/${key}.txt`] = `- { op: add, path: /${key}, value: 2 }`;
      files[`${folder}/${transformer}`] = {
        apiVersion: "builtin",
        kind: "PatchTransformer",
        metadata: { name: key },
        path: `${up}shared/${key}.txt`,
        target: { kind: "ConfigMap" },
      };
    }
    files[
      `${folder}/${random.pick(["kustomization.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization"])}`
    ] = {
      resources: [...resources, ...(sometimes(0.02, ["absent.yaml"]) ?? [])],
      namespace: sometimes(0.2, "inner"),
      namePrefix: sometimes(0.2, "in-"),
      nameSuffix: sometimes(0.05, 2),
      labels: sometimes(0.2, [{ pairs: { [key]: random.pick(["a", "${A}"]) }, includeSelectors: random.chance(0.5) }]),
      commonAnnotations: sometimes(0.1, { [key]: random.pick(["1", "${N}", 1]) }),
      images: sometimes(0.3, [{ name: "web", newName: sometimes(0.5, "inner"), newTag: random.pick(["5", "5", 5]) }]),
      patches: sometimes(0.2, [patch(key)]),
      configMapGenerator: sometimes(0.2, [{ name: key, literals: [`a=${text()}`] }]),
      transformers: transformer && [transformer],
      misspelt: sometimes(0.03, true),
    };
  };
  fill("apps", 0, false);
  files["extra/kustomization.yaml"] = {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["e.yaml"],
    patches: sometimes(0.5, [patch("extra")]),
  };
  files["extra/e.yaml"] = object();
  if (random.chance(0.2))
    files["apps/.sourceignore"] = some(2, () =>
      random.pick(["*.yml", "sub/", "/f0.yaml", "f1.*", "stray.yaml", "**/er", "!f1.yaml", "# f0.yaml", "deep/**"]),
    ).join("\n");

  const spec = {
    interval: "1m",
    prune: true,
    targetNamespace: sometimes(0.5, "target"),
    namePrefix: sometimes(0.15, "pre-"),
    nameSuffix: sometimes(0.15, "-post"),
    images: sometimes(0.3, [
      { name: random.pick(["web", "inner"]), newName: sometimes(0.5, "outer"), newTag: sometimes(0.7, "9") },
    ]),
    patches: sometimes(
      0.3,
      some(2, () => patch("outer")),
    ),
    components: sometimes(0.25, ["../extra", ...(sometimes(0.2, ["../absent"]) ?? [])]),
    ignoreMissingComponents: sometimes(0.5, true),
    commonMetadata: sometimes(0.2, { labels: { team: "a" }, annotations: sometimes(0.5, { note: "${A}" }) }),
    postBuild: sometimes(0.8, { substitute: random.chance(0.9) ? VARIABLES : {} }),
  };
  return asFiles({ ...files, "flux/apps.yaml": inNamespace(flux("apps", "./apps", spec), "flux-system") });
}
