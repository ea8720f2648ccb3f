import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { crdGen, readTree, scratch, writeFiles } from "../../support/project.js";
import { crdWith } from "../../support/site.js";

const CRDS = {
  "crds/widget.json": JSON.stringify(crdWith({})),
  "crds/gadget.json": JSON.stringify(crdWith({}, { kind: "Gadget" })),
  "crds/gizmo.json": JSON.stringify(crdWith({}, { kind: "Gizmo" })),
};

const CONFIG = `version: 1
sources:
  ours: crds
outputs:
  - { out: code, sources: [ours], exclude: [Gizmo], docs: { out: reference, markdown: true } }
`;

const kindPages = (folder) => Object.keys(readTree(join(folder, "example.com/v1")));

test("writes the chosen kinds, checks them, and removes only its own pages", () => {
  const cwd = scratch({ ...CRDS, "site/CNAME": "docs.example.com" });
  const docs = (...args) => crdGen(["docs", "crds", "-o", "site", ...args], { cwd });
  const filters = ["--include", "G*", "--exclude", "Gizmo"];

  expect(docs(...filters)).toMatchObject({ status: 0, stdout: expect.stringContaining(join("site", "index.html")) });
  expect(kindPages(join(cwd, "site"))).toEqual(["Gadget.html"]);
  expect(docs(...filters, "--check").status).toBe(0);
  expect(docs("--check")).toMatchObject({ status: 1, stdout: expect.stringMatching(/missing .*Widget\.html/) });

  expect(docs(...filters, "--markdown").status).toBe(0);
  expect(Object.keys(readTree(join(cwd, "site")))).toEqual([
    ".crd-gen-docs.json",
    "CNAME",
    "example.com/index.md",
    "example.com/v1/Gadget.md",
    "index.md",
  ]);
});

test("with no input, writes what the config asks for, just as generate does", () => {
  const cwd = scratch({ ...CRDS, "crd-gen.yaml": CONFIG });
  expect(crdGen([], { cwd }).status).toBe(0);
  expect(kindPages(join(cwd, "reference"))).toEqual(["Gadget.md", "Widget.md"]);
  expect(crdGen(["docs", "--check"], { cwd }).status).toBe(0);
  writeFiles(cwd, { "reference/index.md": "edited" });
  expect(crdGen(["docs", "--check"], { cwd }).status).toBe(1);

  expect(crdGen(["docs", "-o", "site"], { cwd }).status).toBe(0);
  expect(kindPages(join(cwd, "site"))).toEqual(["Gadget.html", "Widget.html"]);
});

test("filters that leave nothing are an error, and nothing is written", () => {
  const cwd = scratch(CRDS);
  const { status, stderr } = crdGen(["docs", "crds", "-o", "site", "--include", "Nothing"], { cwd });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("leave none of the 3 kinds") });
  expect(readTree(cwd)).toEqual(CRDS);
});
