import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { generate, load, write } from "../../../../generator/index.js";
import { compileAndRun } from "../../../support/program.js";
import { crdGen, FIXTURES, scratch } from "../../../support/project.js";

const filesOf = async (input) =>
  Object.fromEntries(generate(await load([input])).map(({ path, content }) => [path, content]));

test("every schema case compiles and validates as expected.json says", async () => {
  const folder = scratch({ "package.json": '{ "type": "module" }' });
  const cases = Object.entries(JSON.parse(readFileSync(join(FIXTURES, "schemas/expected.json"), "utf8")));
  const lines = ['import { same } from "./assert.js";'];
  for (const [index, [file, { good, wrongType, invalid }]] of cases.entries()) {
    await write(generate(await load([join(FIXTURES, "schemas", file)])), join(folder, file));
    const kind = `Widget${index}`;
    const verdict = (value, valid) => `same(["${file}", ${kind}.validate(${value}).valid], ["${file}", ${valid}]);`;
    const created = (init) => `${kind}.create(${JSON.stringify(init)})`;
    lines.push(
      `import { Widget as ${kind} } from "./${file}/example.com/v1/Widget.js";`,
      ...good.map((init) => verdict(created(init), true)),
      ...wrongType.map((init) => `// @ts-expect-error\n${verdict(created(init), false)}`),
      ...invalid.map((init) =>
        verdict(JSON.stringify({ apiVersion: "example.com/v1", kind: "Widget", ...init }), false),
      ),
    );
  }
  expect(cases).toHaveLength(22);
  expect(compileAndRun(folder, lines.join("\n"))).toBe("");
});

describe("a CRD as people save it", () => {
  const ordinary = join(FIXTURES, "ordinary");

  test.each(readdirSync(ordinary).filter((name) => name !== "v1beta1.yaml"))(
    "%s gives the same output",
    async (name) => {
      expect(await filesOf(join(ordinary, name))).toEqual(await filesOf(join(ordinary, "clean.yaml")));
    },
  );

  test("v1beta1 differs only in keeping unknown fields", async () => {
    const path = "example.com/v1/Widget.ts";
    const legacy = (await filesOf(join(ordinary, "v1beta1.yaml")))[path];
    const clean = (await filesOf(join(ordinary, "clean.yaml")))[path];
    expect(legacy).toContain("keepsUnknownFields");
    expect(legacy.replace("    keepsUnknownFields: true,\n", "")).toBe(clean);
  });
});

describe("refused input", () => {
  const causes = {
    "billion-aliases.yaml": /alias/,
    "cut-in-quoted-string.yaml": /:2[56]\b.*(quot|cut)/s,
    "dangling-ref.json": /:\d+.*WidgetSpec does not exist/,
    "empty.yaml": /no document/,
    "git-lfs-pointer.yaml": /LFS/,
    "group-outside.yaml": /:6:.*spec\.group.*not a valid name/,
    "helm-templated.yaml": /helm template/,
    "html-error-page.yaml": /HTML/,
    "kind-with-quote.yaml": /:8:.*spec\.names\.kind.*not a valid name/,
    "merge-conflict.yaml": /:28\b.*conflict/,
    "misspelt-type.yaml": /:26:.*label\.type.*Did you mean "string"/s,
    "missing-names-kind.yaml": /spec\.names\.kind: is missing/,
    "nesting-2000.yaml": /nest/,
    "only-deployment.yaml": /only a Deployment/,
    "two-definitions.yaml": /Widget is defined twice/,
  };

  test.each(readdirSync(join(FIXTURES, "refused")))("%s exits 2 with its cause, and writes nothing", (name) => {
    const out = join(scratch(), "out");
    const { status, stdout, stderr } = crdGen([join(FIXTURES, "refused", name), "-o", out]);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toContain(name);
    expect(stderr).toMatch(causes[name]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(out)).toBe(false);
  });
});
