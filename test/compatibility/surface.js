// What a build of crd-gen offers to programs, as names by subject. A release's are recorded, and later builds keep them.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { ModuleKind, ModuleResolutionKind, Project, ScriptTarget } from "ts-morph";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const COMMANDS = ["generate", "validate", "plan", "diff", "convert", "docs", "init", "update", "render", "cache"];
const INPUTS = [
  here("../../schemas/samples"),
  ...["pets", "builtins"].map((name) => here(`../fixtures/compatibility/${name}.yaml`)),
];
const WIDGET = here("../fixtures/ordinary/clean.yaml");

/** `root` is a built checkout, and `folder` an empty one to work in. */
export function surfaceOf(root, folder) {
  const crdGen = (...args) => {
    const env = { ...process.env, CRD_GEN_CACHE_DIR: join(folder, "cache") };
    return spawnSync(process.execPath, [join(root, "bin/crd-gen.js"), ...args], { cwd: folder, env, encoding: "utf8" })
      .stdout;
  };
  const compilerOptions = {
    module: ModuleKind.ESNext,
    moduleResolution: ModuleResolutionKind.Bundler,
    target: ScriptTarget.ES2022,
    strict: true,
    types: [],
    skipLibCheck: true,
  };
  const project = new Project({ compilerOptions });
  return {
    ...flagsOf(crdGen),
    ...libraryOf(root, project),
    ...generatedBy(crdGen, folder, project),
    ...reportsOf(crdGen, folder),
    "config keys": propertiesIn(JSON.parse(readFileSync(join(root, "schemas/crd-gen.schema.json"), "utf8"))),
  };
}

function flagsOf(crdGen) {
  const listed = crdGen("--help");
  const commands = COMMANDS.filter((name) => listed.includes(`\n  ${name} `));
  const flags = (name) =>
    [...crdGen(name, "--help").matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, ...names]) => names);
  return Object.fromEntries(commands.map((name) => [`flags of ${name}`, flags(name).filter(Boolean)]));
}

function libraryOf(root, project) {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const typesOf = (entry) => entry.default.replace(/\.js$/, ".d.ts");
  return Object.assign(
    {},
    ...[".", "./yaml"].map((name) => exportsOf(`library ${name}`, project, join(root, typesOf(exports[name])))),
  );
}

function generatedBy(crdGen, folder, project) {
  crdGen(...INPUTS, "-o", "loose", "--no-prettier");
  crdGen(...INPUTS, "-o", "package", "--package", "p", "--no-prettier");
  crdGen("docs", ...INPUTS, "-o", "site");
  const pathsIn = (out) =>
    readdirSync(join(folder, out), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(join(folder, out), join(entry.parentPath, entry.name)))
      .filter((path) => !/^_|^assets/.test(path));
  const modules = pathsIn("loose").filter((path) => path.endsWith(".ts"));
  project.addSourceFilesAtPaths(join(folder, "loose/**/*.ts"));
  const { exports } = JSON.parse(readFileSync(join(folder, "package/package.json"), "utf8"));
  return {
    ...Object.fromEntries(["loose", "package", "site"].map((out) => [`paths of ${out}`, pathsIn(out)])),
    // A null entry blocks a path, so no program can depend on it.
    "package exports": Object.keys(exports).filter((path) => exports[path] !== null),
    ...Object.assign(
      {},
      ...modules.map((path) => exportsOf(`generated ${path}`, project, join(folder, "loose", path))),
    ),
  };
}

/** A module's exports, and the members of each that is an object. */
function exportsOf(subject, project, path) {
  const exported = [...project.addSourceFileAtPath(path).getExportedDeclarations()];
  const membersOf = (declaration) => {
    const type = declaration.getType();
    return type.isObject() && !type.isArray() ? type.getProperties().map((member) => member.getName()) : [];
  };
  const members = exported.map(([name, declarations]) => [`${subject} ${name}`, declarations.flatMap(membersOf)]);
  return Object.fromEntries([
    [subject, exported.map(([name]) => name)],
    ...members.filter(([, names]) => names.length > 0),
  ]);
}

function reportsOf(crdGen, folder) {
  const crd = readFileSync(WIDGET, "utf8");
  writeFileSync(join(folder, "new.yaml"), crd.replace("type: string", "type: integer"));
  const [, group] = /group: (\S+)/.exec(crd);
  writeFileSync(
    join(folder, "bad.yaml"),
    `apiVersion: ${group}/v1\nkind: Widget\nmetadata: { name: a }\nspec: { nope: 1 }\n`,
  );
  const validate = (reporter) => crdGen("validate", "bad.yaml", "--schema", WIDGET, "--reporter", reporter);
  return {
    "JSON of validate": keysIn(JSON.parse(validate("json"))),
    "SARIF of validate": keysIn(JSON.parse(validate("sarif"))),
    "JSON of diff": keysIn(JSON.parse(crdGen("diff", WIDGET, "new.yaml", "--reporter", "json"))),
  };
}

/** Each path to a scalar, with the scalar's type. */
function keysIn(value, path = "") {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => keysIn(item, `${path}[]`)))];
  if (typeof value !== "object" || value === null) return [`${path}:${typeof value}`];
  return Object.entries(value).flatMap(([key, child]) => keysIn(child, `${path}.${key}`));
}

function propertiesIn(schema, path = "") {
  const children = Object.entries({ ...schema.properties, ...schema.definitions });
  const own = children.flatMap(([key, child]) => [`${path}.${key}`, ...propertiesIn(child, `${path}.${key}`)]);
  return schema.items ? [...own, ...propertiesIn(schema.items, `${path}[]`)] : own;
}
