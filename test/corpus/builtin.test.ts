// The recorded verdicts on built-in kinds, and the corpus's own CRDs, all of which kube-apiserver 1.34.3 installs.
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { readDocuments } from "../../generator/documents/index.js";
import { resolveSources } from "../../generator/sources/index.js";
import { compareWithRecord } from "../support/agreement.js";
import { judgeOf } from "../support/builtin.js";
import { corpusSet, verdicts } from "../support/corpus.js";

test.each([
  ["the shipped release", () => []],
  ["the server's OpenAPI 2", () => [join(corpusSet("kubernetes-1.34"), "swagger.json")]],
])("built-in kinds from %s", async (name, inputs) => {
  const lines = verdicts("kubernetes-1.34");
  const judge = judgeOf({ files: await resolveSources(inputs()), release: "1.34" });
  const { wrongVerdicts, missedFields } = compareWithRecord(
    lines,
    lines.map(({ object, old }) => judge(object, old)),
  );
  process.stdout.write(
    `${name}: ${lines.length} objects; ${wrongVerdicts.length} other verdicts, ${missedFields.length} with a field not named\n`,
  );
  expect(wrongVerdicts.filter(({ issues }) => issues.length > 0)).toEqual([]);
  expect(wrongVerdicts.length / lines.length).toBeLessThan(0.005);
  expect(missedFields.length / lines.length).toBeLessThan(0.05);
});

test.each([
  ["gateway-api", 1],
  ["gateway-api-previous", 1],
  ["config-connector", 5],
  ["crossplane-aws-next", 5],
  ["upbound-gcp", 20],
])("the CRDs of %s are valid, taking one in %i", async (set, stride) => {
  const judge = judgeOf();
  const files = (await resolveSources([join(corpusSet(set), "crds")])).filter((_, index) => index % stride === 0);
  const crds = files.flatMap(readDocuments).filter(({ value }) => value.kind === "CustomResourceDefinition");
  expect(crds.length).toBeGreaterThan(4);
  expect(crds.flatMap(({ value }) => judge(value).issues)).toEqual([]);
});
