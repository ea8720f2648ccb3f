import { text } from "node:stream/consumers";
import { expect, test } from "@jest/globals";
import { KubeConfig } from "@kubernetes/client-node";
import { ApiError, createClient } from "../../../runtime/client/index.js";
import { definedKinds } from "../../../runtime/defined-kinds.js";
import { serve } from "../../support/sources.js";

const Worker = { apiVersion: "example.com/v1", kind: "Worker", plural: "workers", scope: "Namespaced" };
const WORKERS = "/apis/example.com/v1/namespaces/shop/workers";
const item = (name, resourceVersion, uid = name) => ({ metadata: { name, namespace: "shop", uid, resourceVersion } });
const json =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));
const page = (items, metadata) => json({ items, metadata });
const lines = (...events) => events.map(([type, object]) => `${JSON.stringify({ type, object })}\n`).join("");

/** A server that gives these answers in turn, behind a path prefix. */
async function clientOf(...answers) {
  const { url, requests } = await serve((_request, response) => answers.shift()?.(response));
  const urls = () => requests.map((request) => request.url.replace("/k8s/clusters/c-1", ""));
  return { k8s: createClient({ baseUrl: `${url}/k8s/clusters/c-1/` }), requests, urls };
}

test("a name stays one segment of a path that keeps its prefix", async () => {
  const { k8s, requests } = await clientOf(json({}));
  await k8s.get(Worker, { name: "a b?c#d", namespace: "shop" });
  for (const name of ["", "..", ".", "a/scale", "a%2Fscale"])
    await expect(k8s.delete(Worker, { name, namespace: "shop" })).rejects.toThrow("is not a name");
  await expect(k8s.get(Worker, { name: "a" })).rejects.toThrow("needs a namespace");
  expect(requests.map(({ url }) => url)).toEqual([`/k8s/clusters/c-1${WORKERS}/a%20b%3Fc%23d`]);
});

test("429 is sent again after Retry-After, which a signal can cut short", async () => {
  const busy = (seconds) => json({}, 429, { "retry-after": seconds });
  const { k8s } = await clientOf(busy("0"), busy(new Date(0).toUTCString()), json(item("a", "1")), busy("3600"));
  expect(await k8s.get(Worker, { name: "a", namespace: "shop" })).toEqual(item("a", "1"));
  const waiting = k8s.get(Worker, { name: "a", namespace: "shop", signal: AbortSignal.timeout(300) });
  await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a proxy's page is an ApiError too, whatever its status", async () => {
  const { k8s } = await clientOf(
    ...[502, 200].map((status) => (response) => response.writeHead(status).end("<h1>Down</h1>")),
  );
  const get = () => k8s.get(Worker, { name: "a", namespace: "shop" }).catch((error) => error);
  expect(await get()).toMatchObject({ code: 502, message: "<h1>Down</h1>", issues: [] });
  expect(await get()).toBeInstanceOf(ApiError);
});

test("a kind that the output does not hold is looked up once", async () => {
  const resources = [
    { name: "mice/status", kind: "Mouse" },
    { name: "mice", kind: "Mouse", namespaced: false },
  ];
  const { k8s, urls } = await clientOf(json({ resources }), json({}), json({}));
  for (const name of ["a", "b"]) await k8s.create({ apiVersion: "zoo.io/v1", kind: "Mouse", metadata: { name } });
  expect(urls()).toEqual(["/apis/zoo.io/v1", ...Array(2).fill("/apis/zoo.io/v1/mice?fieldValidation=Strict")]);
});

test("watch resumes from a bookmark after a drop, and after 410 tells what it missed", async () => {
  const { k8s, urls } = await clientOf(
    page([item("a", "1"), item("b", "2")], { continue: "next" }),
    page([item("c", "3"), item("d", "4")], { resourceVersion: "4" }),
    (response) =>
      response.write(`${lines(["MODIFIED", item("a", "5")], ["BOOKMARK", item("", "9")])}{"type":"ADD`, () =>
        setTimeout(() => response.destroy(), 200),
      ),
    (response) => response.end(lines(["ERROR", { code: 410 }])),
    page([item("a", "5"), item("c", "11"), item("d", "12", "reborn")], { resourceVersion: "12" }),
    (response) => response.write(lines(["DELETED", item("a", "13")])),
  );
  const events = [];
  for await (const { type, object } of k8s.watch(Worker, { namespace: "shop" })) {
    if (events.push(`${type} ${object.metadata.name}`) === 10) break;
  }
  expect(events.join()).toBe(
    "ADDED a,ADDED b,ADDED c,ADDED d,MODIFIED a,DELETED b,DELETED d,MODIFIED c,ADDED d,DELETED a",
  );
  expect(urls().map((url) => /(?:resourceVersion|continue)=(\w+)/.exec(url)?.[1])).toEqual([
    undefined,
    "next",
    "4",
    "9",
    undefined,
    "12",
  ]);
});

