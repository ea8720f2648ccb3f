// What the reference site says and finds, held to the validator, to the real server's verdicts and to fixed questions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "@jest/globals";
import { enforcedIn, hasOwnChecks } from "../../generator/emitters/site/enforced.js";
import { findExample } from "../../generator/emitters/site/examples/index.js";
import { probeKind } from "../../generator/emitters/site/probes.js";
import { load, validateObjects } from "../../generator/index.js";
import { apiVersionOf } from "../../generator/model/query.js";
import { fieldName } from "../../runtime/objects.js";
import { changed, examplesOf, judgeOf } from "../support/builtin.js";
import { corpusSet, verdicts } from "../support/corpus.js";
import { FIXTURES } from "../support/project.js";
import { markedFields, searcherOf } from "../support/site.js";

const SWAGGER = join(corpusSet("kubernetes-1.34"), "swagger.json");
const crds = (set) => join(corpusSet(set), "crds");
const builtin = await load([SWAGGER]);
const searchBuiltin = searcherOf(builtin, "field");
const recorded = verdicts("kubernetes-1.34");
const definitionOf = ({ apiVersion, kind }) =>
  builtin.definitions.find((each) => apiVersionOf(each) === apiVersion && each.kind === kind);

test("the recorded marks are what the validator says now, or else `npm run record-marks` is due", async () => {
  const { definitions } = await load(["kubernetes:"]);
  const stale = definitions.filter(
    (each) => hasOwnChecks(each) && !isDeepStrictEqual(enforcedIn(each), probeKind(each, examplesOf("builtin"))),
  );
  expect(stale.map(({ kind }) => kind)).toEqual([]);
});

describe.each(["1.29", "1.36"])("the marks of %s's kinds are the validator's", (release) => {
  const judge = judgeOf({ release });
  /** Every field of every example that the release accepts. */
  const fields = load([`kubernetes:${release}`]).then(({ definitions }) =>
    definitions.flatMap((definition) => {
      const isOwn = ({ apiVersion, kind }) => apiVersion === apiVersionOf(definition) && kind === definition.kind;
      return [findExample(definition).value ?? [], ...examplesOf("builtin").filter(isOwn)]
        .flat()
        .filter((object) => judge(object).issues.length === 0)
        .flatMap((object) => Array.from(markedFields(definition, object), (field) => ({ ...field, object })))
        .filter(({ value }) => value !== undefined);
    }),
  );
  const nameOf = ({ object, path }) => `${object.kind} ${path.join(".")}`;

  test("as to what is required", async () => {
    const wrong = (await fields).filter(({ object, path, marks }) => {
      const { issues, warnings } = judge(changed(object, { [path.join(".")]: undefined }));
      const isMissed = ({ reason, path: at }) => reason === "Required" && `${at}` === `${path}`;
      if (marks.includes("required")) return issues.length === 0 && !warnings.some(isMissed);
      return marks.includes("optional") && issues.some(isMissed);
    });
    expect((await fields).length).toBeGreaterThan(1000);
    expect(wrong.map(nameOf)).toEqual([]);
  });

  test("as to what is immutable", async () => {
    const outcomes = (await fields).flatMap((field) => {
      const { object, path, value, marks } = field;
      if (typeof value === "object") return [];
      const other = { string: `${value}1`, number: value + 1, boolean: !value }[typeof value];
      const edited = changed(object, { [path.join(".")]: other });
      const { issues, warnings } = judge(edited);
      if (issues.length > 0 || warnings.some(({ reason, path }) => reason === "Unchecked" && path.length > 0))
        return [];
      const isRefused = judge(edited, object).issues.length > 0 && judge(object, edited).issues.length > 0;
      return {
        ...field,
        isRefused,
        isWrong: !marks.includes("immutable by rule") && marks.includes("immutable") !== isRefused,
      };
    });
    expect(outcomes.filter(({ isRefused }) => isRefused).length).toBeGreaterThan(50);
    expect(outcomes.filter(({ isWrong }) => isWrong).map(nameOf)).toEqual([]);
  });
});

