import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { resolveConfigFile } from "prettier";
import { usesPrettier } from "../../../generator/output/prettier.js";
import { scratch } from "../../support/project.js";

test.each([
  [{}, false],
  [{ "package.json": '{ "name": "a" }' }, false],
  [{ "package.json": '{ "devDependencies": { "prettier": "3" } }' }, false],
  [{ "other/.prettierrc": "{}" }, false],
  [{ "package.json": '{ "prettier": {} }' }, true],
  [{ "package.yaml": "prettier: {}" }, true],
  [{ ".prettierrc": "{}" }, true],
  [{ "src/.prettierrc.toml": "semi = false" }, true],
  [{ "src/out/.prettierrc.json": "{}" }, true],
  [{ "prettier.config.cjs": "module.exports = {};" }, true],
])("with %j we find a config exactly where Prettier does", async (files, hasConfig) => {
  const out = join(scratch(files), "src/out");
  expect(await usesPrettier(out, undefined)).toBe(hasConfig);
  expect((await resolveConfigFile(join(out, "index.ts"))) !== null).toBe(hasConfig);
});
