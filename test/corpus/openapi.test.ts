import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { corpusSet } from "../support/corpus.js";
import { compileAndRun, linkDependencies } from "../support/program.js";
import { crdGen, scratch } from "../support/project.js";

const DOCUMENTS = {
  box: "box/openapi.json",
  compose: "compose/schema/compose-spec.json",
  digitalocean: "digitalocean/specification/DigitalOcean-public.v2.yaml",
  openai: "openai/openapi.yaml",
};

test("every document generates with nothing unchecked, compiles, and works", () => {
  const cwd = scratch({ "package.json": '{ "type": "module" }' });
  linkDependencies(cwd);
  for (const [name, path] of Object.entries(DOCUMENTS)) {
    // Offline, so that a reference to a URL would fail rather than be fetched.
    const { status, stderr } = crdGen([join(corpusSet("openapi"), path), "-o", name, "--offline"], { cwd });
    const isUpstreamFault = (line) => /did you mean|KafkaTopicConfig: default is ignored/.test(line);
    expect([status, stderr.split("\n").filter((line) => line && !isUpstreamFault(line))]).toEqual([0, []]);
  }
  const program = `
    import createClient from "openapi-fetch";
    import { same } from "./assert.js";
    import { FileMini } from "./box/box-platform-api/v2024/FileMini.js";
    import { ComposeSpec } from "./compose/compose-spec/ComposeSpec.js";
    import { DropletsCreateBody } from "./digitalocean/digitalocean-api/v2/DropletsCreateBody.js";
    import type { paths } from "./digitalocean/operations.js";
    import { CompoundFilter } from "./openai/openai-api/v2/CompoundFilter.js";

    same([{ id: "1", type: "file" }, { id: 1, type: "file" }].map(FileMini.is), [true, false]);
    const compose = ComposeSpec.builder().services.at("web").withImage("nginx").build();
    same([compose, { ...compose, "x-mine": 1 }, { services: { web: { imag: "" } } }].map(ComposeSpec.is), [true, true, false]);
    const filter = (inner: unknown) => ({ type: "and", filters: [{ type: "or", filters: [inner] }] });
    same([filter({ type: "eq", key: "a", value: 1 }), filter({ type: "eq" })].map(CompoundFilter.is), [true, false]);

    const body = { name: "a", size: "s-1vcpu-1gb", image: "debian" };
    same([body, { name: "a" }].map(DropletsCreateBody.is), [true, false]);
    export async function neverCalled(client: ReturnType<typeof createClient<paths>>): Promise<string | undefined> {
      await client.POST("/v2/droplets", { body });
      const { data } = await client.GET("/v2/droplets/{droplet_id}", { params: { path: { droplet_id: 1 } } });
      return data?.droplet?.name;
    }`;
  expect(compileAndRun(cwd, program, { options: { lib: ["es2022", "dom"] } })).toBe("");
});

test.each(["gateway-api", "gateway-api-previous"])(
  "Ajv, in strict mode, loads every JSON Schema written for %s",
  async (set) => {
    const { Ajv } = await import("ajv");
    const cwd = scratch();
    expect(crdGen([join(corpusSet(set), "crds"), "--emit", "json-schema", "-o", "."], { cwd }).status).toBe(0);
    const paths = readdirSync(cwd, { recursive: true }).filter((path) => /_v\w+\.json$/.test(path));
    expect(paths.length).toBeGreaterThan(4);
    const ajv = new Ajv({ logger: false, code: { optimize: false } });
    for (const path of paths) expect(ajv.compile(JSON.parse(readFileSync(join(cwd, path), "utf8")))({})).toBe(false);
  },
);