test("the server accepted no object against a mark that its schema does not state", () => {
  const wrong = new Set();
  const accepted = recorded.filter(({ valid }) => valid);
  for (const { object, old } of accepted) {
    for (const { path, value, marks, isEnforced } of markedFields(definitionOf(object), object)) {
      const before = path.reduce((parent, step) => parent?.[step], old);
      const isChanged = value && before && typeof value !== "object" && `${value}` !== `${before}`;
      const isAgainst =
        value === undefined
          ? isEnforced && !old && marks.includes("required")
          : isChanged && marks.includes("immutable");
      if (isAgainst) wrong.add(`${object.kind} ${path.join(".")} ${value} ${before}`);
    }
  }
  expect(accepted.length).toBeGreaterThan(6000);
  expect([...wrong]).toEqual([]);
});

test("the fields that the server missed are marked as required, but for a few rare cases", () => {
  const missed = new Map();
  for (const { object, errors } of recorded) {
    const wanted = errors.filter(({ reason }) => reason === "FieldValueRequired").map(({ field }) => field);
    for (const { path, value, marks } of wanted.length > 0 ? markedFields(definitionOf(object), object) : []) {
      const name = `${object.kind} ${path.filter((step) => typeof step === "string").join(".")}`;
      if (value === undefined && wanted.includes(fieldName(path))) missed.set(name, marks);
    }
  }
  expect(missed.size).toBeGreaterThan(200);
  expect([...missed].filter(([, marks]) => marks.includes("optional")).map(([name]) => name)).toEqual([
    // With several ports, and with a request for a resource that cannot be overcommitted.
    "Endpoints subsets.ports.name",
    "ReplicationController spec.template.spec.containers.resources.limits",
    // No manifest may have these containers at all.
    "Pod spec.ephemeralContainers.image",
    "DaemonSet spec.template.spec.ephemeralContainers.image",
  ]);
});

test("search leads from the server's errors to the fields that they blame", () => {
  const seen = new Set();
  const missed = [];
  let asked = 0;
  for (const { object, errors } of recorded) {
    const fields = errors.map(({ field }) => field?.replace(/\[[^\]]*\]/g, ""));
    const key = `${object.kind} ${fields}`;
    if (fields.length === 0 || fields.some((field) => !field || field === "<nil>") || seen.has(key)) continue;
    seen.add(key);
    const causes = errors.map(({ field, message }) => `${field}: ${message}`);
    const text = `The ${object.kind} "example" is invalid: ${causes.length > 1 ? `[${causes.join(", ")}]` : causes}`;
    const found = searchBuiltin(text).slice(0, fields.length);
    // The server's own names for some fields, and unknown fields, lead to the nearest.
    const real = Array.from(markedFields(definitionOf(object), object), ({ path }) =>
      fieldName(path).replace(/\[[^\]]*\]/g, ""),
    );
    const blamed = fields.filter((field) => real.includes(field));
    if (blamed.length > 0) asked++;
    if (!blamed.every((field) => found.includes(`${object.kind}#${field}`))) missed.push(key);
  }
  expect(asked).toBeGreaterThan(900);
  expect(missed).toEqual([]);
});

test("search answers the fixed questions", async () => {
  const searchIn = async (input) => searcherOf(await load([input]), "field");
  const searchers = {
    kubernetes: searchBuiltin,
    "crossplane-aws": await searchIn(crds("crossplane-aws")),
    "config-connector": await searchIn(crds("config-connector")),
    box: await searchIn(join(corpusSet("openapi"), "box/openapi.json")),
  };
  const lines = readFileSync(join(FIXTURES, "site-questions.txt"), "utf8").trim().split("\n").slice(1);
  const ranks = lines.map((line) => {
    const [site, query, answer] = line.split(" | ");
    return (
      searchers[site](query).findIndex((place) =>
        new RegExp(`^(?:${answer})$`).test(place.includes("#") ? place : `${place}#`),
      ) + 1
    );
  });
  expect(ranks.filter((rank) => rank === 1).length).toBeGreaterThanOrEqual(60);
  expect(ranks.filter((rank) => rank >= 1 && rank <= 5).length).toBeGreaterThanOrEqual(65);
});

test.each(["gateway-api", "crossplane-aws"])("`validate` finds nothing in the examples of %s", async (set) => {
  const { definitions } = await load([crds(set)]);
  for (const version of new Set(definitions.map((each) => each.version))) {
    const current = definitions.filter((each) => each.version === version && each.resource.deprecated === undefined);
    const results = await validateObjects(
      current.map((each) => findExample(each).value),
      { schema: [crds(set)] },
    );
    expect([...results].flatMap(({ issues, warnings }) => [...issues, ...warnings])).toEqual([]);
  }
});
