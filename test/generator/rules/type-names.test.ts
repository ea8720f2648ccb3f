import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { globSync } from "tinyglobby";

const DECLARATION = /^(?:export )?(?:abstract )?(?:interface|type|class|enum) ([A-Z]\w*)/gm;

/** The library exports each of these, and generated code has its own. No program sees both under one import. */
const IN_LIBRARY_AND_RUNTIME = ["BuildOptions", "Field", "WriteOptions"];

test("no type name is declared twice", () => {
  const files = new Map<string, string[]>();
  for (const file of globSync("{generator,runtime}/**/*.ts").sort())
    for (const [, name] of readFileSync(file, "utf8").matchAll(DECLARATION))
      files.set(name, [...(files.get(name) ?? []), file]);

  const repeated = Object.fromEntries([...files].filter(([, declaring]) => declaring.length > 1));
  const oneInEachHalf = [expect.stringMatching(/^generator\//), expect.stringMatching(/^runtime\//)];
  expect(repeated).toEqual(Object.fromEntries(IN_LIBRARY_AND_RUNTIME.map((name) => [name, oneInEachHalf])));
});
