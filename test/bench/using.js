import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { lastRelease } from "./floor.js";
import { generated, joined, outputOf, validExamples } from "./inputs.js";
import { fastest, measure, printTable, ROOT, times, WORK } from "./measure.js";

const POOL = { name: "One CRD", folder: "compute.cnrm.cloud.google.com/v1beta1", kind: "ComputeTargetPool" };
const ROUTE = { name: "HTTPRoute", folder: "gateway.networking.k8s.io/v1", kind: "HTTPRoute" };

/** How each tool's output validates `object`. Both throw when it is not valid. */
const VALIDATION = {
  "crd-gen": (kind, object) => `${kind}.parse(${object})`,
  "crd-generate": (kind, object) => `new ${kind}(${object}).validate()`,
};
const TOOLS = Object.keys(VALIDATION);

/** Writes an app that imports one kind and validates with it. */
function appFor(tool, { name, folder, kind }, generator = tool) {
  const file = join(WORK, `${outputOf(generator, kind)}-app.ts`);
  const module = `./${generated(generator, name)}/${folder}/${kind}`;
  const check = VALIDATION[tool](kind, "JSON.parse(text)");
  writeFileSync(file, `import { ${kind} } from "${module}";\nexport const check = (text: string) => ${check};\n`);
  return file;
}

function bundledSize(entry) {
  const settings = { bundle: true, minify: true, format: "esm", write: false, logLevel: "error" };
  return buildSync({ ...settings, ...entry }).outputFiles[0].contents.length;
}

export function bundle() {
  const rows = [POOL, ROUTE].map((target) => {
    const size = (tool) => bundledSize({ entryPoints: [appFor(tool, target)] });
    const [ours, theirs] = TOOLS.map(size);
    return [target.kind, `${(ours / 1000).toFixed(1)} kB`, `${(theirs / 1000).toFixed(1)} kB`, times(theirs, ours)];
  });
  printTable("Minified browser bundle", ["Kind", ...TOOLS, "Ratio"], rows);

  const contents = `import { createClient } from "./${generated("crd-gen", POOL.name)}/client";
    export const { get, list } = createClient({ baseUrl: "/api", fetch });`;
  const client = bundledSize({ stdin: { contents, resolveDir: WORK } });
  printTable(
    "The client's bundle",
    ["An app that uses", "Minified"],
    [["get and list", `${(client / 1000).toFixed(1)} kB`]],
  );
}

export function tsc() {
  const compile = (file) => {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: "es2022",
      module: "preserve",
      types: [],
    };
    writeFileSync(join(WORK, "tsconfig.json"), JSON.stringify({ compilerOptions, files: [file] }));
    return measure([join(ROOT, "node_modules/typescript/bin/tsc")]);
  };
  writeFileSync(join(WORK, "empty.ts"), "export {};");
  const apps = {
    "Deployment, HTTPRoute and the client": clientApp(ROOT, "now"),
    "The same from the last release": clientApp(lastRelease(), "released"),
    [`${POOL.kind}, loose`]: appFor("crd-gen", POOL),
    [`${POOL.kind}, from a package`]: appFor("crd-gen", POOL, "crd-gen --package"),
    [`${POOL.kind}, from crd-generate`]: appFor("crd-generate", POOL),
  };
  const [empty, ...results] = fastest(...["empty.ts", ...Object.values(apps)].map((file) => () => compile(file)));
  const rows = Object.keys(apps).map((source, index) => {
    const { seconds } = results[index];
    return [source, `${seconds.toFixed(2)} s`, times(seconds, empty.seconds)];
  });
  printTable("tsc on an app", ["It imports", "Time", "Over an empty app"], rows);
}

/** Generates with the crd-gen at `root`, and writes an app that builds, validates and sends both kinds. */
function clientApp(root, out) {
  const kinds = ["--include", "Deployment", "--include", "HTTPRoute"];
  measure([join(root, "bin/crd-gen.js"), "kubernetes:", joined(ROUTE.name), ...kinds, "-o", out, "--no-prettier"]);
  const app = `import { Deployment } from "./${out}/apps/v1/Deployment";
    import { createClient } from "./${out}/client";
    import { HTTPRoute } from "./${out}/${ROUTE.folder}/HTTPRoute";

    const client = createClient({ baseUrl: "/api", fetch });
    const labels = { app: "web" };
    const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } };
    const web = Deployment.create({ metadata: { name: "web" }, spec: { selector: { matchLabels: labels }, template } });
    const route = HTTPRoute.builder("web").spec.withHostnames(["example.com"]).build();
    await client.apply(Deployment, web, { fieldManager: "app" });
    await client.create(HTTPRoute.parse(route));
    export const { status } = await client.get(Deployment, { name: "web", namespace: "shop" });`;
  writeFileSync(join(WORK, `app-${out}.ts`), app);
  return `app-${out}.ts`;
}

export async function validate() {
  const objects = validExamples();
  const checks = await Promise.all(TOOLS.map((tool) => checksFor(tool, objects)));
  const accepted = (check, object) => {
    try {
      check(object);
      return true;
    } catch {
      return false;
    }
  };
  const cases = [...objects.keys()].filter((index) => checks.every((each) => accepted(each[index], objects[index])));
  const passes = (each) => () => {
    const start = performance.now();
    for (let pass = 0; pass < 100; pass++) for (const index of cases) each[index](objects[index]);
    return { seconds: (performance.now() - start) / 1000 };
  };
  // Warms both up.
  fastest(...checks.map(passes));
  const [ours, theirs] = fastest(...checks.map(passes)).map(({ seconds }) => (100 * cases.length) / seconds);
  const perSecond = (rate) => `${(Math.round(rate / 1000) * 1000).toLocaleString("en")} a second`;
  const row = [`${cases.length} of Config Connector's`, perSecond(ours), perSecond(theirs), times(ours, theirs)];
  printTable("Validating", ["Valid examples", ...TOOLS, "Ratio"], [row]);
}

/** A function for each object that validates it with its kind. */
async function checksFor(tool, objects) {
  const out = generated(tool, "Config Connector");
  const ids = [...new Set(objects.map(({ apiVersion, kind }) => `${apiVersion}/${kind}`))];
  const contents = ids.map((id, index) => {
    const check = VALIDATION[tool](`Kind${index}`, "object");
    return `import { ${id.split("/").at(-1)} as Kind${index} } from "./${out}/${id}";\nexport const check${index} = (object) => ${check};`;
  });
  const outfile = join(WORK, `checks-${tool}.mjs`);
  buildSync({
    stdin: { contents: contents.join("\n"), resolveDir: WORK },
    bundle: true,
    format: "esm",
    outfile,
    logLevel: "error",
  });
  const module = await import(pathToFileURL(outfile));
  return objects.map(({ apiVersion, kind }) => module[`check${ids.indexOf(`${apiVersion}/${kind}`)}`]);
}
