import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** The `$schema` of each folder of the JSON Schema Test Suite. Its older schemas leave it out. */
export const DRAFTS = {
  draft4: "http://json-schema.org/draft-04/schema#",
  draft7: "http://json-schema.org/draft-07/schema#",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};

/** Stands in for the server that the suite expects its `remotes/` at. No test may fetch anything else. */
export function remotesOf(suite) {
  return async (address) => {
    const url = new URL(address);
    if (url.host !== "localhost:1234") throw new Error(`${url.href} would be fetched`);
    const path = join(suite, "remotes", url.pathname);
    if (!existsSync(path)) return undefined;
    return { name: url.href, content: { path }, size: statSync(path).size, explicit: false, source: { name: "suite" } };
  };
}

/** A draft's groups of tests, each with its schema as a file would hold it. */
export function groupsOf(suite, draft) {
  const folder = join(suite, "tests", draft);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) =>
      JSON.parse(readFileSync(join(folder, file), "utf8")).map(({ description, schema, tests }) => ({
        name: `${file}: ${description}`,
        schema: typeof schema === "object" ? { $schema: DRAFTS[draft], ...schema } : schema,
        tests,
      })),
    );
}
