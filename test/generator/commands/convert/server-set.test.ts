import { expect, test } from "@jest/globals";
import { withoutServerFields } from "../../../../generator/commands/convert/server-set.js";

const JOB = { group: "batch", kind: "Job", resource: { statusSubresource: true } };

function storedJob(manualSelector) {
  const uid = { "batch.kubernetes.io/controller-uid": "1" };
  const metadata = { labels: { ...uid, "controller-uid": "1", team: "shop" } };
  return { metadata, spec: { manualSelector, selector: { matchLabels: uid }, template: { metadata } } };
}

test("a Job loses the selector that the server made, and keeps its author's", () => {
  const metadata = { labels: { team: "shop" } };
  const { object, dropped } = withoutServerFields(storedJob(false), JOB);
  expect(object).toEqual({ metadata, spec: { manualSelector: false, template: { metadata } } });
  expect(dropped).toContainEqual(["spec", "selector"]);
  expect(withoutServerFields(storedJob(true), JOB)).toEqual({ object: storedJob(true), dropped: [] });
});

test("a controller's records go, and what it needs to find the resource stays", () => {
  const kept = { "crossplane.io/external-name": "vpc-1" };
  const annotations = {
    ...kept,
    "crossplane.io/external-create-pending": "2030-01-01T00:00:00Z",
    "cnrm.cloud.google.com/observed-secret-versions": "{}",
  };
  const { object } = withoutServerFields({ metadata: { annotations } }, { resource: { statusSubresource: true } });
  expect(object.metadata.annotations).toEqual(kept);
});
