import { expect, test } from "@jest/globals";
import { compileAndRun, generatedProject, linkDependencies } from "../../../../support/program.js";
import { crdGen, readTree, scratch } from "../../../../support/project.js";
import { integer, list, object, string } from "../../../../support/schemas.js";

const WITH_FETCH = { options: { types: ["node"], lib: ["es2022", "dom"], skipLibCheck: true } };
const ref = (name, sort = "schemas") => ({ $ref: `#/components/${sort}/${name}` });
const json = (schema) => ({ description: "Fine.", content: { "application/json": { schema } } });

const SHOP = {
  openapi: "3.0.3",
  info: { title: "shop", version: "1" },
  paths: {
    "/users": {
      get: {
        operationId: "listUsers",
        parameters: [ref("limit", "parameters"), { name: "where", in: "query", schema: object({ name: string }) }],
        responses: { 200: json(object({ users: list(ref("User")) }, { required: ["users"] })) },
      },
      post: {
        operationId: "createUser",
        requestBody: { required: true, ...json(ref("User")) },
        responses: { 201: json(ref("User")), "4XX": ref("problem", "responses") },
      },
    },
    "/users/{id}": {
      parameters: [{ name: "id", in: "path", required: true, schema: integer }],
      patch: {
        operationId: "rename",
        requestBody: json(object({ name: string })),
        responses: { 204: { description: "*/" } },
      },
      delete: { responses: { default: ref("problem", "responses") } },
    },
  },
  components: {
    parameters: { limit: { name: "limit", in: "query", required: true, schema: integer } },
    responses: { problem: json(object({ message: string }, { required: ["message"] })) },
    schemas: {
      Id: { ...integer, readOnly: true },
      User: object(
        { id: ref("Id"), name: string, password: { ...string, writeOnly: true }, friends: list(ref("User")) },
        { required: ["id", "name", "password"] },
      ),
    },
  },
};

test("openapi-fetch takes the operations, with readOnly and writeOnly honoured each way", () => {
  const folder = generatedProject(["api.json"], { "api.json": JSON.stringify(SHOP) });
  linkDependencies(folder);
  const program = `
    import { once } from "node:events";
    import { createServer } from "node:http";
    import type { AddressInfo } from "node:net";
    import { json } from "node:stream/consumers";
    import createClient from "openapi-fetch";
    import { same } from "./assert.js";
    import type { operations, paths } from "./generated/operations.js";
    import { ListUsersResponse, ProblemResponse, RenameBody, UserInRequest, UserInResponse } from "./generated/shop/v1/index.js";

    const server = createServer(async (request, response) => {
      const send = (status: number, value: unknown) => response.writeHead(status).end(JSON.stringify(value));
      if (request.method === "GET") return send(200, { users: [{ id: 1, name: request.url }] });
      if (request.method === "PATCH") return response.writeHead(RenameBody.is(await json(request)) ? 204 : 400).end();
      const result = UserInRequest.validate(await json(request));
      return result.valid ? send(201, { id: 7, name: result.value.name }) : send(422, { message: result.issues[0]?.field });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const client = createClient<paths>({ baseUrl: "http://127.0.0.1:" + (server.address() as AddressInfo).port });
    try {
      const made = await client.POST("/users", { body: { name: "a", password: "b" } });
      const id: number = made.data!.id;
      same([id, UserInResponse.is(made.data), UserInResponse.is({ name: "a" })], [7, true, false]);
      // @ts-expect-error The password never comes back.
      made.data!.password;
      // @ts-expect-error The server gives the id.
      const { error } = await client.POST("/users", { body: { id: 1, name: "a", password: "b" } });
      same([error?.message, ProblemResponse.is(error)], ["id", true]);
      // @ts-expect-error At any depth, a request needs the password.
      const deep = await client.POST("/users", { body: { name: "a", password: "b", friends: [{ name: "c" }] } });
      same(deep.error?.message, "friends[0].password");

      const listed = await client.GET("/users", { params: { query: { limit: 2, where: { name: "a" } } } });
      same(ListUsersResponse.parse(listed.data).users[0]?.name, "/users?limit=2&where[name]=a");
      same((await client.PATCH("/users/{id}", { params: { path: { id } }, body: { name: "b" } })).response.status, 204);
    } finally {
      server.close().closeAllConnections();
    }
    export const query: operations["listUsers"]["parameters"]["query"] = { limit: 1 };
    export function neverCalled(): void {
      // @ts-expect-error
      void client.GET("/users", {});
      // @ts-expect-error
      void client.DELETE("/users/{id}", { params: { path: { id: "a" } } });
      // @ts-expect-error
      void client.PUT("/users", {});
    }`;
  expect(compileAndRun(folder, program, WITH_FETCH)).toBe("");
});

