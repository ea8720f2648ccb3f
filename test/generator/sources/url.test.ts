import timers from "node:timers/promises";
import { constants, gzipSync } from "node:zlib";
import { expect, jest, test } from "@jest/globals";
import { readTree } from "../../support/project.js";
import { serve, tarball, textOf } from "../../support/sources.js";

const sleep = jest.fn();
jest.unstable_mockModule("node:timers/promises", () => ({ ...timers, setTimeout: sleep }));
const { resolveSources } = await import("../../../generator/sources/index.js");

const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();
const read = async (input, options) => (await resolveSources([input], options)).map(textOf);
const authorizations = ({ requests }) => requests.map(({ headers }) => headers.authorization);

test("downloads a file, revalidates it, and serves it offline", async () => {
  let body = "first";
  const { url, requests } = await serve(({ headers }, response) => {
    const etag = `"${body}"`;
    response.writeHead(headers["if-none-match"] === etag ? 304 : 200, { etag }).end(body);
  });
  await expect(read(`${url}/a.yaml`, { offline: true })).rejects.toThrow(/not in the cache/);
  expect(await read(`${url}/a.yaml`)).toEqual(["first"]);
  expect(await read(`${url}/a.yaml`)).toEqual(["first"]);
  body = "second";
  expect(await read(`${url}/a.yaml`, { offline: true })).toEqual(["first"]);
  expect(await read(`${url}/a.yaml`)).toEqual(["second"]);
  expect(requests.map(({ headers }) => headers["if-none-match"])).toEqual([undefined, '"first"', '"first"']);
});

test("reads an archive by its name or its content, and a path inside it", async () => {
  const archive = tarball({ "r/crds/a.yaml": "a", "r/b.yaml": "b" });
  const { url } = await serve({ "/r.tar.gz": archive, "/download": archive });
  expect(await read(`${url}/r.tar.gz`)).toEqual(["b", "a"]);
  expect(await read(`${url}/r.tar.gz:crds`)).toEqual(["a"]);
  expect(await read(`${url}/download?id=1#crds`)).toEqual(["a"]);
});

test("tries again after an error and a cut connection", async () => {
  const answers = [
    (response) => response.writeHead(503).end(),
    (response) => response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy()),
    (response) => response.end("whole"),
  ];
  const { url } = await serve((_, response) => answers.shift()(response));
  expect(await read(url)).toEqual(["whole"]);
  expect(sleep.mock.calls.slice(-2)).toEqual([[500], [1000]]);
});

test("gives up on a silent server after three tries", async () => {
  process.env.CRD_GEN_TIMEOUT = "0.05";
  const { url, requests } = await serve(() => {});
  await expect(read(url)).rejects.toThrow(/timed out \(tried 3 times\)/);
  expect(requests.length).toBeLessThanOrEqual(3);
});

test.each([
  ["a missing file", undefined, /404 Not Found\n.*CRD_GEN_TOKEN_127_0_0_1/, 1],
  ["a web page", "<!DOCTYPE html><title>Sign in</title>", /is an HTML page/, 1],
  ["endless redirects", redirect("/a"), /redirects more than 10 times/, 11],
  ["a redirect to a file", redirect("file:///a.yaml"), /not HTTPS/, 1],
  ["a large file", "a".repeat(200_000), /limit of 0.1 MiB/, 1],
  [
    "a file that is large once decoded",
    (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("a".repeat(200_000))),
    /limit of 0.1 MiB/,
    1,
  ],
])("refuses %s", async (_, route, message, count) => {
  process.env.CRD_GEN_MAX_MIB = "0.1";
  const { url, requests } = await serve({ "/a": route });
  await expect(read(`${url}/a`)).rejects.toThrow(message);
  expect(requests).toHaveLength(count);
});

test("refuses plain HTTP beyond this machine", async () => {
  const proxy = await serve({});
  process.env.HTTP_PROXY = proxy.url;
  await expect(read("http://crds.invalid/a.yaml")).rejects.toThrow(/is not encrypted/);
  expect(proxy.requests).toEqual([]);
});

test("keeps credentials from other hosts, messages, file names and the cache", async () => {
  const other = await serve({ "/c": "content" });
  const own = await serve({ "/a": redirect("/b"), "/b": redirect(`${other.url}/c`) });
  const lines = [];
  const files = await resolveSources([`http://me:s3cret%21@${own.host}/a?sig=s3cret`], {
    log: (line) => lines.push(line),
  });
  const failure = await read(`http://me:s3cret@${own.host}/gone?sig=s3cret`).catch(String);

  expect(authorizations(own).slice(0, 2)).toEqual(Array(2).fill(`Basic ${btoa("me:s3cret!")}`));
  expect(authorizations(other)).toEqual([undefined]);
  expect(failure).toContain("404");
  expect(JSON.stringify([lines, files, failure, readTree(process.env.CRD_GEN_CACHE_DIR)])).not.toContain("s3cret");
});

test("sends a host's token to that origin alone", async () => {
  process.env.CRD_GEN_TOKEN_127_0_0_1 = "s3cret\n";
  const other = await serve({ "/b": "content" });
  const own = await serve({ "/a": redirect(`${other.url}/b`) });
  await read(`${own.url}/a`);
  expect([...authorizations(own), ...authorizations(other)]).toEqual(["Bearer s3cret", undefined]);
});

test("goes through HTTP_PROXY unless NO_PROXY names the host", async () => {
  const origin = await serve({ "/a": "direct" });
  const proxy = await serve((_, response) => response.end("proxied"));
  process.env.HTTP_PROXY = proxy.host;
  expect(await read(`${origin.url}/a`)).toEqual(["proxied"]);
  expect(proxy.requests[0].url).toBe(`${origin.url}/a`);
  process.env.NO_PROXY = "127.0.0.1";
  expect(await read(`${origin.url}/a`)).toEqual(["direct"]);
});

test.each([
  ["example.com, 127.0.0.0/8", "direct"],
  ["10.0.0.0/8,::1/128,127.0.0.1/99", "proxied"],
])("with NO_PROXY=%s, the request is %s", async (ranges, route) => {
  const origin = await serve({ "/a": "direct" });
  const proxy = await serve((_, response) => response.end("proxied"));
  Object.assign(process.env, { HTTP_PROXY: proxy.url, NO_PROXY: ranges });
  expect(await read(`${origin.url}/a`)).toEqual([route]);
});

test("a proxy's refusal is told as the proxy's", async () => {
  const proxy = await serve({});
  proxy.server.on("connect", (_, client) => client.end("HTTP/1.1 403 No\r\n\r\n"));
  process.env.HTTPS_PROXY = proxy.url;
  await expect(read(`https://${proxy.host}/a`)).rejects.toThrow(/the proxy answered 403 Forbidden\n.*NO_PROXY/);
});

test("a gzip stream that stops early is tried again, and never used", async () => {
  const bodies = [gzipSync("whole"), gzipSync("who", { finishFlush: constants.Z_SYNC_FLUSH })];
  const { url } = await serve((_, response) => response.setHeader("content-encoding", "gzip").end(bodies.pop()));
  const lines = [];
  expect(await read(`${url}/a`, { log: (line) => lines.push(line) })).toEqual(["whole"]);
  expect(lines.join()).toContain("gzip stream is cut short");
});

test("names a setting that makes no sense", async () => {
  process.env.CRD_GEN_TIMEOUT = "30s";
  await expect(read((await serve({})).url)).rejects.toThrow(/CRD_GEN_TIMEOUT is "30s"/);
});
