import { join } from "node:path";
import { corpusSet } from "../support/corpus.js";
import { cost, fastest, generateAfresh, printTable, times } from "./measure.js";

/** The largest first. */
const DOCUMENTS = {
  "OpenAI, 2.9 MB": "openai/openapi.yaml",
  "DigitalOcean, 2.7 MB in many files": "digitalocean/specification/DigitalOcean-public.v2.yaml",
  "Box, 1.7 MB": "box/openapi.json",
};

/** crd-gen writes types, builders, validators and operations, and openapi-typescript writes types alone. */
export function openapi() {
  const rows = Object.entries(DOCUMENTS).map(([name, path]) => {
    const run = (tool, out) => () => generateAfresh(tool, join(corpusSet("openapi"), path), out);
    const [ours, theirs] = fastest(run("crd-gen", "api"), run("openapi-typescript", "api.ts"));
    return [name, cost(ours), cost(theirs), times(theirs.seconds, ours.seconds)];
  });
  printTable("Plain OpenAPI", ["Document", "crd-gen", "openapi-typescript", "Ratio"], rows);
}
