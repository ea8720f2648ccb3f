import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { diff } from "../../generator/diff/index.js";
import { reportDiff } from "../../generator/reports/changes/index.js";
import { load } from "../../generator/pipeline/load.js";
import { fromYaml } from "../../runtime/yaml/index.js";
import { corpusSet } from "../support/corpus.js";

const crdsOf = (set) => join(corpusSet(set), "crds");
const compare = async (before, after) => diff(await load([crdsOf(before)]), await load([crdsOf(after)]));

/** Every served version and every field of a set, read from the CRDs without the model. */
function pathsOf(set) {
  const paths = new Map();
  const add = (schema, path, parent) => {
    paths.set(path, parent);
    const addFields = (inner, prefix) => {
      for (const [name, field] of Object.entries(inner.properties ?? {})) add(field, prefix + name, path);
      const element = inner.items ?? inner.additionalProperties;
      if (element) addFields(element, `${prefix.slice(0, -1)}[*].`);
    };
    addFields(schema, parent ? `${path}.` : path);
  };
  for (const file of readdirSync(crdsOf(set))) {
    for (const { spec } of fromYaml(readFileSync(join(crdsOf(set), file), "utf8"))) {
      for (const { name, schema } of spec.versions.filter(({ served }) => served)) {
        add(schema.openAPIV3Schema, `${spec.group}/${name} ${spec.names.kind} `, undefined);
      }
    }
  }
  return paths;
}

/** The outermost paths that only the first set has. */
function onlyIn(paths, others) {
  return [...paths]
    .filter(([path, parent]) => !others.has(path) && (!parent || others.has(parent)))
    .map(([path]) => path);
}

function reported({ changes }, pattern) {
  return changes
    .filter(({ message }) => pattern.test(message))
    .map(({ apiVersion, kind, field }) => `${apiVersion} ${kind} ${field}`);
}

describe.each([
  {
    before: "gateway-api-previous",
    after: "gateway-api",
    facts: [
      ["GRPCRoute", "spec", "now required", ["writers"]],
      [
        "Gateway",
        "spec.addresses",
        expect.stringMatching(/CEL rule changed .* has\(a1\.value\).*cannot tell/),
        ["writers"],
      ],
      ["Gateway", "spec.addresses[*].value", "now optional", []],
      ["GRPCRoute", "spec.rules[*].matches", "maxItems changed from 8 to 64", []],
      ["HTTPRoute", "spec.rules[*].filters[*].requestMirror", expect.stringContaining("for new fields only"), []],
      ["HTTPRoute", "status.parents[*].conditions", "now required", []],
      ["BackendTLSPolicy", "", "kind added", []],
    ],
  },
  {
    before: "crossplane-aws",
    after: "crossplane-aws-next",
    facts: [
      ["NodeGroup", "spec.providerRef", "field removed", ["writers"]],
      ["NodeGroup", "spec.managementPolicies", 'field added, with default `["*"]`', []],
      ["NodeGroup", "status.conditions", expect.stringContaining("from atomic to map by `type`"), []],
      ["SecurityGroup", "spec.forProvider.region", "now required", ["writers"]],
      ["Cluster", "spec.forProvider.clusterName", "required field added", ["writers"]],
      ["DBCluster", "status.atProvider.allocatedStorage", "field removed", ["readers"]],
      ["StoreConfig", "spec.type", expect.stringContaining('`"Kubernetes"`, `"Vault"`, `"Plugin"`'), ["writers"]],
      ["RDSInstance", "spec.forProvider.cloudwatchLogsExportConfiguration", expect.stringMatching(/^deprecated/), []],
    ],
  },
])("$before to $after", ({ before, after, facts }) => {
  let result;
  beforeAll(async () => {
    result = await compare(before, after);
  });

  test("reports exactly the kinds, versions and fields that came and went", () => {
    const [old, current] = [pathsOf(before), pathsOf(after)];
    expect(reported(result, /^(?:field|kind|version) removed/).sort()).toEqual(onlyIn(old, current).sort());
    expect(reported(result, /^(?:required )?(?:field|kind|version) added/).sort()).toEqual(onlyIn(current, old).sort());
  });

  test.each(facts)("%s %s", (kind, field, message, breaks) => {
    expect(result.changes).toContainEqual(expect.objectContaining({ kind, field, message, breaks }));
  });

  test("is a major bump, and the whole report fits a pull request", () => {
    const report = reportDiff(result, "markdown");
    expect(report).toMatch(/^.*\n\n### Breaking changes\n[^]*\*\*Bump: major\*\*\n$/);
    expect(report).not.toContain("left out");
    expect(report.length).toBeLessThan(65_536);
  });
});
