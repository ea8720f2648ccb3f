import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { crdGen, FIXTURES, ROOT, run, scratch } from "../../../support/project.js";

// The awkward schemas all define one kind, so each gets a group of its own.
const AWKWARD = readdirSync(join(FIXTURES, "schemas"))
  .filter((name) => /^(comment|enum|fields|hyphen|nullable|one-of|preserve|type-name|cel)/.test(name))
  .map((name, index) => [
    `crds/${name}`,
    readFileSync(join(FIXTURES, "schemas", name), "utf8").replaceAll("example.com", `g${index}.io`),
  ]);
// These take two columns, or none, for each character.
const UNEVEN = ["東", "😀", "e\u0301"].flatMap((character) =>
  Array.from({ length: 20 }, (_, length) => ({ enum: [character.repeat(2 * length + 1), "a"] })),
);
AWKWARD.push(["uneven.schema.json", JSON.stringify({ properties: { ...UNEVEN, ["東".repeat(30)]: UNEVEN[3] } })]);
const INPUTS = [
  "uneven.schema.json",
  "crds",
  join(ROOT, "schemas/samples/config-connector"),
  join(ROOT, "schemas/samples/upbound"),
  join(FIXTURES, "workers.yaml"),
  ...["pets", "builtins"].map((name) => join(FIXTURES, `compatibility/${name}.yaml`)),
];

test.each([
  [{ singleQuote: true, semi: false }, []],
  [
    {
      useTabs: true,
      printWidth: 100,
      trailingComma: "none",
      quoteProps: "consistent",
      bracketSpacing: false,
      endOfLine: "crlf",
    },
    ["--emit", "types,builders"],
  ],
  [{ tabWidth: 4, printWidth: 60 }, ["--emit", "types", "--package", "p"]],
])("under %j both prettier --check and crd-gen --check pass", (config, flags) => {
  const cwd = scratch({ ...Object.fromEntries(AWKWARD), ".prettierrc": JSON.stringify(config) });
  expect(crdGen([...INPUTS, ...flags], { cwd }).status).toBe(0);
  const prettier = join(ROOT, "node_modules/prettier/bin/prettier.cjs");
  expect(run(process.execPath, [prettier, "--list-different", "generated"], { cwd })).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
  expect(crdGen([...INPUTS, ...flags, "--check"], { cwd }).status).toBe(0);
});

test("generated modules pass typescript-eslint's strictest preset", async () => {
  const compilerOptions = {
    strict: true,
    noUncheckedIndexedAccess: true,
    target: "es2022",
    module: "nodenext",
    types: [],
  };
  const cwd = scratch({ ...Object.fromEntries(AWKWARD), "tsconfig.json": JSON.stringify({ compilerOptions }) });
  crdGen(
    [
      ...INPUTS,
      "kubernetes:",
      ...["Job", "Pod", "*.io/*/{Widget,Compute*,Instance*}", "example.com", "pet-shop", "toys"].flatMap((glob) => [
        "--include",
        glob,
      ]),
    ],
    { cwd },
  );
  const languageOptions = { parserOptions: { project: true, tsconfigRootDir: cwd } };
  const overrideConfig = [...tseslint.configs.strictTypeChecked, { languageOptions }];
  const results = await new ESLint({ cwd, overrideConfigFile: true, overrideConfig }).lintFiles("generated");
  expect(results.length).toBeGreaterThan(50);
  expect(
    results.flatMap(({ filePath, messages }) =>
      messages.map(({ line, ruleId }) => `${filePath.slice(cwd.length)}:${line} ${ruleId}`),
    ),
  ).toEqual([]);
});
