// What a server publishes of a kind: where to send its objects, and the places in one that can be edited.

export function groupPath(apiVersion) {
  return `${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
}

/** Nothing when the server does not serve the kind. */
export async function describeKind(server, { apiVersion, kind }) {
  const { body: discovery } = await server.request("GET", `/${groupPath(apiVersion)}`);
  const resource = discovery.resources?.find((entry) => entry.kind === kind && !entry.name.includes("/"));
  if (!resource) return undefined;
  // Older servers do not say that these are JSON, and publish a few groups in OpenAPI 2 only.
  const read = async (path) => {
    const { body } = await server.request("GET", path);
    return typeof body === "string" ? JSON.parse(body || "{}") : body;
  };
  const schemas =
    (await read(`/openapi/v3/${groupPath(apiVersion)}`)).components?.schemas ?? (await read("/openapi/v2")).definitions;
  return new Kind(apiVersion, resource, schemas);
}

class Kind {
  #schemas;

  constructor(apiVersion, resource, schemas) {
    this.apiVersion = apiVersion;
    this.resource = resource;
    this.#schemas = schemas;
    const isOwn = ({ kind, version }) => kind === resource.kind && version === apiVersion.split("/").at(-1);
    const id = Object.keys(schemas).find((name) => schemas[name]["x-kubernetes-group-version-kind"]?.some(isOwn));
    this.root = { ...schemas[id], id };
  }

  collectionOf({ metadata }) {
    const namespace = /^[a-z0-9-]+$/.test(metadata?.namespace ?? "") ? metadata.namespace : "default";
    const scope = this.resource.namespaced ? `/namespaces/${namespace}` : "";
    return `/${groupPath(this.apiVersion)}${scope}/${this.resource.name}`;
  }

  /** A schema with its `$ref` followed. A named one gains an `id`. */
  resolve(schema = {}) {
    const id = (schema.$ref ?? schema.allOf?.[0].$ref)?.split("/").at(-1);
    return id ? { ...this.#schemas[id], id } : schema;
  }

  /**
   * Every value below an object's root, and every declared field that it leaves out. Places that mean the same share a
   * `slot`, such as `Container.image`.
   */
  placesIn(object) {
    const places = [];
    const visit = (value, schema, path, slot) => {
      if (path.length > 0) places.push({ path, value, schema, slot });
      if (typeof value !== "object" || value === null) return;
      const owner = schema.id?.split(".").at(-1) ?? slot;
      const declared = Array.isArray(value) ? {} : (schema.properties ?? {});
      for (const key of new Set([...Object.keys(value), ...Object.keys(declared)])) {
        if (isServerOwned(path, key)) continue;
        const field = Object.hasOwn(declared, key) ? declared[key] : undefined;
        let inner = this.resolve(field ?? schema.items ?? schema.additionalProperties);
        // In a CRD, `items` and `additionalProperties` hold a schema, though their own schemas do not say so.
        if (/JSONSchemaPropsOr(Array|Bool)$/.test(inner.id)) inner = schema;
        visit(value[key], inner, [...path, Array.isArray(value) ? Number(key) : key], `${owner}.${field ? key : "*"}`);
      }
    };
    visit(object, this.root, [], "");
    return places;
  }
}

function isServerOwned(path, key) {
  if (path.length === 0) return ["apiVersion", "kind", "status"].includes(key);
  return path.at(-1) === "metadata" && !["name", "generateName", "labels", "annotations", "finalizers"].includes(key);
}
