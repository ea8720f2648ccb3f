// Holds generated validators to Ajv on real documents, and what `parse` returns to `is` and to the compiler.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { Ajv2020 } from "ajv/dist/2020.js";
import { load as readYaml } from "js-yaml";
import { globSync } from "tinyglobby";
import { generate, load, write } from "../../generator/index.js";
import { Random } from "../../scripts/record/random.js";
import { corpusSet } from "../support/corpus.js";
import { runProgram, typeErrors } from "../support/program.js";
import { scratch, writeFiles } from "../support/project.js";
import { valueMaker } from "../support/schema-values.js";

const SEED = Number(process.env.CRD_GEN_SEED ?? 1);
const SCHEMAS = Number(process.env.CRD_GEN_RUNS ?? 60);
const VALUES = 12;

const DOCUMENTS = {
  box: "box/openapi.json",
  compose: "compose/schema/compose-spec.json",
  digitalocean: "digitalocean/specification/DigitalOcean-public.v2.yaml",
  openai: "openai/openapi.yaml",
};

/** Rewrites every mapping but those whose keys are names. */
function rewritten(value, rewrite, holdsNames = false) {
  if (Array.isArray(value)) return value.map((item) => rewritten(item, rewrite));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, child]) => [
    key,
    rewritten(child, rewrite, !holdsNames && key === "properties"),
  ]);
  return holdsNames ? Object.fromEntries(entries) : rewrite(Object.fromEntries(entries));
}

/** Neither side gets the keywords that Ajv does not judge by. */
function withoutAdvice(schema) {
  for (const key of ["format", "discriminator", "readOnly", "writeOnly"]) {
    if (typeof schema[key] !== "object" || schema[key]?.propertyName) delete schema[key];
  }
  // These are checked by the JSON Schema Test Suite. Ajv takes them for faults outside a schema with an `$id`.
  if (schema.$recursiveRef) return {};
  for (const key of ["$recursiveAnchor", "$schema", "$id"]) delete schema[key];
  return schema;
}

/** Says in JSON Schema what docs/reference/openapi.md says that OpenAPI's own spellings mean. */
const inJsonSchema = (hasRefSiblings) => (schema) => {
  if (typeof schema.$ref === "string" && !hasRefSiblings) return { $ref: schema.$ref };
  const { nullable, ...rest } = schema;
  if (typeof rest.id === "string") delete rest.id;
  for (const side of ["Minimum", "Maximum"]) {
    if (rest[`exclusive${side}`] === true) rest[`exclusive${side}`] = rest[side.toLowerCase()];
    if (rest[`exclusive${side}`] === false) delete rest[`exclusive${side}`];
  }
  const isMarker = (member) => member.if?.const === null && !member.else.type;
  const hasNullMember = rest.oneOf?.some?.(({ type }) => type === "null") && !rest.type;
  const takesNull = nullable ?? (rest.allOf?.some?.(isMarker) || hasNullMember);
  return takesNull === true ? { if: { const: null }, else: rest } : rest;
};

test.each(Object.entries(DOCUMENTS))("%s", async (name, main) => {
  const set = corpusSet("openapi");
  const paths = globSync(`${dirname(main)}/**/*.{json,yml,yaml}`, { cwd: set });
  const files = new Map(
    paths.map((path) => [
      path,
      rewritten(readYaml(readFileSync(join(set, path), "utf8"), { json: true }), withoutAdvice),
    ]),
  );
  const cwd = scratch({ "package.json": '{ "type": "module" }' });
  writeFiles(cwd, Object.fromEntries([...files].map(([path, value]) => [path, JSON.stringify(value)])));
  const model = await load([main], { cwd, offline: true });

  const ajv = new Ajv2020({
    strict: false,
    validateSchema: false,
    unicodeRegExp: false,
    inlineRefs: false,
    code: { optimize: false },
  });
  const hasRefSiblings = !files.get(main).openapi?.startsWith("3.0");
  for (const [path, value] of files) ajv.addSchema(rewritten(value, inJsonSchema(hasRefSiblings)), `file:///${path}`);
  const follow = (reference, base) => {
    const { pathname, hash, href } = new URL(reference, base);
    const steps = decodeURIComponent(hash).split("/").slice(1);
    return [steps.reduce((parent, step) => parent?.[step], files.get(pathname.slice(1))), href];
  };
  const addressOf = (id) => {
    const home = files.get(main).openapi ? "components/schemas" : "$defs" in files.get(main) ? "$defs" : "definitions";
    return new URL(id.includes("#") ? id : `#/${home}/${id}`, `file:///${main}`).href.replace(/#$/, "");
  };

  const random = new Random(SEED);
  const make = valueMaker(random, follow);
  const subjects = [...model.definitions[0].named]
    .filter(([id, { definedBy }]) => definedBy && !id.includes(" "))
    .map(([id, { definedBy }]) => ({ kind: definedBy, address: addressOf(id), order: random.next() }))
    .sort((a, b) => a.order - b.order)
    .slice(0, SCHEMAS);
  const cases = subjects.flatMap(({ kind, address }) =>
    Array.from({ length: VALUES }, (_, index) => {
      const value = make(...follow(address, address), index % 2 ? 0.08 : 0);
      return { kind, value, valid: ajv.getSchema(address)(value) };
    }),
  );

  await write(generate(model, { emit: ["types", "validators"] }), join(cwd, "generated"));
  const { group, version } = model.definitions[0];
  const imports = subjects.map(
    ({ kind }) => `import { ${kind} as $${kind} } from "./${join("generated", group, version, kind)}.js";\n`,
  );
  writeFiles(cwd, {
    "cases.json": JSON.stringify(cases),
    "main.ts": `${imports.join("")}import cases from "./cases.json";
      const schemas = { ${subjects.map(({ kind }) => `${kind}: $${kind}`)} };
      console.log(JSON.stringify(cases.map(({ kind, value }) => {
        const { valid, issues } = schemas[kind].validate(value);
        const { value: parsed, issues: untyped } = schemas[kind]["~standard"].validate(value);
        if (untyped) return { valid, issues };
        const hasUnknown = schemas[kind].validate(parsed).warnings.some(({ reason }) => reason === "UnknownField");
        return { valid, parsed, is: schemas[kind].is(parsed), hasUnknown };
      })));`,
  });
  const results = JSON.parse(runProgram(cwd)).map((ours, index) => ({ ...cases[index], ours }));
  expect(results.filter(({ valid, ours }) => valid !== ours.valid || ours.is === false).slice(0, 3)).toEqual([]);

  // Types are closed, so a literal with an undeclared field does not compile.
  const literals = results.filter(({ ours }) => ours.is && !ours.hasUnknown);
  const lines = literals.map(
    ({ kind, ours }, index) =>
      `export const v${index}: ReturnType<typeof $${kind}.parse> = ${JSON.stringify(ours.parsed)};\n`,
  );
  writeFiles(cwd, { "literals.ts": [...imports, ...lines].join("") });
  const options = { noUnusedLocals: false, verbatimModuleSyntax: false };
  expect(typeErrors(cwd, { include: ["literals.ts"], options })).toBe("");
  const invalid = results.filter(({ valid }) => !valid).length;
  if (process.env.CRD_GEN_RUNS) console.log(name, { values: results.length, invalid, compiled: literals.length });
  expect(Math.min(invalid * 20, literals.length * 3)).toBeGreaterThan(results.length);
});
