// What Debian's registry cannot show: tokens, credential helpers, pages and wrong answers.
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, expect, test } from "@jest/globals";
import { resolveSources } from "../../../generator/sources/index.js";
import { sha256 } from "../../../generator/sources/store.js";
import { scratch, writeFiles } from "../../support/project.js";
import { crd, serve, tarball, textOf } from "../../support/sources.js";

const LAYER = tarball({ "package.yaml": crd("Widget") });
const DIGEST = `sha256:${sha256(LAYER)}`;
const read = async (input) => (await resolveSources([input])).map(textOf);

let home;
beforeEach(() => {
  home = scratch();
  delete process.env.DOCKER_AUTH_CONFIG;
  Object.assign(process.env, { DOCKER_CONFIG: home, HELM_REGISTRY_CONFIG: join(home, "helm.json") });
});

/** A registry that hands out tokens, and keeps its blobs on another host, as the public ones do. */
async function tokenRegistry(layer = LAYER, challenge = (url) => `Bearer realm="${url}/token",service="hub"`) {
  const logins = [];
  const storage = await serve((_, response) => response.end(layer));
  const answers = {
    "/v2/a/b/tags/list": (response) =>
      response.setHeader("link", '</v2/a/b/tags/list?last=v1.9.0>; rel="next"').end('{"tags":["v1.9.0"]}'),
    "/v2/a/b/tags/list?last=v1.9.0": (response) =>
      response
        .setHeader("link", '</v2/a/b/tags/list?n=1>; rel="prev"')
        .end('{"tags":["v1.10.0","v2.0.0-rc.1","latest"]}'),
    "/v2/a/b/manifests/v1.10.0": (response) => response.end(JSON.stringify({ layers: [{ digest: DIGEST }] })),
    [`/v2/a/b/blobs/${DIGEST}`]: (response) => response.writeHead(307, { location: storage.url }).end(),
  };
  const { host, url } = await serve(async (request, response) => {
    const { authorization } = request.headers;
    if (request.url.startsWith("/token")) {
      const parameters = new URLSearchParams((await text(request)) || request.url.split("?")[1]);
      logins.push({ authorization, ...Object.fromEntries(parameters) });
      response.end('{"access_token":"granted"}');
    } else if (authorization !== "Bearer granted") {
      response.writeHead(401, { "www-authenticate": challenge(url) }).end();
    } else if (answers[request.url]) answers[request.url](response);
    else response.writeHead(404).end();
  });
  return { host, logins, storage, input: `oci://${host}/a/b` };
}

test("with no login and no tag, an anonymous token reads the highest release, and stays with the registry", async () => {
  const { input, logins, storage } = await tokenRegistry();
  expect(await read(input)).toEqual([crd("Widget")]);
  expect(logins).toEqual([{ service: "hub", scope: "repository:a/b:pull" }]);
  expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test.each([
  [{ Username: "me", Secret: "s3:cret" }, { authorization: `Basic ${btoa("me:s3:cret")}` }],
  [
    { Username: "<token>", Secret: "s3cret" },
    { grant_type: "refresh_token", refresh_token: "s3cret" },
  ],
])("a credential helper's answer %j is traded for a token", async (answer, sent) => {
  const { input, host, logins } = await tokenRegistry();
  writeFiles(home, {
    "config.json": JSON.stringify({ credsStore: "absent", credHelpers: { [host]: "test" } }),
    "docker-credential-test": `#!/bin/sh\n[ "$1 $(cat)" = "get ${host}" ] && echo '${JSON.stringify(answer)}'\n`,
  });
  chmodSync(join(home, "docker-credential-test"), 0o755);
  process.env.PATH = `${home}${delimiter}${process.env.PATH}`;
  await read(input);
  expect(logins).toMatchObject([sent]);
});

test("another registry's login is not sent, and a damaged file of logins is named but not quoted", async () => {
  const { input, logins } = await tokenRegistry();
  writeFiles(home, { "config.json": JSON.stringify({ auths: { "example.com": { auth: btoa("me:s3cret") } } }) });
  await read(input);
  expect(logins[0].authorization).toBeUndefined();
  writeFiles(home, { "config.json": '{ "auth": s3cret' });
  await expect(read(input)).rejects.toThrow(/config.json: cannot be read as JSON\n +Sign in to the registry again.$/);
});

test("a layer that does not have its digest is refused", async () => {
  const { input } = await tokenRegistry(tarball({ "package.yaml": crd("Other") }));
  await expect(read(input)).rejects.toThrow(`does not have the digest ${DIGEST}`);
});

const authsOf = (auths) => JSON.stringify({ auths });
const login = (password) => ({ auth: btoa(`me:${password}`) });

test("the login under the exact host comes first, DOCKER_AUTH_CONFIG before it, and Helm's before both", async () => {
  const { input, host, logins } = await tokenRegistry();
  const used = async () => (await read(input)) && atob(logins.at(-1).authorization.replace("Basic ", ""));
  writeFiles(home, { "config.json": authsOf({ [`https://${host}/v1/`]: login("old"), [host]: login("new") }) });
  expect(await used()).toBe("me:new");
  process.env.DOCKER_AUTH_CONFIG = authsOf({ [host]: login("variable") });
  expect(await used()).toBe("me:variable");
  writeFiles(home, { "helm.json": authsOf({ [host]: login("helm") }) });
  expect(await used()).toBe("me:helm");
});

test("a registrytoken goes straight to the registry", async () => {
  const { input, host, logins } = await tokenRegistry();
  writeFiles(home, { "config.json": authsOf({ [host]: { registrytoken: "granted" } }) });
  expect([await read(input), logins]).toEqual([[crd("Widget")], []]);
});

test.each([
  (url) => `Bearer realm=${url}/token,service=hub`,
  (url) => `bearer Service = "h\\ub" , Realm="${url}/token"`,
  (url) => `Basic realm="service=other", Bearer realm="${url}/token",service="hub"`,
])("a challenge is read as HTTP has it (%#)", async (challenge) => {
  const { input, logins } = await tokenRegistry(LAYER, challenge);
  await read(input);
  expect(logins).toMatchObject([{ service: "hub" }]);
});