test("a watch that cannot start throws, and one that is idle can be aborted", async () => {
  const { k8s } = await clientOf(json({ reason: "Forbidden" }, 403), page([], { resourceVersion: "1" }), (response) =>
    response.flushHeaders(),
  );
  const wait = (signal) => k8s.waitFor(Worker, { name: "a", namespace: "shop", signal }, () => true);
  await expect(wait()).rejects.toMatchObject({ code: 403, reason: "Forbidden" });
  await expect(wait(AbortSignal.timeout(300))).rejects.toMatchObject({ name: "TimeoutError" });
});

const AT = { name: "a", namespace: "shop" };
const worker = (spec) => ({ ...Worker, metadata: AT, spec });

/** A server that answers each request with `answer`, and keeps the bodies. */
async function recordingClient(answer = json(item("a", "1")), options = {}) {
  const bodies = [];
  const { url, requests } = await serve(async (request, response) => {
    bodies.push(await text(request));
    answer(response, request);
  });
  definedKinds.set("example.com/v1 Worker", Worker);
  return { k8s: createClient({ baseUrl: url }, options), url, requests, bodies };
}

test("an int64 goes back as it came, and what YAML would change is escaped", async () => {
  const stored =
    '{"apiVersion":"example.com/v1","kind":"Worker","metadata":{"name":"a","namespace":"shop"},"n":9007199254740993}';
  const { k8s, bodies } = await recordingClient((response) => response.end(stored));
  await k8s.replace(await k8s.get(Worker, AT));
  await k8s.apply(Worker, { metadata: AT, text: "\u007f\u0085\u2028\uffffé" }, { fieldManager: "a" });
  expect(bodies.slice(1)).toEqual([stored, expect.stringContaining('"\\u007f\\u0085\\u2028\\uffffé"')]);
});

test.each([301, 302, 303, 307, 308])("a write that is answered with %i is carried out or throws", async (status) => {
  const { k8s, requests } = await recordingClient((response, { url }) =>
    url === "/moved" ? json(item("a", "1"))(response) : response.writeHead(status, { location: "/moved" }).end(),
  );
  const outcome = await k8s.create(worker({})).then(
    () => "created",
    (error) => error.message,
  );
  const isKept = status > 303;
  expect([outcome, requests.length]).toEqual(
    isKept ? ["created", 2] : [expect.stringContaining("redirected to /moved"), 1],
  );
});

test("a 5xx with Retry-After is sent again, and after a reset only a read is", async () => {
  const reset = (response) => response.socket.destroy();
  const { k8s, requests } = await clientOf(
    json({}, 503, { "retry-after": "0" }),
    reset,
    json(item("a", "1")),
    json({}, 503),
    reset,
  );
  expect(await k8s.get(Worker, AT)).toEqual(item("a", "1"));
  await expect(k8s.get(Worker, AT)).rejects.toMatchObject({ code: 503 });
  await expect(k8s.delete(Worker, AT)).rejects.toThrow();
  expect(requests).toHaveLength(5);
});

test.each([500, 504, 410])("a first list that fails with %i is not tried again", async (code) => {
  const { k8s } = await clientOf(json({}, code));
  await expect(k8s.waitFor(Worker, AT, () => true)).rejects.toMatchObject({ code });
});

test.each([
  ["offers a token", { continue: "fresh" }, [item("b", "2")]],
  ["offers none", {}, [item("a", "1"), item("b", "2")]],
])("a list whose token expires yields each object once, if the server %s", async (_, metadata, rest) => {
  const { k8s } = await clientOf(page([item("a", "1")], { continue: "old" }), json({ metadata }, 410), page(rest, {}));
  const names = [];
  for await (const object of k8s.list(Worker)) names.push(object.metadata.name);
  expect(names).toEqual(["a", "b"]);
});

