import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { resolveOutputs } from "../../../generator/config/index.js";
import { readLock } from "../../../generator/config/lock.js";
import { update } from "../../../generator/commands/update/index.js";
import { resolveSources } from "../../../generator/sources/index.js";
import { readTree, scratch, writeFiles } from "../../support/project.js";
import { APACHE, crd, crdGenAsync, redirectGitHub, repository, serve, textOf } from "../../support/sources.js";

const read = async (input, options) => (await resolveSources([input], options)).map(textOf);

/** A repository that stands in for github.com/acme/widgets. */
function onGitHub() {
  const root = scratch();
  redirectGitHub(`file://${root}/`);
  return repository(join(root, "acme/widgets.git"));
}

/** Serves a repository through git's own HTTP backend, to one user. */
function serveGit({ folder }, credentials) {
  return serve((request, response) => {
    const { headers, method } = request;
    if (headers.authorization !== `Basic ${btoa(credentials)}`) {
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    }
    const [path, query = ""] = request.url.replace("/r.git", "/.git").split("?");
    const env = {
      ...process.env,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"],
      PATH_INFO: path,
      QUERY_STRING: query,
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin);
    backend.stdout.toArray().then((chunks) => {
      const output = Buffer.concat(chunks);
      const [, type] = /Content-Type: (.*)/.exec(output.toString());
      response.writeHead(200, { "content-type": type }).end(output.subarray(output.indexOf("\r\n\r\n") + 4));
    });
  });
}

