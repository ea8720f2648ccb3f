// The recorded verdicts on built-in kinds, and the corpus's own CRDs, all of which kube-apiserver 1.34.3 installs.
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { readDocuments } from "../../generator/documents/index.js";
import { resolveSources } from "../../generator/sources/index.js";
import { briefly, compareWithRecord, judgeEach } from "../support/agreement.js";
import { corpusSet, verdicts } from "../support/corpus.js";

// The recording server ran without the plugin that gives every Pod a service account. A cluster accepts this one.
const NO_ACCOUNT = "accepts Pod placed: spec.volumes[0].projected.sources[0].serviceAccountToken";
// It takes a label on the Namespace, which is not among the objects.
const NO_LABEL = "accepts ResourceClaimTemplate gpu: spec.devices.requests[0].adminAccess";

test.each([
  ["kubernetes-1.34", "the shipped release", 12_342, [NO_ACCOUNT, NO_LABEL], 362],
  ["more-1.34", "the shipped release", 3624, [NO_ACCOUNT], 101],
  ["more-1.34", "the server's OpenAPI 2", 3624, [NO_ACCOUNT], 101],
  ["more-1.31", "the shipped release", 2358, [NO_ACCOUNT], 63],
])("the verdicts of %s, by %s", async (set, source, count, knownWrong, withOtherFields) => {
  const lines = verdicts(set);
  const files = await resolveSources(
    source === "the shipped release" ? [] : [join(corpusSet("kubernetes-1.34"), "swagger.json")],
  );
  const results = await judgeEach(lines, { files, release: set.split("-").at(-1) });
  const { wrongVerdicts, missedFields } = compareWithRecord(lines, results);
  expect(lines).toHaveLength(count);
  expect(wrongVerdicts.map(briefly)).toEqual(knownWrong);
  expect(missedFields.length).toBeLessThanOrEqual(withOtherFields);
});

test.each([
  ["gateway-api", 1],
  ["gateway-api-previous", 1],
  ["config-connector", 5],
  ["crossplane-aws-next", 5],
  ["upbound-gcp", 20],
])("the CRDs of %s are valid, taking one in %i", async (set, stride) => {
  const files = (await resolveSources([join(corpusSet(set), "crds")])).filter((_, index) => index % stride === 0);
  const crds = files.flatMap(readDocuments).filter(({ value }) => value.kind === "CustomResourceDefinition");
  expect(crds.length).toBeGreaterThan(4);
  const results = await judgeEach(crds.map(({ value }) => ({ object: value })));
  expect(results.flatMap(({ issues }) => issues)).toEqual([]);
});
