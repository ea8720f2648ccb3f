import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";
import { layerZones } from "./scripts/layers.js";

const SOURCE = ["generator/**/*.ts", "runtime/**/*.ts"];

const WRITING = ["appendFile", "copyFile", "cp", "mkdir", "rename", "rm", "symlink", "writeFile"];
const writingMessage = "Only generator/output writes what users keep.";
/** These write only to the cache or to a temporary folder. */
const SCRATCH_WRITERS = ["generator/sources/**", "generator/pipeline/{cache,spool}.ts"];

const WORDING = "/^(message|safeMessage|problem|advice|consequence)$/";
const isWording = (node) => `:matches([${node}.name=${WORDING}], [${node}.property.name=${WORDING}])`;
const READING_A_MESSAGE = [
  `MemberExpression${isWording("object")}[property.name=/^(includes|startsWith|endsWith|match|matchAll|search|indexOf|split|slice|replace|replaceAll)$/]`,
  `CallExpression[callee.property.name=/^(test|exec)$/]${isWording("arguments.0")}`,
  `BinaryExpression[operator=/^[!=]==$/][right.value=/./]${isWording("left")}`,
  `SwitchStatement${isWording("discriminant")}`,
].map((selector) => ({
  selector,
  message: "No code decides by our own wording. Give the finding or error a member for the fact.",
}));
/** Each is the one module that reads the messages of a library, or of a schema's author. */
const OUTSIDE_TEXT_READERS = [
  "generator/commands/render/load.ts",
  "generator/dialects/crossplane/index.ts",
  "generator/output/prettier.ts",
  "generator/sources/{download,tar}.ts",
  "generator/tables/pattern.ts",
];

export default defineConfig(
  { ignores: ["dist/", "examples/*/generated/", "generated/*", "!generated/samples/", "**/node_modules/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["bin/**"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["templates/site/**", "test/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: SOURCE,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/resolver-next": [createNodeResolver({ extensionAlias: { ".js": [".ts", ".js"] } })],
    },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "import-x/no-restricted-paths": ["error", { basePath: import.meta.dirname, zones: layerZones() }],
    },
  },
  {
    files: ["generator/**/*.ts"],
    ignores: ["generator/output/**", ...SCRATCH_WRITERS],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "node:fs",
          importNames: [...WRITING.map((name) => `${name}Sync`), "createWriteStream"],
          message: writingMessage,
        },
        { name: "node:fs/promises", importNames: WRITING, message: writingMessage },
      ],
    },
  },
  {
    files: ["generator/**/*.ts"],
    ignores: OUTSIDE_TEXT_READERS,
    rules: { "no-restricted-syntax": ["error", ...READING_A_MESSAGE] },
  },
  // The runtime is copied into users' projects, where their own linter sees it.
  { files: ["runtime/**/*.ts"], extends: [tseslint.configs.strictTypeChecked] },
  {
    files: ["runtime/**/*.ts"],
    ignores: ["runtime/yaml/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            { regex: "^[^.]|/yaml/", message: "Generated code imports nothing third-party, its YAML entry aside." },
          ],
        },
      ],
    },
  },
);
