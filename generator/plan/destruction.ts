// What is lost when an object is deleted.
import { listAt, mapAt, textAt, valueAt } from "../base/values.js";
import { isDefinitionKind } from "../manifests/definitions.js";
import { groupKindOf, groupOf } from "../manifests/read.js";
import type { Manifest } from "../manifests/types.js";
import { objectAt } from "../dialects/dialect.js";
import type { Definition } from "../model/types.js";
import type { ObjectChange } from "./types.js";

export type Consequence = Pick<ObjectChange, "destroys" | "consequence">;

const CLOUD_RESOURCE = "its cloud resource";

/** `definition` may be absent, so a family is also told by its group or by the object's own fields. */
export function consequenceOfDeleting(manifest: Manifest, definition: Definition | undefined): Consequence {
  const { apiVersion, object } = manifest;
  const spec = mapAt(object, "spec");
  const loses = (what: string, keptBy?: string | false): Consequence =>
    keptBy
      ? { destroys: false, consequence: `${keptBy} keeps ${what}` }
      : { destroys: true, consequence: `destroys ${what}` };

  switch (groupKindOf(manifest)) {
    case "/Namespace":
      return loses("everything in the namespace");
    case "/PersistentVolumeClaim":
      return loses("the claim, and its data unless the volume is retained");
    case "/PersistentVolume":
      return spec["persistentVolumeReclaimPolicy"] === "Delete" ? loses("the volume's data") : { destroys: false };
    case "apps/StatefulSet":
      return textAt(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete" &&
        listAt(spec, "volumeClaimTemplates").length > 0
        ? loses("the claims of its pods")
        : { destroys: false };
  }
  if (isDefinitionKind(manifest)) return loses("every object of its kind");
  if (/(?<!(^|\.)core)\.cnrm\.cloud\.google\.com$/.test(groupOf(apiVersion))) {
    const policy = textAt(object, "metadata", "annotations", "cnrm.cloud.google.com/deletion-policy");
    return loses(CLOUD_RESOURCE, policy === "abandon" && "the deletion policy abandon");
  }
  if (definition?.family === "Kubeform" || groupOf(apiVersion).endsWith(".kubeform.com")) {
    return loses(CLOUD_RESOURCE, spec["terminationPolicy"] === "DoNotTerminate" && "terminationPolicy: DoNotTerminate");
  }
  if (definition?.family === "Crossplane" || "forProvider" in spec) {
    // Management policies that name Delete win over the older field.
    const policies = spec["managementPolicies"] === undefined ? ["*"] : listAt(spec, "managementPolicies");
    if (policies.includes("Delete")) return loses(CLOUD_RESOURCE);
    if (!policies.includes("*")) return loses(CLOUD_RESOURCE, "managementPolicies without Delete");
    return loses(CLOUD_RESOURCE, spec["deletionPolicy"] === "Orphan" && "deletionPolicy: Orphan");
  }
  const isComposed = [["spec"], ["spec", "crossplane"]].some((path) =>
    ["compositionRef", "compositionSelector"].some(
      (field) => valueAt(object, [...path, field]) ?? (definition && objectAt(definition, ...path, field)),
    ),
  );
  return isComposed ? loses("the resources that Crossplane composed for it") : { destroys: false };
}
