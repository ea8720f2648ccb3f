// The reference site's examples of built-in kinds, sent to the real server with every API switched on.
import { expect, test } from "@jest/globals";
import { findExample } from "../../generator/emitters/site/examples/index.js";
import { load } from "../../generator/index.js";
import { apiVersionOf } from "../../generator/model/query.js";
import { startApiServer } from "../support/apiserver.js";
import { modelOf } from "../support/site.js";

const flags = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

async function refusals(server, definitions) {
  const refused = [];
  for (const definition of definitions) {
    const { group, kind, resource } = definition;
    const id = `${apiVersionOf(definition)}/${kind}`;
    const example = findExample(definition);
    // Its schema requires a status, which the validator discards first. So its page says that it has no example.
    if (!example.found && kind === "StorageVersion") continue;
    const scope = resource.scope === "Namespaced" ? "/namespaces/default" : "";
    const path = `/${group ? "apis" : "api"}/${apiVersionOf(definition)}${scope}/${resource.plural}`;
    const answer =
      example.found && (await server.request("POST", `${path}?dryRun=All&fieldValidation=Strict`, example.value));
    if (answer.status !== 201) refused.push(`${id}: ${example.obstacle ?? answer.body.message}`);
  }
  return refused;
}

const creatable = ({ definitions }) => definitions.filter(({ resource }) => resource?.verbs?.includes("create"));

test.each([
  ["1.34", ["kubernetes:1.34"]],
  ["1.25", []],
])("%s accepts the examples of its OpenAPI document, and of %j", async (version, sources) => {
  const server = await startApiServer({ version, flags });
  try {
    // The pod that the Binding places.
    const pod = { metadata: { name: "my-pending-pod" }, spec: { containers: [{ name: "main", image: "example:1" }] } };
    expect((await server.request("POST", "/api/v1/namespaces/default/pods", pod)).status).toBe(201);
    const { body } = await server.request("GET", "/openapi/v2");
    const models = [modelOf(typeof body === "string" ? JSON.parse(body) : body)];
    if (sources.length > 0) models.push(await load(sources));
    for (const definitions of models.map(creatable)) {
      expect(definitions.length).toBeGreaterThan(50);
      expect(definitions.map(({ kind }) => kind)).toContain("CustomResourceDefinition");
      expect(await refusals(server, definitions)).toEqual([]);
    }
  } finally {
    await server.stop();
  }
});
