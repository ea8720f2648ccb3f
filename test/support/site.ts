import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { runInNewContext } from "node:vm";
import { readTemplate } from "../../generator/base/installation.js";
import { fieldTree } from "../../generator/emitters/site/field-tree.js";
import { marksOf } from "../../generator/emitters/site/marks.js";
import { searchIndex } from "../../generator/emitters/site/search-index.js";
import { siteOf } from "../../generator/emitters/site/site.js";
import { generateDocs } from "../../generator/pipeline/docs.js";
import { fromYaml } from "../../runtime/yaml/index.js";
import { generatedProject, runProgram, typeErrors } from "./program.js";
import { ROOT } from "./project.js";
import { crdOf, definitionsIn } from "./tables.js";

/** A CRD of example.com/v1 whose `spec` has the given schema. */
export function crdWith(spec, { kind = "Widget", root = {}, versions = [{ name: "v1" }] } = {}) {
  const crd = crdOf({ required: ["spec"], properties: { spec: { type: "object", ...spec } }, ...root }, { kind });
  const [first] = crd.spec.versions;
  crd.spec.versions = versions.map((version, at) => ({ ...first, storage: at === 0, ...version }));
  return crd;
}

export function openApiWith(schemas) {
  return { openapi: "3.0.3", info: { title: "Pets", version: "1" }, paths: {}, components: { schemas } };
}

export function modelOf(document) {
  return { definitions: definitionsIn(document) };
}

/** A model's reference, by path. */
export function docsOf(model, options) {
  return Object.fromEntries(Array.from(generateDocs(model, options), ({ path, content }) => [path, content]));
}

/** Runs the site's own search scripts over a model's index. Results read `<Kind>#<anchor>`, or with `by`, `<Kind>#<field>`. */
export function searcherOf(model, by = "anchor") {
  const site = { searchIndex: searchIndex(siteOf(model)) };
  const scripts = readdirSync(join(ROOT, "templates/site/assets")).filter((name) => /^(ranking|find-)/.test(name));
  for (const name of scripts) runInNewContext(readTemplate(`site/assets/${name}`), site);
  return (query, page) =>
    Array.from(site.ranking.rank(site.searchIndex, query, page), (result) =>
      result[by] ? `${result.kind.kind}#${result[by]}` : result.kind.kind,
    );
}

const trees = new WeakMap();

/** Each field that an object has or could have beside those, with its marks on the kind's page. Status is left out. */
export function* markedFields(definition, object) {
  if (!trees.has(definition))
    trees.set(
      definition,
      fieldTree(definition, () => undefined),
    );
  function* within(node, value, path) {
    if (Array.isArray(value)) for (const [at, item] of value.entries()) yield* within(node, item, [...path, at]);
    else if (value && typeof value === "object" && !node.layers.some(({ type }) => type === "map")) {
      for (const child of (node.sameAs ?? node).children) {
        const { name } = child.field;
        if (name === "status" || (name === "metadata" && path.length === 0)) continue;
        yield {
          path: [...path, name],
          value: value[name],
          marks: marksOf(child),
          isEnforced: child.enforced?.required === true,
        };
        yield* within(child, value[name], [...path, name]);
      }
    }
  }
  yield* within(trees.get(definition), object, []);
}

/** Each relative link of HTML files that leads to no file or anchor, and each anchor that a page has twice. */
export function linkFaults(files) {
  const anchors = new Map();
  const links = new Map();
  const faults = [];
  for (const { path, content } of files) {
    const [ids, urls] = [new Set(), new Set()];
    anchors.set(path, ids);
    links.set(path, urls);
    // Quotes in text are escaped, so these are all attributes.
    for (const attribute of (!path.startsWith("assets/") && content.match(/ (?:id|href|src)="[^"]*/g)) || []) {
      const value = attribute.slice(attribute.indexOf('"') + 1);
      if (!attribute.startsWith(" id=")) urls.add(value);
      else if (ids.has(value)) faults.push(`${path} has #${value} twice`);
      else ids.add(value);
    }
  }
  for (const [path, urls] of links) {
    for (const url of urls) {
      if (/^https?:\/\//i.test(url)) continue;
      const [file, anchor] = url.split("#");
      const target = anchors.get(file ? posix.join(path, "..", file) : path);
      if (!target || file.startsWith("/") || (anchor !== undefined && !target.has(anchor))) {
        faults.push(`${path} links to ${url}`);
      }
    }
  }
  return faults;
}

/**
 * Compiles and runs every TypeScript example of Markdown pages against the code that `args` generate. Returns the
 * compiler's complaints, and for each example its value beside that of its page's YAML or JSON.
 */
export function runExamples(pages, args) {
  const programs = Object.entries(pages).flatMap(([path, text]) => {
    const blocks = Array.from(text.matchAll(/^```(\w+)\n(.*?)^```$/gms), ([, language, code]) => ({ language, code }));
    const [data] = blocks;
    return blocks
      .filter(({ language }) => language === "ts")
      .map(({ code }) => ({
        path,
        code,
        data: data.language === "json" ? JSON.parse(data.code) : fromYaml(data.code)[0],
      }));
  });
  const imports = programs.map((_, at) => `import { example as example${at} } from "./example-${at}.js";`);
  const folder = generatedProject(args, {
    ...Object.fromEntries(programs.map(({ code }, at) => [`example-${at}.ts`, code])),
    "main.ts": `${imports.join("\n")}\nconsole.log(JSON.stringify([${programs.map((_, at) => `example${at}`)}]));`,
  });
  const values = JSON.parse(runProgram(folder));
  return {
    errors: typeErrors(folder, { include: ["example-*.ts"] }),
    actual: programs.map(({ path }, at) => ({ path, value: values[at] })),
    expected: programs.map(({ path, data }) => ({ path, value: data })),
  };
}