describe("a remote repository", () => {
  test("is read at a tag, a branch, a commit or its default branch", async () => {
    const repo = onGitHub();
    const first = repo.commit({ LICENSE: APACHE, "crds/a.yaml": "one", "other.yaml": "" }, "v1.0.0");
    repo.commit({ "crds/a.yaml": "two" });

    expect(await resolveSources(["github:acme/widgets@v1.0.0:crds"])).toMatchObject([
      {
        name: "github:acme/widgets@v1.0.0:crds/a.yaml",
        source: { name: "github.com/acme/widgets", version: "v1.0.0", license: "Apache-2.0" },
      },
    ]);
    for (const ref of ["v1.0.0", first, first.slice(0, 8)])
      expect(await read(`${repo.url}@${ref}:crds`)).toEqual(["one"]);
    expect(await read(`${repo.url}#main:crds/a.yaml`)).toEqual(["two"]);
    expect(await read("../widgets.git@v1.0.0:crds", { cwd: repo.folder })).toEqual(["one"]);
    expect(await read(repo.url)).toEqual(["two", ""]);
  });

  test("gives an old commit even by git's first protocol", async () => {
    const repo = repository();
    const first = repo.commit({ "a.yaml": "one" });
    repo.commit({ "a.yaml": "two" });
    repo.git("config", "--global", "protocol.version", "0");
    expect(await read(`${repo.url}@${first}`)).toEqual(["one"]);
  });

  test("is served from the cache offline", async () => {
    const repo = repository();
    repo.commit({ "a.yaml": "one" });
    await expect(read(`${repo.url}@main`, { offline: true })).rejects.toThrow(/not in the cache/);
    await read(`${repo.url}@main`);
    rmSync(repo.folder, { recursive: true });
    expect(await read(`${repo.url}@main`, { offline: true })).toEqual(["one"]);
  });

  test("has its links followed inside it, and not out of it", async () => {
    const repo = repository();
    writeFiles(repo.folder, { "config/a.yaml": "a", "chart/.keep": "", "bad/.keep": "" });
    symlinkSync("../config", join(repo.folder, "chart/crds"));
    symlinkSync(join(scratch({ "private.yaml": "" }), "private.yaml"), join(repo.folder, "bad/b.yaml"));
    repo.commit({});
    expect(await read(`${repo.url}:chart`)).toEqual(["a"]);
    await expect(read(`${repo.url}:bad`)).rejects.toThrow(/bad\/b.yaml is a link that leads outside/);
  });

  test("says which of the ref, the path and the repository is wrong", async () => {
    const repo = onGitHub();
    repo.commit({ "crds/a.yaml": "" }, "v1.0.0");
    await expect(read("github:acme/widgets@1.0.0")).rejects.toThrow(/no tag, branch or commit.*\n.*mean "v1.0.0"/);
    await expect(read(`github:acme/widgets@${"a".repeat(40)}`)).rejects.toThrow(/has no commit a{40}/);
    await expect(read("github:acme/widgets@main:crd")).rejects.toThrow(/no file or folder "crd"\n.*holds crds/);
    await expect(read("github:acme/gadgets")).rejects.toThrow(/Check the repository's name/);
  });

  test("over HTTP sends only the files that are needed, and its password goes nowhere", async () => {
    const repo = repository();
    repo.commit({ "crds/a.yaml": crd("Widget"), "large.bin": randomBytes(300_000) }, "v1");
    const { host } = await serveGit(repo, "me:s3cret");
    const input = `http://me:s3cret@${host}/r.git@v1:crds`;
    process.env.CRD_GEN_MAX_MIB = "0.1";
    await expect(read(input)).rejects.toThrow(/limit of 0.1 MiB/);

    repo.git("config", "uploadpack.allowFilter", "true");
    const cwd = scratch({ "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["${input}"] }]` });
    const lines = [];
    const { outputs } = await resolveOutputs({ cwd, log: (line) => lines.push(line) });
    expect(outputs[0].files.map(textOf)).toEqual([crd("Widget")]);
    const failure = await read(`http://me:wrong-s3cret@${host}/r.git`).catch(String);
    expect(failure).toMatch(/Authentication failed/);
    const lock = readFileSync(join(cwd, "crd-gen.lock"), "utf8");
    expect(JSON.stringify([lines, outputs, failure, lock, readTree(process.env.CRD_GEN_CACHE_DIR)])).not.toContain(
      "s3cret",
    );
  });

  test("that never answers is given up on", async () => {
    process.env.CRD_GEN_TIMEOUT = "0.1";
    const { url } = await serve(() => {});
    await expect(read(`${url}/r.git`)).rejects.toThrow(/timed out.*tried 3 times/);
  });
});

describe("a ref of the working repository", () => {
  function project() {
    const repo = repository();
    repo.commit({ "crds/a.yaml": crd("Widget", ["size", "colour"]), "sub/crds/b.yaml": "inner" });
    repo.commit({ "crds/a.yaml": crd("Widget") });
    return repo.folder;
  }

  test("starts from the working folder, or in git's own spelling from the top", async () => {
    const cwd = join(project(), "sub");
    expect(await read("git:HEAD~1:crds", { cwd })).toEqual(["inner"]);
    expect(await read("HEAD:./crds", { cwd })).toEqual(["inner"]);
    for (const input of ["HEAD:crds", "git:main:../crds"]) expect(await read(input, { cwd })).toEqual([crd("Widget")]);
  });

  test("is an input of diff", async () => {
    const { status, stdout } = await crdGenAsync(["diff", "git:HEAD~1:crds", "crds", "--reporter=json"], {
      cwd: project(),
    });
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ bump: "major", changes: [{ field: "spec.colour" }] });
  });

  test("must exist, in a repository", async () => {
    await expect(read("git:HEAD~5:crds", { cwd: project() })).rejects.toThrow(/has no commit "HEAD~5"/);
    await expect(read("main:crds", { cwd: scratch() })).rejects.toThrow(/no such file or folder, and not a git repo/);
  });
});

describe("a pinned repository", () => {
  const configFor = (source) => `version: 1
sources:
  widgets: ${source} # ours
outputs:
  - { out: out, sources: [widgets], package: { name: widgets, version: 1.0.0 } }
`;
  const pinIn = (cwd) => readLock(join(cwd, "crd-gen.yaml")).pins.get("widgets");

  test("stays at its commit when the branch moves, until an update", async () => {
    const repo = onGitHub();
    const first = repo.commit({ "crds/a.yaml": crd("Widget") });
    const cwd = scratch({ "crd-gen.yaml": configFor("github:acme/widgets@main:crds") });
    await resolveOutputs({ cwd });
    const second = repo.commit({ "crds/a.yaml": crd("Widget", ["size", "colour"]) });
    process.env.CRD_GEN_CACHE_DIR = scratch();

    expect((await resolveOutputs({ cwd })).outputs[0].files.map(textOf)).toEqual([crd("Widget")]);
    expect(pinIn(cwd).commit).toBe(first);
    expect(await update([], { cwd })).toMatchObject({ bump: "minor", packages: [{ to: "1.1.0" }] });
    expect(pinIn(cwd).commit).toBe(second);
  });

  test("moves to the newest release in its range, with a report for a pull request", async () => {
    const repo = onGitHub();
    repo.commit({ "crds/a.yaml": crd("Widget", ["size", "colour"]) }, "v1.2.0");
    repo.commit({ "crds/a.yaml": crd("Widget") }, "v1.10.0");
    for (const tag of ["v1.9.0", "v1.11.0-rc.1", "v2.0.0", "chart-1.20.0"]) repo.git("tag", tag, "HEAD~1");
    const source = (ref) => `{ from: "github:acme/widgets@${ref}:crds", range: ^1 }`;
    const cwd = scratch({ "crd-gen.yaml": configFor(source("v1.2.0")) });
    await resolveOutputs({ cwd });

    const env = { CRD_GEN_CACHE_DIR: scratch() };
    const { status, stdout, stderr } = await crdGenAsync(["update", "--reporter", "markdown"], { cwd, env });
    expect({ status, stderr }).toMatchObject({ status: 0 });
    expect(stdout).toMatch(/`v1.2.0` to `v1.10.0`.*`1.0.0` to `2.0.0`.*`spec.colour`.*Bump: major/s);
    const files = readTree(cwd);
    expect(files["crd-gen.yaml"]).toBe(configFor(source("v1.10.0")).replace("1.0.0", "2.0.0"));
    expect(JSON.parse(files["out/package.json"]).version).toBe("2.0.0");

    // A checkout stands in for the repository where there is no network, and gives the same output.
    repo.git("checkout", "v1.10.0");
    writeFiles(repo.folder, { "test/unrelated.yaml": crd("Gadget") });
    const airGapped = { CRD_GEN_CACHE_DIR: scratch(), CRD_GEN_OVERRIDE_WIDGETS: repo.folder };
    expect(await crdGenAsync(["--check", "--offline"], { cwd, env: airGapped })).toMatchObject({ status: 0 });
  });
});