test("OpenAPI 2 has operations too, and each of several documents has its own", () => {
  const swagger = {
    swagger: "2.0",
    info: { title: "files", version: "2" },
    paths: {
      "/files/{name}": {
        get: {
          parameters: [{ name: "tags", in: "query", type: "array", items: string, collectionFormat: "csv" }],
          responses: { 200: { schema: list({ $ref: "#/definitions/Operations" }), headers: { "X-Left": integer } } },
        },
        put: { operationId: "put", parameters: [{ name: "b", in: "body", schema: object({ size: integer }) }] },
        post: {
          operationId: "upload",
          consumes: ["multipart/form-data"],
          parameters: [{ name: "file", in: "formData", type: "file", required: true }],
        },
      },
    },
    definitions: { Operations: object({ count: integer }) },
  };
  const folder = generatedProject(["in"], { "in/a.json": JSON.stringify(SHOP), "in/b.json": JSON.stringify(swagger) });
  const program = `
    import { same } from "./assert.js";
    import type { paths } from "./generated/files/v2/api-operations.js";
    import { PutBody, UploadBody } from "./generated/files/v2/index.js";
    export type { operations } from "./generated/shop/v1/operations.js";

    type Files = paths["/files/{name}"];
    export const parameters: Files["get"]["parameters"] = { path: { name: "a" }, query: { tags: ["b"] } };
    export const answer: Files["get"]["responses"][200] = { headers: { "X-Left": 1 }, content: { "application/json": [{ count: 1 }] } };
    const upload: Files["post"]["requestBody"]["content"]["multipart/form-data"] = { file: "a" };
    same([UploadBody.is(upload), UploadBody.is({}), PutBody.is({ size: "1" })], [true, false, false]);`;
  expect(compileAndRun(folder, program)).toBe("");
  expect(Object.keys(readTree(folder))).not.toContain("generated/operations.ts");
});

test("documents of one title keep their own operations, under their files' names", () => {
  const other = { ...SHOP, paths: { "/health": { get: { operationId: "health" } } } };
  const files = readTree(
    generatedProject(["in"], { "in/a.json": JSON.stringify(SHOP), "in/b.json": JSON.stringify(other) }),
  );
  expect(files["generated/shop/v1/operations-a.ts"]).toContain("createUser");
  expect(files["generated/shop/v1/operations-b.ts"]).toContain("health");
});

test("a broken operation costs only itself", () => {
  const paths = { ...SHOP.paths, "/lost": { get: { $ref: "#/nowhere" }, put: "soon" } };
  const cwd = scratch({ "api.json": JSON.stringify({ ...SHOP, paths }) });
  const { status, stderr } = crdGen(["api.json"], { cwd });
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/#\/nowhere leads nowhere[^]*paths\.\/lost\.put is left out/),
  ]);
  expect(readTree(cwd)["generated/shop/v1/operations.ts"]).toContain("createUser");
});

test("a package exports them", () => {
  const files = readTree(generatedProject(["api.json", "--package", "shop"], { "api.json": JSON.stringify(SHOP) }));
  const manifest = JSON.parse(files["generated/package.json"]);
  expect([
    manifest.exports["./operations"].default,
    manifest.files.filter((entry) => entry.startsWith("operations")).length > 0,
  ]).toEqual(["./operations.js", true]);
  expect(files["generated/operations.d.cts"]).toContain(
    'export type { operations, paths, webhooks } from "./shop/v1/operations',
  );
});

test("Kubernetes' own documents have none", () => {
  const files = readTree(generatedProject(["kubernetes:", "--include", "ConfigMap", "--include", "operations"]));
  expect(Object.keys(files).filter((path) => /operations|ConfigMap/.test(path))).toEqual([
    "generated/core/v1/ConfigMap.ts",
  ]);
});

test("webhooks and callbacks travel from the API, and are no paths", () => {
  const user = object(
    { id: { ...integer, readOnly: true }, password: { ...string, writeOnly: true } },
    { required: ["id"] },
  );
  const hook = {
    post: { requestBody: ref("user", "requestBodies"), responses: { 200: json(object({ ok: string })) } },
  };
  const callbacks = { done: { "{$request.body#/url}": hook } };
  const document = {
    ...SHOP,
    openapi: "3.1.0",
    paths: { "/users": { post: { operationId: "add", requestBody: ref("user", "requestBodies"), callbacks } } },
    webhooks: { joined: hook },
    components: { schemas: { User: user }, requestBodies: { user: { required: true, ...json(ref("User")) } } },
  };
  const program = `
    import { same } from "./assert.js";
    import type { paths, webhooks } from "./generated/operations.js";
    import { AddDoneResponse, JoinedResponse } from "./generated/shop/v1/index.js";

    type Body<Item extends { post: { requestBody: { content: { "application/json": unknown } } } }> =
      Item["post"]["requestBody"]["content"]["application/json"];
    export const idOf = (user: Body<webhooks["joined" | "add.done"]>): number => user.id;
    export const sent: Body<paths["/users"]> = { password: "a" };
    export const names: Record<keyof paths, 1> = { "/users": 1 };
    same([JoinedResponse.is({ ok: "a" }), AddDoneResponse.is({ ok: 1 })], [true, false]);`;
  expect(compileAndRun(generatedProject(["api.json"], { "api.json": JSON.stringify(document) }), program)).toBe("");
});

test("says what it leaves out, and in which field", () => {
  const schemas = { A: object({ tags: list({ ...string, required: true }) }) };
  const cwd = scratch({
    "api.json": JSON.stringify({ ...SHOP, openapi: "3.2.0", paths: {}, components: { schemas } }),
  });
  const { stderr } = crdGen(["api.json"], { cwd });
  expect(stderr).toContain('required is not checked: it must be a list (in the field "tags")');
});
