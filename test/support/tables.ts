import { liveTable, schemaOf } from "../../generator/tables/index.js";
import { loadFiles } from "../../generator/pipeline/load.js";
import { ALL_PARTS } from "../../runtime/all-parts.js";

/** The definitions in a document that is held in memory. */
export function definitionsIn(document) {
  const bytes = Buffer.from(typeof document === "string" ? document : JSON.stringify(document));
  const file = {
    name: "schema.yaml",
    content: { bytes },
    size: bytes.length,
    explicit: true,
    source: { name: "test" },
  };
  return loadFiles([file]).definitions;
}

/** A CRD of group `example.com` whose version `v1` has this root schema. `version` adds to that version. */
export function crdOf(root, { kind = "Widget", scope = "Namespaced", ...version } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", ...root } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: "example.com",
      names: { kind, plural },
      scope,
      versions: [{ name: "v1", served: true, storage: true, schema, ...version }],
    },
  };
}

/** The engine's table for version `v1` of a CRD, by default as the real server's release judges it. */
export function tableOf(crd, kubernetesVersion = "1.34") {
  return liveTable({ ...definitionsIn(crd).find(({ version }) => version === "v1"), kubernetesVersion });
}

/** The engine's table for the schema `Root` of a plain OpenAPI document. */
export function plainTableOf(schemas) {
  const document = { openapi: "3.0.3", info: { title: "Test", version: "1" }, paths: {}, components: { schemas } };
  const definition = definitionsIn(document).find(({ kind }) => kind === "Root");
  return { schema: schemaOf(definition), parts: ALL_PARTS, keepsUnknownFields: definition.keepsUnknownFields };
}
