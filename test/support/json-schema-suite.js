import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

/** The `$schema` of each folder of the JSON Schema Test Suite. Its older schemas leave it out. */
export const DRAFTS = {
  draft4: "http://json-schema.org/draft-04/schema#",
  draft7: "http://json-schema.org/draft-07/schema#",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};

/** Where the suite expects its `remotes/` to be served. */
const SUITE_HOST = "localhost:1234";

/** Serves the suite's `remotes/` on a free port. `relocate` points a schema's text there. */
export async function serveRemotes(suite) {
  const relocate = (text) => text.replaceAll(SUITE_HOST, `127.0.0.1:${server.address().port}`);
  const server = createServer((request, response) => {
    try {
      response.end(relocate(readFileSync(join(suite, "remotes", new URL(request.url, "http://x").pathname), "utf8")));
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { relocate, close: () => server.close() };
}

/** A draft's groups of tests, each with its schema as a file would hold it. */
export function groupsOf(suite, draft, relocate) {
  const folder = join(suite, "tests", draft);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) =>
      JSON.parse(relocate(readFileSync(join(folder, file), "utf8"))).map(({ description, schema, tests }) => ({
        name: `${file}: ${description}`,
        schema: typeof schema === "object" ? { $schema: DRAFTS[draft], ...schema } : schema,
        tests,
      })),
    );
}
