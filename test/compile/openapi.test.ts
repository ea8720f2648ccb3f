import { expect, test } from "@jest/globals";
import { compileAndRun, generatedProject, typeErrors } from "../support/program.js";
import { integer, list, object, string } from "../support/schemas.js";

const binary = { ...string, format: "binary" };
const done = { 204: { description: "Done" } };
const header = (name) => ({ name, in: "header", required: true, schema: string });
const shift = { $ref: "#/components/schemas/Shift" };

const API = {
  openapi: "3.2.0",
  info: { title: "Orchard", version: "1" },
  paths: {
    "/crates": {
      $ref: "#/components/pathItems/Crates",
      parameters: [{ name: "shed", in: "query", schema: string }],
      post: {
        operationId: "addCrate",
        requestBody: {
          content: {
            "multipart/form-data": {
              schema: object({ cover: binary, more: list({ ...string, contentMediaType: "image/png" }) }),
            },
          },
        },
        responses: { 200: { content: { "image/png": { schema: binary } } } },
      },
      query: { operationId: "findCrates", responses: done },
      additionalOperations: {
        WATCH: {
          operationId: "watch",
          responses: { 200: { content: { "application/jsonl": { itemSchema: object({ id: integer }) } } } },
        },
      },
    },
  },
  components: {
    pathItems: {
      Crates: {
        get: { operationId: "listCrates", parameters: ["Accept", "authorization"].map(header), responses: done },
      },
    },
    schemas: {
      Shift: { enum: ["early", "late"] },
      Rota: { type: "object", propertyNames: shift, additionalProperties: integer },
      Notes: { type: "object", propertyNames: { const: "text" } },
      Image: object(
        { tag: { ...string, default: "a" }, digest: string },
        { oneOf: [{ required: ["tag"] }, { required: ["digest"] }] },
      ),
    },
  },
};

const PROGRAM = `
  import { same } from "./assert.js";
  import type { operations, paths } from "./generated/operations.js";
  import { AddCrateBody, Image, Notes, Rota, WatchResponseItem } from "./generated/orchard/v1/index.js";

  export const none: operations["listCrates"]["parameters"] = {};
  export const shed: paths["/crates"]["get" | "post" | "query" | "watch"]["parameters"] = { query: { shed: "north" } };
  export const answer = (png: operations["addCrate"]["responses"][200]["content"]["image/png"]): string => png;
  const item: operations["watch"]["responses"][200]["items"]["application/jsonl"] = { id: 1 };
  same([item, { id: "" }].map(WatchResponseItem.is), [true, false]);

  const cover = new File(["a"], "a.png");
  const body = AddCrateBody.parse(AddCrateBody.builder().withCover(cover).withMore([new Blob([]), "text"]).build());
  same([body.cover === cover, AddCrateBody.is(body), AddCrateBody.is({ cover: {} }), Image.is({ digest: cover })], [true, true, false, false]);
  if (body.cover) new FormData().append("cover", body.cover);

  const image: Image = { digest: "b" };
  same(Image.parse(image), image);
  same([Rota.is(Rota.create({ early: 2 })), Notes.is(Notes.create({ text: 1 }))], [true, true]);
  // @ts-expect-error
  same(Rota.is(Rota.create({ night: 2 })), false);
  // @ts-expect-error
  Notes.create({ other: 1 });`;

test.each(["oldest", "newest"])(
  "uploads, streams, listed keys and shared paths are typed on the %s compiler",
  (compiler) => {
    const folder = generatedProject(["api.json"], { "api.json": JSON.stringify(API) });
    expect(compileAndRun(folder, PROGRAM, { compiler, options: { lib: ["es2022", "dom"], skipLibCheck: true } })).toBe(
      "",
    );
  },
);

test("a type that only an operation uses comes with its part of the runtime", () => {
  const paths = {
    "/photo": { get: { responses: { 200: { description: "", content: { "image/png": { schema: binary } } } } } },
  };
  const api = { openapi: "3.0.0", info: API.info, paths, components: { schemas: { Name: object({ name: string }) } } };
  expect(typeErrors(generatedProject(["api.json"], { "api.json": JSON.stringify(api) }))).toBe("");
});
