import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach } from "@jest/globals";
import { Header } from "tar";
import { readSource } from "../../generator/sources/read.js";
import { BIN, run, scratch, writeFiles } from "./project.js";

export const APACHE = "Apache License\n  Version 2.0, January 2004\n";

const originalEnv = { ...process.env };
const servers = [];

// Each test has an empty cache, and no way to reach the user's proxy, cluster, git settings or GitHub.
beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (/_proxy$|^GIT_|^KUBERNETES_|^CRD_GEN_(OVERRIDE|VENDOR|TOKEN)/i.test(name)) delete process.env[name];
  }
  const home = scratch({ kubeconfig: "", gitconfig: "[user]\nname = Test\nemail = test@example.com\n" });
  Object.assign(process.env, {
    CRD_GEN_CACHE_DIR: `${home}/cache`,
    KUBECONFIG: `${home}/kubeconfig`,
    GIT_CONFIG_GLOBAL: `${home}/gitconfig`,
    GIT_CONFIG_NOSYSTEM: "1",
  });
  redirectGitHub(`file://${home}/no-github/`);
});

afterEach(() => {
  process.env = { ...originalEnv };
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

export function redirectGitHub(base) {
  Object.assign(process.env, {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${base}.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://github.com/",
  });
}

/** A CRD as text, whose spec has these string fields. */
export function crd(kind, fields = ["size"], group = "example.com") {
  const plural = `${kind.toLowerCase()}s`;
  const properties = Object.fromEntries(fields.map((field) => [field, { type: "string" }]));
  const schema = { type: "object", properties: { spec: { type: "object", properties } } };
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ${plural}.${group} }
spec:
  group: ${group}
  scope: Namespaced
  names: { kind: ${kind}, plural: ${plural} }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: ${JSON.stringify(schema).replaceAll("}}", "} }").replaceAll("}}", "} }")}
`;
}

/** A tar archive. An entry is its content, or `{ type, linkpath }`. */
export function tar(entries) {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const body = Buffer.from(entry.type ? "" : entry);
    const header = new Header({ path, mode: 0o644, size: body.length, type: "File", ...(entry.type && entry) });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export const tarball = (entries) => gzipSync(tar(entries));
export const textOf = (file) => Buffer.from(readSource(file)).toString();
export const namesOf = (files) => files.map(({ name }) => name);

/** A server on loopback for one test. `routes` is a handler, or bodies and handlers by path. */
export async function serve(routes, tls) {
  const requests = [];
  const handle = (request, response) => {
    requests.push(request);
    const route = typeof routes === "function" ? routes : routes[request.url.split("?")[0]];
    if (typeof route === "function") route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return { server, requests, host, url: `${tls ? "https" : "http"}://${host}` };
}

/** Like `crdGen`, but leaves this process free to answer the CLI's requests. */
export function crdGenAsync(args, { cwd, env } = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** A git repository on its `main` branch. `commit` returns the new commit's id. */
export function repository(folder = scratch()) {
  const git = (...args) => {
    const { status, stdout, stderr } = run("git", args, { cwd: folder, env: process.env });
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  };
  writeFiles(folder, { ".keep": "" });
  git("init", "--initial-branch=main");
  const commit = (files, tag) => {
    writeFiles(folder, files);
    git("add", "--all");
    git("commit", "--allow-empty", "--message=Change");
    if (tag) git("tag", "--annotate", "--message=Release", tag);
    return git("rev-parse", "HEAD");
  };
  return { folder, url: `git+file://${folder}`, git, commit };
}
