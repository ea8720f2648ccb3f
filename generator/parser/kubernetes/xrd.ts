import type { Definition, Origin } from "../../model/types.js";
import { CRD_VERSIONS, readCrd } from "./crd.js";
import type { Cursor } from "../cursor.js";

type RawSchema = Record<string, unknown>;
type RawFields = Record<string, RawSchema>;

/** Crossplane refuses longer names, as it copies them into labels. */
const MAX_NAME_LENGTH = 63;
const KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
/** Besides the properties, Crossplane copies only these from the `spec` and `status` that an XRD declares. */
const STATUS_KEYWORDS = ["description", "required", "oneOf", "x-kubernetes-validations"];
const SPEC_KEYWORDS = [...STATUS_KEYWORDS, KEEPS_UNKNOWN];

/** The composite kind of a CompositeResourceDefinition and its claim, read from the CRDs that Crossplane makes of it. */
export function readXrd(document: Cursor, origin: Origin): Definition[] {
  return crdsOfXrd(document).flatMap((crd) => readCrd(document.holding(crd), origin));
}

/** The CRD of an XRD's composite kind, and then that of its claim if it offers one. */
export function crdsOfXrd(document: Cursor): RawSchema[] {
  const spec = document.at("spec");
  spec.mapping();
  const defaultScope = document.at("apiVersion").text().endsWith("/v1") ? "LegacyCluster" : "Namespaced";
  const scope = spec.at("scope").exists
    ? spec.at("scope").oneOf(["Namespaced", "Cluster", "LegacyCluster"])
    : defaultScope;
  const group = spec.at("group").value;
  const crdOf = (name: unknown, names: Cursor, category: string, crdScope: string, machinery: RawFields): RawSchema => {
    const versions = spec
      .at("versions")
      .items()
      .map((version) => withMachinery(version, machinery, statusFields(scope === "LegacyCluster")));
    const categories = [...new Set([...names.at("categories").texts(), category])];
    const conversion = spec.at("conversion").value;
    return {
      apiVersion: CRD_VERSIONS[0],
      kind: "CustomResourceDefinition",
      metadata: { name },
      spec: { group, names: { ...names.mapping(), categories }, scope: crdScope, versions, conversion },
    };
  };
  const name = document.at("metadata").at("name").value;
  const compositeScope = scope === "Namespaced" ? scope : "Cluster";
  const composite = crdOf(name, spec.at("names"), "composite", compositeScope, compositeFields(spec, scope));
  const claimNames = spec.at("claimNames");
  if (!claimNames.exists) return [composite];
  const claimName = `${String(claimNames.at("plural").value)}.${String(group)}`;
  return [composite, crdOf(claimName, claimNames, "claim", "Namespaced", claimFields(spec))];
}

/** A ManagedResourceDefinition holds the `spec` of the CRD that Crossplane makes once it is activated. */
export function readMrd(document: Cursor, origin: Origin): Definition[] {
  const spec = { scope: "Namespaced", ...document.at("spec").mapping() };
  return readCrd(document.holding({ apiVersion: CRD_VERSIONS[0], spec }), origin);
}

function withMachinery(version: Cursor, specFields: RawFields, status: RawFields): RawSchema {
  const schema = version.at("schema").at("openAPIV3Schema");
  const declared = schema.at("properties");
  const extend = (cursor: Cursor, keywords: string[], fields: RawFields): RawSchema => ({
    ...Object.fromEntries(keywords.map((keyword) => [keyword, cursor.at(keyword).value])),
    type: "object",
    properties: { ...(cursor.at("properties").exists && cursor.at("properties").mapping()), ...fields },
  });
  const nameLimit = declared.at("metadata").at("properties").at("name").at("maxLength");
  const maxLength = Math.min(MAX_NAME_LENGTH, nameLimit.exists ? nameLimit.number() : Infinity);
  const openAPIV3Schema = {
    ...object(
      {
        metadata: object({ name: { type: "string", maxLength } }),
        spec: extend(declared.at("spec"), SPEC_KEYWORDS, specFields),
        status: extend(declared.at("status"), STATUS_KEYWORDS, status),
      },
      ["spec"],
    ),
    description: schema.at("description").value,
    "x-kubernetes-validations": schema.at("x-kubernetes-validations").value,
  };
  const storage = version.at("referenceable").flag();
  const subresources = { status: {}, scale: version.at("subresources").at("scale").value };
  return { ...version.mapping(), referenceable: undefined, storage, subresources, schema: { openAPIV3Schema } };
}

