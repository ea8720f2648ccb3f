import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { transformSync } from "esbuild";
import { check } from "prettier";
import { format } from "../../../../generator/output/prettier.js";
import { readTree, ROOT, scratch } from "../../../support/project.js";

// Every module of the runtime, in each form in which it is copied.
const MODULES = Object.keys(readTree(join(ROOT, "runtime")))
  .filter((path) => path.endsWith(".ts"))
  .map((path) => path.slice(0, -".ts".length));
const FORMS = {
  ts: "runtime/*.ts",
  js: "dist/runtime/*.js",
  cjs: "dist/commonjs/runtime/*.js",
  "d.cts": "dist/runtime/*.d.ts",
};
const CONFIGS = [
  { singleQuote: true, semi: false },
  { useTabs: true, printWidth: 60, endOfLine: "crlf" },
];

const meaning = (code) => transformSync(code, { loader: "ts", minifyWhitespace: true }).code;

test.each(Object.keys(FORMS).flatMap((form) => CONFIGS.map((config) => [form, config])))(
  "the runtime as .%s keeps its meaning under %j, and Prettier would leave it as it is",
  async (form, config) => {
    const folder = scratch({ ".prettierrc": JSON.stringify(config) });
    const filepath = join(folder, `a.${form}`);
    const faults = [];
    for (const module of MODULES) {
      const content = readFileSync(join(ROOT, FORMS[form].replace("*", module)), "utf8");
      const { text } = await format({ path: "a", content, isVerbatim: true }, filepath);
      if (form !== "d.cts" && meaning(text) !== meaning(content)) faults.push(`${module} is changed`);
      if (!(await check(text, { ...config, filepath }))) faults.push(`${module} is refused`);
    }
    expect(faults).toEqual([]);
  },
);
