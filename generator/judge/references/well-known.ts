// Where the kinds of Kubernetes, Gateway API and Flux name other objects. Their schemas do not say.

import type { Path } from "../../../runtime/result.js";
import { groupOf } from "../../manifests/read.js";
import { listAt, pathsMatching, textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import { containersOf, podOf } from "../workloads.js";

export interface WellKnownReference {
  /** The field that holds the name. */
  path: Path;
  /** `<group>/<Kind>`. */
  target: string;
  /** Empty for that of the object that refers. */
  namespace: string;
  /** The fields that name one of the target's keys. */
  keys?: Path[];
  /** The fields that name one of the target's ports. */
  ports?: Path[];
}

const FLUX_SOURCES = "source.toolkit.fluxcd.io";

export function linksOf(manifest: Manifest): WellKnownReference[] {
  const { object, kind } = manifest;
  const group = groupOf(manifest.apiVersion);
  const below = (start: Path, ...patterns: string[]): Path[] =>
    patterns.flatMap((pattern) => pathsMatching(valueAt(object, start), pattern)).map((path) => [...start, ...path]);
  const text = (path: Path, field: string): string => textAt(object, ...path, field);
  const link = (path: Path, target: string, field = "name"): WellKnownReference => ({
    path: [...path, field],
    target,
    namespace: text(path, "namespace"),
    keys: below(path, "key", "items.*.key"),
    ports: below(path, "port").flatMap((port) =>
      group === "networking.k8s.io" ? below(port, "number", "name") : [port],
    ),
  });
  const each = (paths: Path[], target: string | ((path: Path) => string), field?: string): WellKnownReference[] =>
    paths
      .filter((path) => valueAt(object, [...path, "optional"]) !== true)
      .map((path) => link(path, typeof target === "string" ? target : target(path), field));

  const pod = podOf(manifest);
  if (pod) {
    const spec = [...pod, "spec"];
    const inContainers = (...patterns: string[]): Path[] =>
      containersOf(manifest).flatMap((path) => below(path, ...patterns));
    // A StatefulSet's claim template takes the place of the volume of its name.
    const templates = listAt(object, "spec", "volumeClaimTemplates").map((claim) => textAt(claim, "metadata", "name"));
    const claims = below(spec, "volumes.*.persistentVolumeClaim").filter(
      (path) => !templates.includes(text(path.slice(0, -1), "name")),
    );
    return [
      ...each(inContainers("env.*.valueFrom.configMapKeyRef", "envFrom.*.configMapRef"), "/ConfigMap"),
      ...each(below(spec, "volumes.*.configMap", "volumes.*.projected.sources.*.configMap"), "/ConfigMap"),
      ...each(inContainers("env.*.valueFrom.secretKeyRef", "envFrom.*.secretRef"), "/Secret"),
      ...each(below(spec, "volumes.*.projected.sources.*.secret", "imagePullSecrets.*"), "/Secret"),
      ...each(below(spec, "volumes.*.secret"), "/Secret", "secretName"),
      ...each(claims, "/PersistentVolumeClaim", "claimName"),
      ...each([spec], "/ServiceAccount", "serviceAccountName"),
    ];
  }
  switch (group) {
    case "networking.k8s.io":
      return each(below(["spec"], "defaultBackend.service", "rules.*.http.paths.*.backend.service"), "/Service");
    case "gateway.networking.k8s.io": {
      const backends = below(["spec"], "rules.*.backendRefs.*", "rules.*.filters.*.requestMirror.backendRef");
      return each(backends, (path) => `${text(path, "group")}/${text(path, "kind") || "Service"}`);
    }
    case "autoscaling":
      return each(
        below(["spec"], "scaleTargetRef"),
        (path) => `${groupOf(text(path, "apiVersion") || "apps/v1")}/${text(path, "kind")}`,
      );
    case "rbac.authorization.k8s.io":
      return each(below([], "roleRef"), (path) => `${group}/${text(path, "kind")}`);
    case "kustomize.toolkit.fluxcd.io":
    case "helm.toolkit.fluxcd.io":
    case FLUX_SOURCES:
      return [
        ...each(
          below(["spec"], "sourceRef", "chartRef", "chart.spec.sourceRef"),
          (path) => `${FLUX_SOURCES}/${text(path, "kind")}`,
        ),
        ...each(below(["spec"], "dependsOn.*"), `${group}/${kind}`),
      ];
    default:
      return [];
  }
}
