import { getOwn } from "../../../runtime/objects.js";
import type { Definition, Origin, Resource } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { refusalsOfNames, refusalsOfSchema } from "./refusals.js";
import { ALL_VERBS, readGroup, readKindName, readResourceRoot, readVersion } from "./resource.js";

export const CRD_VERSIONS = ["apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"] as const;

/** A definition for each served version of a CustomResourceDefinition. */
export function readCrd(document: Cursor, origin: Origin): Definition[] {
  const isLegacy = document.at("apiVersion").oneOf(CRD_VERSIONS).endsWith("v1beta1");
  const spec = document.at("spec");
  spec.mapping();
  const group = readGroup(spec.at("group"));
  const { kind, ...names } = readNames(spec.at("names"));
  const scope = isLegacy && !spec.at("scope").exists ? "Namespaced" : spec.at("scope").oneOf(["Namespaced", "Cluster"]);
  const keepsUnknownFields = spec.at("preserveUnknownFields").flag(isLegacy);
  const declared = declaredVersions(spec, isLegacy);
  const storage = readStorage(document, declared);
  const served = declared.filter((version) => version.at("served").flag(true));
  const servedVersions = served.map((version) => readVersion(version.at("name")));

  // The first version speaks for the CRD as a whole.
  const ofNames = refusalsOfNames(document, group, names.plural);

  return served.map((version) => {
    const ownSchema = version.at("schema").at("openAPIV3Schema");
    const schema = ownSchema.exists ? ownSchema : spec.at("validation").at("openAPIV3Schema");
    const subresources = version.at("subresources").exists ? version.at("subresources") : spec.at("subresources");
    const definition: Definition = {
      group,
      version: readVersion(version.at("name")),
      kind,
      flavor: "custom",
      resource: {
        ...names,
        scope,
        servedVersions,
        verbs: [...ALL_VERBS],
        ...storage,
        ...readSubresources(subresources),
      },
      root: readResourceRoot(schema, { style: keepsUnknownFields ? "keeping" : "pruning" }),
      named: new Map(),
      origin,
    };
    Object.assign(definition.resource ?? {}, readLifecycle(version, `${group}/${definition.version} ${kind}`));
    if (keepsUnknownFields && schema.exists) definition.keepsUnknownFields = true;
    const refusals = isLegacy ? [] : [...ofNames.splice(0), ...refusalsOfSchema(definition.root)];
    if (refusals.length > 0) definition.refusals = refusals;
    return definition;
  });
}

function declaredVersions(spec: Cursor, isLegacy: boolean): Cursor[] {
  const versions = spec.at("versions").items();
  if (versions.length > 0) return versions;
  if (!isLegacy) return spec.at("versions").fail("is missing or empty", "A CRD lists at least one version.");
  return [spec.at("version").holding({ name: readVersion(spec.at("version")), storage: true })];
}

/** A CRD's `status` is often a stub that a generator left, so whatever is not a name there is passed over. */
function readStorage(
  document: Cursor,
  versions: Cursor[],
): Pick<Resource, "storedVersions" | "unservedVersions" | "conversion"> {
  const stored = [
    document.at("status").at("storedVersions").value,
    versions.filter((version) => version.at("storage").value === true).map((version) => version.at("name").value),
  ];
  const unserved = versions
    .filter((version) => version.at("served").value === false)
    .map((version) => String(version.at("name").value));
  return {
    ...(unserved.length > 0 && { unservedVersions: unserved }),
    storedVersions: [...new Set(stored.flat().filter((name) => typeof name === "string"))],
    ...(document.at("spec").at("conversion").at("strategy").value === "Webhook" && { conversion: "Webhook" }),
  };
}

type CrdNames = Pick<Resource, "plural" | "singular" | "listKind" | "shortNames" | "categories"> & { kind: string };

function readNames(names: Cursor): CrdNames {
  const kind = readKindName(names.at("kind"));
  return {
    kind,
    plural: readKindName(names.at("plural")),
    singular: names.at("singular").optionalText() || kind.toLowerCase(),
    listKind: names.at("listKind").value ? readKindName(names.at("listKind")) : `${kind}List`,
    shortNames: names.at("shortNames").texts(),
    categories: names.at("categories").texts(),
  };
}

function readSubresources(subresources: Cursor): Pick<Resource, "subresources" | "statusSubresource" | "scale"> {
  const scale = subresources.at("scale");
  const labelSelectorPath = scale.at("labelSelectorPath").optionalText();
  return {
    subresources: ["scale", "status"].filter((name) => subresources.at(name).exists),
    ...(subresources.at("status").exists && { statusSubresource: true }),
    ...(scale.exists && {
      scale: {
        specReplicasPath: scale.at("specReplicasPath").text(),
        statusReplicasPath: scale.at("statusReplicasPath").text(),
        ...(labelSelectorPath && { labelSelectorPath }),
      },
    }),
  };
}

function readLifecycle(
  version: Cursor,
  subject: string,
): Pick<Resource, "storage" | "deprecated" | "selectableFields"> {
  const selectable = [version.at("selectableFields").value]
    .flat()
    .map((field) => getOwn(field, "jsonPath"))
    .filter((path) => typeof path === "string");
  return {
    ...(selectable.length > 0 && { selectableFields: selectable }),
    ...(version.at("storage").flag() && { storage: true }),
    ...(version.at("deprecated").flag() && {
      deprecated: version.at("deprecationWarning").optionalText() || `${subject} is deprecated`,
    }),
  };
}
