import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { resolveOutputs } from "../../../generator/config/index.js";
import { resolveSources } from "../../../generator/sources/index.js";
import { storeFolder, storeFolderAs } from "../../../generator/sources/store.js";
import { scratch, writeFiles } from "../../support/project.js";
import { crd, crdGenAsync, serve, tarball, textOf } from "../../support/sources.js";

const [WIDGET, GADGET] = [crd("Widget"), crd("Gadget")];
const read = async (input, options) => (await resolveSources([input], options)).map(textOf);

test("a download that was cut short in the cache is fetched again, though its ETag stands", async () => {
  const { url } = await serve((request, response) =>
    request.headers["if-none-match"] ? response.writeHead(304).end() : response.setHeader("etag", '"1"').end(WIDGET),
  );
  const [{ content }] = await resolveSources([`${url}/a.yaml`]);
  truncateSync(content.path, WIDGET.length - 11);
  await expect(read(`${url}/a.yaml`, { offline: true })).rejects.toThrow(/is not in the cache/);
  expect(await read(`${url}/a.yaml`)).toEqual([WIDGET]);
});

test.each([
  ["lost", (path) => rmSync(path)],
  ["cut short", (path) => truncateSync(path, 10)],
  ["added", (path) => writeFileSync(join(dirname(path), "c.yaml"), crd("Stray"))],
])("an archive is unpacked again after a file was %s", async (_, damage) => {
  const cwd = scratch({ "crds.tgz": tarball({ "a.yaml": WIDGET, "b.yaml": GADGET }) });
  const [{ content }] = await resolveSources(["crds.tgz"], { cwd });
  damage(content.path);
  expect(await read("crds.tgz", { cwd })).toEqual([WIDGET, GADGET]);
});

test.each(['{"message":"maintenance"}', "Back soon", ""])(
  "the answer %j does not replace a good copy",
  async (notice) => {
    const routes = { "/a.yaml": WIDGET };
    const { url } = await serve(routes);
    await read(`${url}/a.yaml`);
    routes["/a.yaml"] = notice;
    await read(`${url}/a.yaml`);
    expect(await read(`${url}/a.yaml`, { offline: true })).toEqual([WIDGET]);
  },
);

test("a run that adds to a full cache removes what has gone unused, and keeps what is in use", async () => {
  const { url } = await serve({ "/old.yaml": `${WIDGET}#${"x".repeat(2 ** 20)}`, "/new.yaml": GADGET });
  await read(`${url}/old.yaml`);
  const lastYear = new Date(Date.now() - 365 * 86_400_000);
  for (const name of readdirSync(storeFolder())) utimesSync(join(storeFolder(), name), lastYear, lastYear);
  const env = { CRD_GEN_CACHE_MAX_MIB: "0.5" };
  expect(await crdGenAsync([`${url}/new.yaml`], { cwd: scratch(), env })).toMatchObject({ status: 0 });
  await expect(read(`${url}/old.yaml`, { offline: true })).rejects.toThrow(/is not in the cache/);
  expect(await read(`${url}/new.yaml`, { offline: true })).toEqual([GADGET]);
});

test("`cache` shows the cache, and `cache clear` removes nothing but our own entries", async () => {
  const folder = process.env.CRD_GEN_CACHE_DIR;
  const { url } = await serve({ "/a.yaml": WIDGET });
  const [{ content }] = await resolveSources([`${url}/a.yaml`]);
  writeFiles(folder, { "builds/notes.txt": "mine" });
  expect((await crdGenAsync(["cache"])).stdout).toContain(`${folder}\n2 entries, `);
  expect((await crdGenAsync(["cache", "clear"])).stdout).toContain("Removed 2 entries");
  expect(existsSync(content.path)).toBe(false);
  expect(readFileSync(join(folder, "builds/notes.txt"), "utf8")).toBe("mine");
});

async function pinnedProject() {
  const routes = { "/a.yaml": WIDGET };
  const { url } = await serve(routes);
  const cwd = scratch({ "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["${url}/a.yaml"] }]` });
  const readPinned = async (options) => (await resolveOutputs({ cwd, ...options })).outputs[0].files.map(textOf);
  await readPinned();
  return { routes, input: `${url}/a.yaml`, readPinned };
}

test.each(["{}", "[{}]", "5", "null", "a folder"])("entries that became %s are fetched again", async (damage) => {
  const { readPinned } = await pinnedProject();
  for (const path of readdirSync(storeFolder()).map((name) => join(storeFolder(), name))) {
    rmSync(path);
    if (damage === "a folder") mkdirSync(path);
    else writeFileSync(path, damage);
  }
  await expect(readPinned({ offline: true })).rejects.toThrow(/is not in the cache/);
  expect(await readPinned()).toEqual([WIDGET]);
});

test("a cache that is restored to another folder still has the pinned schemas", async () => {
  const { routes, input, readPinned } = await pinnedProject();
  routes["/a.yaml"] = GADGET;
  await read(input);
  const restored = join(scratch(), "restored");
  renameSync(process.env.CRD_GEN_CACHE_DIR, restored);
  process.env.CRD_GEN_CACHE_DIR = restored;
  expect(await readPinned({ offline: true })).toEqual([WIDGET]);
});

test("a write to the cache that fails names the cache", async () => {
  const fill = (folder) => writeFileSync(join(folder, "x".repeat(300)), "");
  await expect(storeFolderAs(["key"], fill)).rejects.toThrow(/cache: the cache cannot be written \(ENAMETOOLONG\)/);
});
