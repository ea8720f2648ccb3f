// The corpus: other people's schemas and manifests, which the corpus suite and the benchmark read.
// A set is made of parts. Each part copies paths of one GitHub repository, at a tag or commit, to paths in the set.

const part = (repository, ref, paths, into = "") => ({
  repository,
  ref,
  paths: { LICENSE: "LICENSE", ...paths },
  into,
});
const inPlace = (...paths) => Object.fromEntries(paths.map((path) => [path, path]));
const kubernetes = (ref) =>
  part("kubernetes/kubernetes", ref, { "api/openapi-spec/swagger.json": "swagger.json", "api/openapi-spec/v3": "v3" });

export const SETS = {
  "config-connector": [
    part("GoogleCloudPlatform/k8s-config-connector", "v1.155.1", {
      "config/crds/resources": "crds",
      "config/samples/resources": "examples",
    }),
  ],
  "upbound-gcp": [
    part("crossplane-contrib/provider-upjet-gcp", "v2.6.0", { "package/crds": "crds", examples: "examples" }),
  ],
  "crossplane-aws": [
    part("crossplane-contrib/provider-aws", "v0.33.0", { "package/crds": "crds", examples: "examples" }),
  ],
  "crossplane-aws-next": [part("crossplane-contrib/provider-aws", "v0.58.0", { "package/crds": "crds" })],
  kubeform: [part("kubeform/kubeform", "5b6dcc2e4daffc19871140eef5e2226a922b7867", inPlace("crds"))],
  "kubeform-aws": [part("kubeform/provider-aws-api", "0407de9c8e7f518bcee6cab78e713ad0333e7e99", inPlace("crds"))],
  "gateway-api": [
    part("kubernetes-sigs/gateway-api", "v1.4.0", {
      "config/crd/standard": "crds",
      "examples/standard": "examples",
      "hack/invalid-examples/standard": "invalid-examples",
    }),
  ],
  "gateway-api-previous": [part("kubernetes-sigs/gateway-api", "v1.2.1", { "config/crd/standard": "crds" })],
  "kubernetes-1.25": [kubernetes("v1.25.3")],
  "kubernetes-1.34": [kubernetes("v1.34.3")],
  "kubernetes-1.35": [
    part("kubernetes/kubernetes", "v1.35.0", {
      "api/openapi-spec/swagger.json": "swagger.json",
      "staging/src/k8s.io/api/testdata/HEAD": "round-trip",
    }),
  ],
  "kubernetes-1.36": [
    part("kubernetes/kubernetes", "v1.36.0", {
      "api/openapi-spec/swagger.json": "swagger.json",
      "staging/src/k8s.io/api/testdata/HEAD": "round-trip",
    }),
  ],
  policies: [
    part(
      "kubernetes/pod-security-admission",
      "8f84a87c",
      { "test/testdata/baseline": "baseline", "test/testdata/restricted": "restricted" },
      "pod-security",
    ),
    part(
      "kubescape/cel-admission-library",
      "fc2fb67",
      inPlace("configuration", "controls", "test-resources"),
      "kubescape",
    ),
  ],
  "json-schema-suite": [
    part(
      "json-schema-org/JSON-Schema-Test-Suite",
      "44401e0c",
      inPlace("remotes", "tests/draft4", "tests/draft7", "tests/draft2019-09", "tests/draft2020-12"),
    ),
  ],
  openapi: [
    part("box/box-openapi", "c9a878a9", inPlace("openapi.json"), "box"),
    part("digitalocean/openapi", "7c1300c4", inPlace("specification"), "digitalocean"),
    part("compose-spec/compose-spec", "170098ba", inPlace("schema/compose-spec.json"), "compose"),
    part("openai/openai-openapi", "f85dbe22", inPlace("openapi.yaml"), "openai"),
  ],
  "crds-catalog": [part("datreeio/CRDs-catalog", "7b1e26ef", { ".": "." })],
  argo: [part("alphagov/govuk-helm-charts", "6aa29768", { charts: "govuk/charts" })],
  gitops: [
    part(
      "fluxcd/flux2-kustomize-helm-example",
      "4f1a5b10",
      inPlace("apps", "clusters", "infrastructure", "scripts", ".fluxschema.yml"),
      "flux-example",
    ),
    part("onedr0p/home-ops", "d9078e4d", inPlace("kubernetes"), "home-ops"),
  ],
};

/** The paths in a set that are left out: optional tests, and whatever is not YAML among CRDs and examples. */
export const LEFT_OUT = [/^\.git\//, /^tests\/[^/]+\/optional\//, /^(crds|examples|invalid-examples)\/.*(?<!\.yaml)$/];
