// Records what a release promises, for test/compatibility: npm run record-release -- <a built checkout of it>
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { create } from "tar";
import { surfaceOf } from "../test/compatibility/surface.js";

if (process.argv.length !== 3) throw new Error("Name a built checkout of the release.");
const root = resolve(process.argv[2]);
const fixtures = fileURLToPath(new URL("../test/fixtures", import.meta.url));
const commit = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: root, encoding: "utf8" }).trim();
const target = join(fixtures, "compatibility/releases", commit);
const pages = [
  "../README.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).filter((name) => name.endsWith(".md")),
];
const work = mkdtempSync(join(tmpdir(), "crd-gen-release-"));
try {
  rmSync(target, { recursive: true, force: true });
  mkdirSync(join(target, "programs"), { recursive: true });
  // Of an earlier release, only what it stored is still promised.
  for (const other of readdirSync(join(target, "..")).filter((name) => name !== commit)) {
    for (const name of ["surface.json", "programs", "api.yaml"])
      rmSync(join(target, "..", other, name), { recursive: true, force: true });
  }
  const surface = documented(Object.entries(surfaceOf(root, work))).map(([subject, names]) => [
    subject,
    names.join(" "),
  ]);
  writeFileSync(join(target, "surface.json"), `${JSON.stringify(Object.fromEntries(surface), null, 1)}\n`);
  recordPrograms();
  await recordProject();
} finally {
  rmSync(work, { recursive: true });
}

/** Of the library, only the names that its manual shows are promised. */
function documented(subjects) {
  const words = new Set(
    pages
      .flatMap((page) => readFileSync(join(root, "docs", page), "utf8").match(/```[^]*?```|`[^`]+`/g) ?? [])
      .join(" ")
      .match(/\w+/g),
  );
  return subjects.flatMap(([subject, names]) => {
    const [source, , owner] = subject.split(" ");
    const kept = source === "library" ? names.filter((name) => words.has(name) && (!owner || words.has(owner))) : names;
    return kept.length > 0 ? [[subject, kept]] : [];
  });
}

/** The code in its manual is what its users copied. */
function recordPrograms() {
  // The programs of this page import what is generated from the document that it shows.
  const openApi = readFileSync(
    join(
      root,
      "docs",
      pages.find((page) => page.endsWith("openapi.md")),
    ),
    "utf8",
  );
  writeFileSync(join(target, "api.yaml"), /^```yaml\n([^]*?)^```$/m.exec(openApi)[1]);
  for (const page of pages) {
    const blocks = readFileSync(join(root, "docs", page), "utf8").matchAll(/^```ts( no-run)?\n([^]*?)^```$/gm);
    for (const [index, [, noRun, code]] of [...blocks].entries()) {
      const name = `${page.replace(/^\.\.\/|\.md$/g, "").replaceAll("/", "-")}-${index + 1}${noRun ? ".no-run" : ""}.ts.txt`;
      writeFileSync(join(target, "programs", name), code);
    }
  }
}

/** A project as the release leaves it: config, lock, code, site and both records. */
async function recordProject() {
  const project = join(work, "project");
  const crd = readFileSync(join(fixtures, "ordinary/clean.yaml"));
  const server = createServer((_request, response) => response.end(crd)).listen(0, "127.0.0.1");
  await once(server, "listening");
  mkdirSync(project);
  cpSync(join(fixtures, "compatibility/pets.yaml"), join(project, "pets.yaml"));
  const config = `version: 1
sources:
  widgets: { from: "http://127.0.0.1:${server.address().port}/{ref}/widgets.yaml", ref: v1.0.0, license: MIT }
outputs:
  - { out: generated, sources: [widgets, pets.yaml], prettier: false, docs: { out: reference, markdown: true } }
`;
  writeFileSync(join(project, "crd-gen.yaml"), config);
  const env = { ...process.env, CRD_GEN_CACHE_DIR: join(work, "cache"), NO_PROXY: "127.0.0.1" };
  await promisify(execFile)(process.execPath, [join(root, "bin/crd-gen.js")], { cwd: project, env }).finally(() =>
    server.close(),
  );
  create(
    { file: join(target, "project.tar.gz"), cwd: project, gzip: true, portable: true, noMtime: true, sync: true },
    ["."],
  );
}
