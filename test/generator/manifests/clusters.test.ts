import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { ClusterNames, mayShareCluster } from "../../../generator/manifests/clusters.js";
import { scratch } from "../../support/project.js";

test.each([
  ["clusters/east clusters/west", false],
  ["clusters/east clusters/base", true],
  ["apps/staging apps/production apps/shop", false],
  ["apps/staging-eu apps/prod-eu apps/base", false],
  ["apps/dev-portal apps/integration-api apps/shop", true],
  ["apps/staging infrastructure/staging", true],
])("among %s, the first two may be one cluster: %s", (layout, expected) => {
  const folders = layout.split(" ");
  const top = scratch(Object.fromEntries(folders.map((folder) => [`${folder}/a.yaml`, ""])));
  const names = new ClusterNames();
  const [first, second] = folders.map((folder) => ({ cluster: names.ofFolder(join(top, folder), top) }));
  expect(mayShareCluster(first, second)).toBe(expected);
});
