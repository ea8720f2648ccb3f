import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { extract } from "tar";
import { generatedProject, runProgram, typeErrors } from "../support/program.js";
import { FIXTURES, readTree, ROOT, scratch, writeFiles } from "../support/project.js";
import { crdGenAsync, serve } from "../support/sources.js";
import { surfaceOf } from "./surface.js";

const RELEASES = join(FIXTURES, "compatibility/releases");

/** Programs that relied on a wrong result, and what they are told now. The server refuses this one's ClusterCIDR too. */
const CORRECTED = { "47e0782 packages-1.ts": "needs ipv4 or ipv6" };

let surface;
beforeAll(() => {
  surface = surfaceOf(ROOT, scratch());
});

describe.each(readdirSync(RELEASES))("the release %s", (release) => {
  const folder = join(RELEASES, release);

  test("keeps its flags, exports, generated paths and names, JSON keys and config keys", () => {
    const promised = Object.entries(JSON.parse(readFileSync(join(folder, "surface.json"), "utf8")));
    const lost = promised.flatMap(([subject, names]) =>
      names.split(" ").flatMap((name) => (surface[subject]?.includes(name) ? [] : `${subject}: ${name}`)),
    );
    expect(promised.length).toBeGreaterThan(100);
    expect(lost).toEqual([]);
  });

  test("has a manual whose programs still compile and run", () => {
    const programs = Object.entries(readTree(join(folder, "programs"))).map(([name, code]) => [
      name.replace(/\.txt$/, ""),
      code,
    ]);
    const project = generatedProject([join(ROOT, "schemas/samples")], Object.fromEntries(programs));
    mkdirSync(join(project, "node_modules"));
    symlinkSync(ROOT, join(project, "node_modules/crd-gen"), "junction");
    for (const name of ["@types", "@kubernetes", "cdk8s", "constructs"]) {
      symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
    }
    expect(typeErrors(project, { options: { types: ["node"], skipLibCheck: true } })).toBe("");
    for (const [name] of programs) {
      const refusal = CORRECTED[`${release} ${name}`];
      if (refusal) expect(() => runProgram(project, name)).toThrow(refusal);
      else if (!name.includes(".no-run")) runProgram(project, name);
    }
  });

  test("left a config, a lock and records that still open, whole", async () => {
    const cwd = scratch();
    extract({ file: join(folder, "project.tar.gz"), cwd, sync: true });
    let crd = readFileSync(join(FIXTURES, "ordinary/clean.yaml"), "utf8");
    const { url } = await serve((_request, response) => response.end(crd));
    const stored = readTree(cwd);
    const moved = (name) => stored[name].replace(/http:\/\/127\.0\.0\.1:\d+/, url);
    const lock = moved("crd-gen.lock");
    writeFiles(cwd, { "crd-gen.lock": lock, "crd-gen.yaml": moved("crd-gen.yaml").replace(", pets.yaml", "") });

    // Every old file is known as crd-gen's own, so it is replaced or removed with no refusal and no warning.
    const { status, stderr } = await crdGenAsync([], { cwd });
    expect([status, stderr.match(/edited|did not generate/)]).toEqual([0, null]);
    const now = readTree(cwd);
    expect(Object.keys(stored).filter((path) => path.includes("pet-shop"))).toContain("reference/pet-shop/v2/Pet.md");
    expect(Object.keys(now).filter((path) => path.includes("pet-shop"))).toEqual([]);
    expect(now["crd-gen.lock"]).toBe(lock);
    expect((await crdGenAsync(["--check"], { cwd })).status).toBe(0);

    crd = crd.replace("type: string", "type: integer");
    const tampered = await crdGenAsync(["--check"], { cwd, env: { CRD_GEN_CACHE_DIR: scratch() } });
    expect(tampered).toMatchObject({ status: 2, stderr: expect.stringContaining("the digest in the lock") });
  });
});
