// A small repository that deploys in every way that crd-gen follows.
import { application, asFiles, chart, deployment, flux, helmRelease, inNamespace, named } from "./manifests.js";
import { crd } from "./sources.js";

const map = (name, data = {}) => named("v1", "ConfigMap", name, { data });
const yaml = (object) => asFiles({ object }).object;

export const SMALL_REPOSITORY = asFiles({
  "crds/widget.yaml": crd("Widget"),
  "plain/widget.yaml": named("example.com/v1", "Widget", "w", { spec: { size: "a" } }),
  "base/kustomization.yaml": { resources: ["web.yaml"] },
  "base/web.yaml": deployment(),
  "overlay/kustomization.yaml": { resources: ["../base"], patches: [{ path: "patch.yaml" }] },
  "overlay/patch.yaml": named("apps/v1", "Deployment", "web", { spec: { replicas: 2 } }),
  "flux/apps.yaml": inNamespace(
    flux("apps", "./apps", {
      targetNamespace: "shop",
      postBuild: { substituteFrom: [{ kind: "ConfigMap", name: "vars" }] },
    }),
  ),
  "flux/vars.yaml": inNamespace(map("vars", { COLOR: "red" })),
  "apps/kustomization.yaml": { resources: ["map.yaml", "release.yaml"] },
  "apps/map.yaml": map("colors", { color: "${COLOR}" }),
  "apps/release.yaml": helmRelease("shop", "shop"),
  ...chart("shop", { "web.yaml": `${yaml(deployment())}  replicas: {{ required "replicas" .Values.replicas }}\n` }),
  "argo/app.yaml": application("docs", { path: "docs" }),
  "docs/map.yaml": map("docs"),
});