test.each(["list", "watch"])("%s yields nothing after an abort", async (method) => {
  const { k8s } = await clientOf(page([item("a", "1"), item("b", "2")], { resourceVersion: "2" }));
  const stop = new AbortController();
  const items = k8s[method](Worker, { signal: stop.signal });
  await items.next();
  stop.abort("enough");
  await expect(items.next()).rejects.toBe("enough");
});

test("an abort is heard while a fetch that ignores it hangs", async () => {
  const k8s = createClient({ baseUrl: "http://127.0.0.1", fetch: () => new Promise(() => {}) });
  await expect(k8s.get(Worker, { ...AT, signal: AbortSignal.timeout(10) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("a client stays with its context, renews its token, and uses one connection", async () => {
  const seen = [];
  const answer =
    (name) =>
    (response, { headers, socket }) => {
      seen.push([name, headers.authorization, socket.remotePort]);
      json({})(response);
    };
  const servers = { east: await recordingClient(answer("east")), west: await recordingClient(answer("west")) };
  const names = Object.keys(servers);
  const config = new KubeConfig();
  const load = (suffix) =>
    config.loadFromOptions({
      clusters: names.map((name) => ({ name, server: servers[name].url, skipTLSVerify: true })),
      users: names.map((name) => ({ name, token: name + suffix })),
      contexts: names.map((name) => ({ name, cluster: name, user: name })),
      currentContext: "east",
    });
  load("1");
  const k8s = createClient(config);
  await k8s.get(Worker, AT);
  load("2");
  const during = k8s.get(Worker, AT);
  config.setCurrentContext("west");
  await during;
  await k8s.get(Worker, AT);
  expect(seen).toEqual(["east1", "east2", "east2"].map((token) => ["east", `Bearer ${token}`, seen[0][2]]));
});

test("a KubeConfig that cannot be held to its context is refused once it leaves it", async () => {
  const { url, requests } = await recordingClient();
  let context = "east";
  const config = {
    getCurrentCluster: () => ({ server: url }),
    getCurrentContext: () => context,
    getContextObject: () => null,
  };
  const k8s = createClient({ ...config, applyToHTTPSOptions: async () => void (context = "west") });
  await expect(k8s.get(Worker, AT)).rejects.toThrow('has left the context "east"');
  expect(requests).toEqual([]);
});

test("logs come line by line, and a raw request gives text or JSON", async () => {
  const plain = (body) => (response) => response.writeHead(200, { "content-type": "text/plain" }).end(body);
  const { k8s, urls } = await clientOf(plain("one\n\nthree"), plain("1"), json({ major: "1" }));
  const lines = [];
  for await (const line of k8s.logs({ ...AT, container: "web", tailLines: 3 })) lines.push(line);
  expect([lines, await k8s.request("/a?b=c", { query: { d: "e f" } }), await k8s.request("/version")]).toEqual([
    ["one", "", "three"],
    "1",
    { major: "1" },
  ]);
  expect(urls()).toEqual([
    "/api/v1/namespaces/shop/pods/a/log?container=web&tailLines=3",
    "/a?b=c&d=e%20f",
    "/version",
  ]);
});

test("a call that would do more than was meant is not sent", async () => {
  const { k8s, requests } = await clientOf();
  await expect(k8s.deleteAll(Worker, { namespace: "shop", labelSelector: "" })).rejects.toThrow("all: true");
  await expect(k8s.deleteAll(Worker, { labelSelector: "a" })).rejects.toThrow("needs a namespace");
  await expect(k8s.scale(Worker, AT, NaN)).rejects.toThrow("whole number");
  await expect(k8s.request("version")).rejects.toThrow("is not a path");
  expect(requests).toEqual([]);
});

test("each warning is passed on, even with a refusal", async () => {
  const warnings = [];
  const warning = ['299 - "a, \\"b\\""', '299 - "c"'];
  const { k8s } = await recordingClient(json({}, 422, { warning }), { onWarning: (message) => warnings.push(message) });
  await expect(k8s.get(Worker, AT)).rejects.toMatchObject({ code: 422 });
  expect(warnings).toEqual(['a, "b"', "c"]);
});
