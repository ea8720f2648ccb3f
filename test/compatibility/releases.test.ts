import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { extract } from "tar";
import { FIXTURES, readTree, scratch, writeFiles } from "../support/project.js";
import { crdGenAsync, serve } from "../support/sources.js";

const RELEASES = join(FIXTURES, "compatibility/releases");

describe.each(readdirSync(RELEASES))("the release %s", (release) => {
  const folder = join(RELEASES, release);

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
