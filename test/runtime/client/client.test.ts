import { expect, test } from "@jest/globals";
import { ApiError, createClient } from "../../../runtime/client/index.js";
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
