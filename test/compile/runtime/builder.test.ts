import { beforeAll, expect, test } from "@jest/globals";
import { compileAndRun, generatedProject } from "../../support/program.js";
import { integer, list, map, object, string, widgetCrd } from "../../support/schemas.js";

const spec = object({
  size: { ...integer, maximum: 9 },
  tier: { ...string, default: "basic" },
  tags: list(string),
  labels: map(string),
  rules: list(object({ port: integer, hosts: list(string) })),
  pools: map(object({ size: integer })),
  grid: list(list(object({ x: integer }))),
  source: object({ url: string, path: string }, { oneOf: [{ required: ["url"] }, { required: ["path"] }] }),
  free: { "x-kubernetes-preserve-unknown-fields": true },
  note: { ...string, nullable: true },
  maxAge: integer,
  "max-age": string,
  "log.sink": object({ path: string }),
  tagsMixin: string,
  build: object({ id: string }),
});

let folder;
beforeAll(() => {
  const root = { properties: { spec, apply: object({ force: string }) } };
  folder = generatedProject(["crd.json"], { "crd.json": widgetCrd(spec, { root }) });
});

test.each(
  Object.entries({
    "sets, transforms and removes": `
      same(b.spec.withSize(1).spec.withSize((old = 0) => old + 1).build().spec, { size: 2 });
      same(b.spec.withSize(1).spec.withSize(undefined).build().spec, {});
      same(b.spec.withSize(undefined).build(), { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" } });
      same(b.spec.withNote(null).spec.withFree((old) => [old ?? 1]).build().spec, { note: null, free: [1] });`,
    "appends and merges": `
      same(b.spec.withLabels({ a: "1", b: "1" }).spec.withLabelsMixin({ b: "2" }).build().spec, { labels: { a: "1", b: "2" } });
      same(b.spec.withRulesMixin([{ port: 1 }]).spec.withRulesMixin([{ port: 2 }]).build().spec, { rules: [{ port: 1 }, { port: 2 }] });
      same(b.metadata.withFinalizersMixin(["a.io/b"]).metadata.withLabelsMixin({ a: "b" }).build().metadata, { name: "a", finalizers: ["a.io/b"], labels: { a: "b" } });`,
    "enters lists and maps": `
      const two = b.spec.rules.at(0).withPort(1).spec.rules.at(1).withPort(2).spec.rules.at(0).withHostsMixin(["h"]);
      same(two.build().spec, { rules: [{ port: 1, hosts: ["h"] }, { port: 2 }] });
      same(messageOf(() => two.spec.rules.at(3)), "spec.rules has 2 items, so at() takes 0 to 2, not 3");
      same(messageOf(() => two.spec.rules.at(-1)).endsWith("not -1"), true);
      same(b.spec.pools.at("0").withSize(1).spec.grid.at(0).at(0).withX(2).build().spec, { pools: { 0: { size: 1 } }, grid: [[{ x: 2 }]] });`,
    "never shares what it is given or gives": `
      const hosts = ["a"];
      const base = b.spec.withRules([{ hosts }]);
      hosts.push("b");
      base.spec.withRules((old = []) => (old.push({}), old));
      base.build().spec?.rules?.pop();
      same(base.build().spec, { rules: [{ hosts: ["a"] }] });
      const start = base.build();
      same([Widget.builder(start).spec.withRules(undefined).build().spec, start.spec], [{}, { rules: [{ hosts: ["a"] }] }]);`,
    "validates on build, and only the root has apply and build": `
      same(messageOf(() => b.spec.withSize(10).build()).includes("spec.size"), true);
      same(messageOf(() => b.spec.source.withUrl("u").spec.source.withPath("p").build()).includes("spec.source"), true);
      same(b.apply((each) => each.spec.build.withId("x")).withApply({ force: "y" }).build().apply, { force: "y" });
      // @ts-expect-error
      same(b.spec.apply, undefined);
      // @ts-expect-error
      b.spec.withSize("1");`,
    "reaches keys that share a method name": `
      const built = b.spec.withMaxAge(1).spec.with("max-age", "1s").spec["log.sink"].withPath("p").spec.withTagsMixin("t").build();
      same(built.spec, { maxAge: 1, "max-age": "1s", "log.sink": { path: "p" }, tagsMixin: "t" });
      // @ts-expect-error
      b.spec.with("max-age", 1);`,
  }),
)("a builder %s", (_name, steps) => {
  const program = `
    import * as assert from "./assert.js";
    import { Widget } from "./generated/example.com/v1/Widget.js";
    export const { same, messageOf } = assert;
    const b = Widget.builder("a");
    ${steps}`;
  expect(compileAndRun(folder, program)).toBe("");
});