function compositeFields(spec: Cursor, scope: string): RawFields {
  const location = scope === "Namespaced" ? ["name"] : ["name", "namespace"];
  const fields = {
    ...compositionFields(spec.at("defaultCompositionUpdatePolicy").value ?? "Automatic"),
    resourceRefs: referenceList("The resources composed for this one.", ...location),
  };
  if (scope !== "LegacyCluster") return { crossplane: object(fields, [], "How Crossplane composes this resource.") };
  return {
    ...fields,
    ...connectionFields("name", "namespace"),
    environmentConfigRefs: referenceList("The EnvironmentConfigs selected for this resource (Crossplane 1).", "name"),
    claimRef: allRequired("The claim that this resource serves.", "apiVersion", "kind", "name", "namespace"),
  };
}

function claimFields(spec: Cursor): RawFields {
  return {
    ...compositionFields(undefined),
    ...connectionFields("name"),
    compositeDeletePolicy: {
      type: "string",
      enum: ["Background", "Foreground"],
      default: spec.at("defaultCompositeDeletePolicy").value ?? "Background",
      description: "How the composite resource is deleted when this claim is.",
    },
    resourceRef: allRequired("The composite resource bound to this claim.", "apiVersion", "kind", "name"),
  };
}

function compositionFields(defaultUpdatePolicy: unknown): RawFields {
  const selector = (description: string): RawSchema =>
    object({ matchLabels: stringMap() }, ["matchLabels"], description);
  return {
    compositionRef: allRequired("The Composition to use, by name.", "name"),
    compositionSelector: selector("The Composition to use, by labels."),
    compositionRevisionRef: allRequired("The revision of the Composition to use, by name.", "name"),
    compositionRevisionSelector: selector("The revision of the Composition to use, by labels."),
    compositionUpdatePolicy: {
      type: "string",
      enum: ["Automatic", "Manual"],
      default: defaultUpdatePolicy,
      description: "Whether to follow new revisions of the Composition.",
    },
  };
}

function connectionFields(...secretKeys: string[]): RawFields {
  const published = {
    ...texts("name"),
    metadata: object({ labels: stringMap(), annotations: stringMap(), ...texts("type") }),
    configRef: { ...object(texts("name")), default: { name: "default" } },
  };
  return {
    writeConnectionSecretToRef: allRequired("The Secret that receives the connection details.", ...secretKeys),
    publishConnectionDetailsTo: object(
      published,
      ["name"],
      "A secret store for the connection details (Crossplane 1).",
    ),
  };
}

function statusFields(isLegacy: boolean): RawFields {
  const time = { type: "string", format: "date-time" };
  const condition = object(
    {
      ...texts("type", "status", "reason", "message"),
      lastTransitionTime: time,
      observedGeneration: { type: "integer", format: "int64" },
    },
    ["type", "status", "reason", "lastTransitionTime"],
  );
  return {
    conditions: {
      type: "array",
      items: condition,
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["type"],
    },
    ...(isLegacy && {
      connectionDetails: object({ lastPublishedTime: time }),
      claimConditionTypes: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" },
    }),
  };
}

function object(properties: RawFields, required: string[] = [], description?: string): RawSchema {
  return { type: "object", properties, required, description };
}

function referenceList(description: string, ...optional: string[]): RawSchema {
  const items = object(texts("apiVersion", "kind", ...optional), ["apiVersion", "kind"]);
  return { type: "array", items, description };
}

function allRequired(description: string, ...names: string[]): RawSchema {
  return object(texts(...names), names, description);
}

function texts(...names: string[]): RawFields {
  return Object.fromEntries(names.map((name) => [name, { type: "string" }]));
}

function stringMap(): RawSchema {
  return { type: "object", additionalProperties: { type: "string" } };
}
