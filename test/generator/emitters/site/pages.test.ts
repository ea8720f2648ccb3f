import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { linkified, paragraphs } from "../../../../generator/emitters/site/spans.js";
import { load } from "../../../../generator/pipeline/load.js";
import { fromYaml } from "../../../../runtime/yaml/index.js";
import { FIXTURES, ROOT } from "../../../support/project.js";
import { crdWith, docsOf, linkFaults, modelOf, openApiWith } from "../../../support/site.js";

const markdown = new MarkdownIt({ html: true, linkify: true });
const string = { type: "string" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };

/** What a reader sees of some HTML, on one line. */
function textOf(html) {
  const bare = html.replace(/<\/?(a|code|span|strong|b|i)\b[^>]*>/g, "").replace(/<[^>]*>/g, " ");
  return bare.replace(/&(lt|gt|quot|#39|amp);/g, (entity) => ENTITIES[entity]).replace(/\s+/g, " ");
}

const samples = await load([join(ROOT, "schemas/samples")]);

describe.each(["html", "md"])("as %s", (extension) => {
  /** Every page as HTML, which for Markdown is what a renderer makes of it. */
  function render(model) {
    const files = Object.entries(docsOf(model, { markdown: extension === "md" }));
    const pages = files.map(([path, text]) => ({ path, content: extension === "md" ? markdown.render(text) : text }));
    expect(linkFaults(pages)).toEqual([]);
    return (page) => pages.find(({ path }) => path === `${page}.${extension}`).content;
  }

  test("a kind's page has its identity, field facts, references and annotations", () => {
    const page = render(samples);
    const pool = page("compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool");
    for (const text of ["computetargetpools", "gcpcomputetargetpool,", "Namespaced", "Config Connector", "immutable"]) {
      expect(textOf(pool)).toContain(text);
    }
    expect(textOf(pool)).toMatch(/withInstancesMixin\(\).*Annotations.*cnrm\.cloud\.google\.com\/project-id/);
    expect(pool).toMatch(new RegExp(`Refers to.*\n?.*<a href="ComputeHTTPHealthCheck.${extension}">`));
    expect(page("compute.cnrm.cloud.google.com/v1beta1/ComputeHTTPHealthCheck")).toContain(
      `href="ComputeTargetPool.${extension}#spec.healthChecks.httpHealthCheckRef"`,
    );
    expect(textOf(page("compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate"))).toContain("required by rule");
    expect(textOf(page("eks.aws.crossplane.io/v1alpha1/NodeGroup"))).toContain("deprecated");
  });

  test("a field shows its default, values, bounds and rules, and those of its items", () => {
    const size = { type: "integer", default: 7, minimum: 3, maximum: 99 };
    size["x-kubernetes-validations"] = [{ rule: "self % 2 == 1", message: "must be odd" }];
    const modes = { type: "array", items: { ...string, enum: ["Fast", "Slow"] } };
    const text = textOf(render(modelOf(crdWith({ properties: { size, modes } })))("example.com/v1/Widget"));
    expect(text).toMatch(/Default:? 7 Limits:? .*3.*99.* Rule:? must be odd self % 2 == 1/);
    expect(text).toMatch(/string\[\].*Item values:? "Fast", "Slow"/);
  });

  test("versions link to each other, and the index leads to the best one that is not deprecated", () => {
    const old = { name: "v2", deprecated: true, deprecationWarning: "v2 was a mistake" };
    const page = render(modelOf(crdWith({}, { versions: [{ name: "v1beta1" }, old, { name: "v1" }] })));
    expect(page("index")).toContain(`href="example.com/v1/Widget.${extension}"`);
    expect(page("example.com/v1/Widget")).toContain(`href="../v1beta1/Widget.${extension}"`);
    expect(textOf(page("example.com/v2/Widget"))).toContain("Deprecated. v2 was a mistake");
  });

  test("a kind called Index leaves the indexes alone", () => {
    const page = render(modelOf(crdWith({}, { kind: "Index" })));
    expect(textOf(page("example.com/v1/Index"))).toContain("my-index");
    expect(page("example.com/index")).toContain(`href="v1/Index.${extension}"`);
  });

  test("a group named like the first page is refused", () => {
    const [definition] = modelOf(crdWith({})).definitions;
    expect(() => render({ definitions: [{ ...definition, group: `index.${extension}` }] })).toThrow(/--exclude/);
  });

  test("a page says when it has no example", () => {
    const model = modelOf(crdWith({ "x-kubernetes-validations": [{ rule: "1 > 2", message: "never" }] }));
    expect(textOf(render(model)("example.com/v1/Widget"))).toMatch(/No valid example was found.*never/);
  });

  test("plain schemas link to each other, and spell out unions and recursion", () => {
    const schemas = {
      Cat: { type: "object", properties: { friends: { type: "array", items: ref("Pet") } } },
      Pet: { oneOf: [ref("Cat"), { type: "object", required: ["fins"], properties: { fins: { type: "integer" } } }] },
      Nest: { type: "array", items: ref("Nest") },
    };
    const model = modelOf(openApiWith(schemas));
    const page = render(model);
    expect(page("pets/v1/Cat")).toContain(`<a href="Pet.${extension}">Pet</a>[]`);
    expect(page("pets/v1/Pet")).toContain('id=":2.fins"');
    expect(textOf(page("pets/v1/Nest"))).toContain("Nest[]");

    // With Pet left out, Cat's page has to explain it.
    const alone = render({ definitions: model.definitions.filter(({ kind }) => kind === "Cat") });
    expect(alone("pets/v1/Cat")).toContain('id="friends.:2.fins"');
  });

  test("a large page writes a repeated shape once", () => {
    const wide = (type) => ({
      type: "object",
      properties: Object.fromEntries([..."abcdefgh"].map((key) => [key, type])),
    });
    const page = render(modelOf(crdWith(wide(wide(wide(wide(string)))))))("example.com/v1/Widget");
    expect(page.match(/ id="spec\./g)).toHaveLength(4 * 8);
    expect(page).toContain('id="spec.a.a.a.h"');
    expect(textOf(page)).toMatch(/same (fields )?as spec\.a\.a\.a/);
  });

  test.each([
    "<script>alert(1)</script> <img src=x onerror=alert(1)> </p></li> <!-- &amp; -->",
    "[click](javascript:alert(1)) ![x](y.png) <javascript:alert(1)> [a]: b",
    "ftp://example.com www.example.com mailto:a@example.com a@example.com //example.com",
    "*a* **b** _c_ __d__ ~~e~~ `f` ``` $g$ {{ h }} {% i %} <%= j %> \\ | k | :smile:",
    "# heading\n\n- item\n\n1. first\n\n> quote\n\n    indented\n\n---\n\ntitle\n===\n\n+ plus",
  ])("%j stays text", (text) => {
    const tagsOf = (html) => new Set(html.match(/<[a-z!]\w*|href="(?!#)[^"]*"/g));
    const pageWith = (words) => {
      const rules = { "x-kubernetes-validations": [{ rule: "true", message: words.replaceAll("\n", " ") }] };
      const field = { ...string, description: `${words}\n- end`, enum: [words], ...rules };
      const model = modelOf(
        crdWith({ required: [words], properties: { [words]: field } }, { root: { description: words } }),
      );
      const page = render(model);
      return page("example.com/v1/Widget") + page("example.com/index");
    };
    const page = pageWith(text);
    expect(textOf(page)).toContain(`${text.replace(/\s+/g, " ")} - end`);
    expect(tagsOf(page)).toEqual(tagsOf(pageWith("harmless")));
  });

  test("the awkward schemas give whole sites, the same each time", async () => {
    const inputs = [join(FIXTURES, "edge/probes.yaml"), join(FIXTURES, "schemas/hyphen-and-dot-fields.yaml")];
    const model = await load(inputs);
    render(model);
    const options = { markdown: extension === "md" };
    expect(docsOf(await load(inputs.toReversed()), options)).toEqual(docsOf(model, options));
  });
});

test("the outline is YAML with types for values", () => {
  const ports = {
    type: "array",
    items: { type: "object", required: ["port"], properties: { port: { type: "integer" } } },
  };
  const tags = { type: "object", additionalProperties: string };
  const page = docsOf(modelOf(crdWith({ properties: { ports, tags, "a: b": string } })), { markdown: true });
  const [, outline] = /## At a glance\n\n```yaml\n(.*?)```/s.exec(page["example.com/v1/Widget.md"]);
  expect(fromYaml(outline)[0].spec).toEqual({
    ports: [{ port: "integer" }],
    tags: { string: "string" },
    "a: b": "string",
  });
  expect(outline).toContain("port: integer # required");
});

test("the link check sees a dead link, a dead anchor and a repeated anchor", () => {
  const content = '<a href="b.html"><a href="#x"><a href="#y"><p id="y"><p id="y">';
  expect(linkFaults([{ path: "a.html", content }])).toHaveLength(3);
});

test.each([
  ["See https://example.com/a.", ["https://example.com/a"]],
  [
    "[RFC](https://example.com/a_(b)), (http://example.com/c?d=1&e)",
    ["https://example.com/a_(b)", "http://example.com/c?d=1&e"],
  ],
  ["'https://example.com/a' \"https://example.com/b\"", ["https://example.com/a", "https://example.com/b"]],
  ["https://example.com/{project}/x, https://[HOST]/x, https:// and javascript:alert(1)", []],
])("links in %j", (text, expected) => {
  const spans = linkified(text);
  expect(spans.flatMap(({ href }) => href ?? [])).toEqual(expected);
  expect(spans.map((span) => span.text).join("")).toBe(text);
});

test("wrapped lines are joined, and lists keep their lines", () => {
  const texts = paragraphs("The mode, which is one\nof these:\n* A\n* B\n\nOptional.").map(([{ text }]) => text);
  expect(texts).toEqual(["The mode, which is one of these:\n* A\n* B", "Optional."]);
});

test("the hanging lines of an item are joined, and an indented example keeps its shape", () => {
  const item = "- Core: the filters that every implementation supports, such as";
  const description = `${item}\n  "Redirect".\n\n    a:\n      b: 1\n    c: 2`;
  expect(paragraphs(description).map(([{ text }]) => text)).toEqual([`${item} "Redirect".`, "a:\n  b: 1\nc: 2"]);
  const pages = docsOf(modelOf(crdWith({ description })), { markdown: true });
  expect(pages["example.com/v1/Widget.md"]).toContain("a:<br>&nbsp;&nbsp;b: 1<br>c: 2");
});
