import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { load } from "../../generator/pipeline/load.js";
import { corpusSet } from "../support/corpus.js";
import { crdGen, scratch } from "../support/project.js";
import { docsOf, linkFaults, runExamples } from "../support/site.js";

const crds = (set) => join(corpusSet(set), "crds");
const filesOf = (set) =>
  readdirSync(crds(set))
    .sort()
    .map((name) => join(crds(set), name));
const fileOf = (set, name) => filesOf(set).find((file) => name.test(file));

const REFERENCE_RESOURCES = [
  fileOf("config-connector", /[_/]computetargetpools\./),
  fileOf("upbound-gcp", /m\.upbound\.io_instancefromtemplates\./),
  fileOf("crossplane-aws", /eks\.aws\.crossplane\.io_nodegroups\./),
  fileOf("kubeform", /_ec2fleet\./),
  join(corpusSet("kubernetes-1.25"), "swagger.json"),
];

/** Runs the command, and reads its files back one at a time. */
function siteOf(inputs) {
  const out = scratch();
  expect(crdGen(["docs", ...inputs, "-o", out])).toMatchObject({ status: 0, stderr: "" });
  const paths = readdirSync(out, { recursive: true }).filter((path) => /\.(html|css|js|svg)$/.test(path));
  return paths.map((path) => ({
    path,
    get content() {
      return readFileSync(join(out, path), "utf8");
    },
  }));
}

test.each([
  ["the five reference resources", REFERENCE_RESOURCES, 5],
  ["Config Connector", [crds("config-connector")], 614],
  ["Upbound GCP", [crds("upbound-gcp")], 809],
  ["Gateway API", [crds("gateway-api")], 6],
])("the site of %s has no dead link, and an example that says something for every kind", (_, inputs, kinds) => {
  const files = siteOf(inputs);
  const pages = files.filter(({ path }) => path.split("/").length === 3);
  expect(pages.length).toBeGreaterThanOrEqual(kinds);
  expect(linkFaults(files)).toEqual([]);
  const isPoor = ({ content }) => {
    const yaml = /data-form="YAML".*?<\/figure>/s.exec(content)?.[0].replace(/<.*?>/g, "");
    return !yaml || /^(spec| {2}forProvider): \{\}/m.test(yaml);
  };
  expect(pages.filter(isPoor).map(({ path }) => path)).toEqual([]);
});

test("the page of Kubeform's WebACL grows with its shapes, not its 4,284 objects", () => {
  const files = siteOf([fileOf("kubeform-aws", /wafv2.*_webacls\./)]);
  expect(linkFaults(files)).toEqual([]);
  expect(files.find(({ path }) => path.endsWith("WebACL.html")).content.length).toBeLessThan(150_000);
});

test("across the corpus, examples compile and give the object of their YAML", async () => {
  const sets = ["config-connector", "upbound-gcp", "crossplane-aws", "kubeform", "kubeform-aws"];
  const spread = sets.flatMap((set) => filesOf(set).filter((_, at) => at % 40 === 7));
  const inputs = [...new Set([...REFERENCE_RESOURCES, ...spread, crds("gateway-api")])];
  const model = await load(inputs);
  const { errors, actual, expected } = runExamples(docsOf(model, { markdown: true }), inputs);
  expect(errors).toBe("");
  expect(actual).toEqual(expected);
  expect(actual).toHaveLength(model.definitions.length * 2);
});
