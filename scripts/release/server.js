// What a real API server publishes of its built-in kinds.
import { groupPath } from "../record/kinds.js";

export async function resourcesOf(server) {
  const { groups } = (await server.request("GET", "/apis")).body;
  const found = [];
  for (const apiVersion of ["v1", ...groups.flatMap(({ versions }) => versions.map((one) => one.groupVersion))]) {
    const { resources } = (await server.request("GET", `/${groupPath(apiVersion)}`)).body;
    for (const { kind, name: plural, namespaced, verbs } of resources.filter(({ name }) => !name.includes("/"))) {
      const below = resources.filter(({ name }) => name.startsWith(`${plural}/`));
      const subresources = below.map(({ name }) => name.slice(plural.length + 1));
      found.push({ apiVersion, kind, plural, namespaced, verbs, subresources });
    }
  }
  return found;
}

/** Its resources, and the schemas of its OpenAPI 3 documents by id. */
export async function readServer(server) {
  const resources = await resourcesOf(server);
  const schemas = {};
  for (const apiVersion of new Set(resources.map((resource) => resource.apiVersion))) {
    const { body } = await server.request("GET", `/openapi/v3/${groupPath(apiVersion)}`);
    Object.assign(schemas, body.components.schemas);
  }
  return { resources, schemas };
}
