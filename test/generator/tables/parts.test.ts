import { expect, test } from "@jest/globals";
import { partsOf, SCALE_PART } from "../../../generator/tables/parts.js";
import { compilePattern } from "../../../generator/tables/pattern.js";
import { ALL_PARTS } from "../../../runtime/all-parts.js";
import { CEL_PARTS } from "../../../runtime/cel/all.js";
import { PlainJudge } from "../../../runtime/validate/plain/judge.js";
import { Compiler } from "../../../runtime/validate/reader.js";

const FORMATS = ALL_PARTS.flatMap((part) => Object.keys(part.formats ?? {}));

const NODES = [
  ...["minLength", "maxLength", "minimum", "maximum", "multipleOf"].map((keyword) => ({ [keyword]: 0 })),
  ...["minItems", "maxItems", "minProperties", "maxProperties"].map((keyword) => ({ [keyword]: 0 })),
  ...["allOf", "anyOf", "oneOf"].map((keyword) => ({ [keyword]: [{}] })),
  ...["unchecked", "deprecated", "immutable"].map((keyword) => ({ [keyword]: ["a"] })),
  ...[...FORMATS, "date-time", "int32", "float", "k8s-short-name"].map((format) => ({ format })),
  { not: {} },
  { oneOf: ["string"], union: true },
  { pattern: compilePattern("a") },
  { uniqueItems: true },
  { enum: ["a"] },
  { listType: "set" },
  { embeddedResource: true },
  { type: "quantity" },
  { expects: "cidr" },
  { listed: ["a"] },
  { needs: [{ at: [], anyOf: ["a"] }] },
  { described: [{ field: "a", table: () => ({ schema: "string" }) }] },
  { conditions: { not: {} } },
  { regExp: { source: "a", flags: "" } },
];

/** These need a second part: that of the format, and that of conditions. */
const PAIRED = [{ advisedFormat: "ipv4" }, { conditions: { unevaluatedItems: {} } }];

function load(references) {
  return Promise.all(references.map(async ({ module, name }) => (await import(`../../../runtime/${module}.js`))[name]));
}

/** How much of a node an engine with these parts acts on. */
function reach(node, parts) {
  const compiler = new Compiler("custom", parts, "pruned");
  return [
    compiler.checksOf(node).length,
    compiler.formatOf(node),
    parts.some((part) => part.read?.(node, compiler)),
    parts.filter((part) => part.judge?.(node, new PlainJudge(parts))).length,
  ];
}

test.each(NODES)("the one part named for %j does all that the whole engine would", async (node) => {
  const parts = await load(partsOf(node));
  expect(parts).toHaveLength(1);
  expect(reach(node, parts)).toEqual(reach(node, ALL_PARTS));
});

test.each(PAIRED)("the parts named for %j do all that the whole engine would", async (node) => {
  expect(reach(node, await load(partsOf(node)))).toEqual(reach(node, ALL_PARTS));
});

test("every part is named for some node", async () => {
  expect(new Set([...(await load([...NODES, ...PAIRED].flatMap(partsOf).concat(SCALE_PART))), ...CEL_PARTS])).toEqual(
    new Set(ALL_PARTS),
  );
});

test("a node with only the common keywords needs none", () => {
  expect(partsOf({ type: "string", required: ["a"], format: "unheard-of" })).toEqual([]);
});
