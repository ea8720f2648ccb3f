import { describe, expect, test } from "@jest/globals";
import { crdWith, docsOf, modelOf } from "../../../support/site.js";

describe.each(["html", "md"])("as %s", (extension) => {
  const siteOf = (spec, options) => docsOf(modelOf(crdWith(spec, options)), { markdown: extension === "md" });
  const pageOf = (spec) => siteOf(spec)[`example.com/v1/Widget.${extension}`];

  test.each([
    [{ description: "Immutable. Required. The size." }, [], "the API server accepts an object without it"],
    [{ description: "(Required) The size." }, [], "the API server accepts an object without it"],
    [{ description: "Required. The size.", default: "s" }, ["size"], "its default fills it in"],
    [{ description: "Required. The size." }, ["size"], undefined],
    [{ description: "Required when big. Not required." }, [], undefined],
  ])("a field of %j, with %j required, is explained by %j", (schema, required, explanation) => {
    const page = pageOf({ required, properties: { size: { type: "string", ...schema } } });
    if (explanation) expect(page).toContain(explanation);
    else expect(page).not.toContain("The description calls it required");
  });

  test("the legend has the marks that the page uses", () => {
    const frozen = { type: "string", "x-kubernetes-validations": [{ rule: "self == oldSelf" }] };
    expect(pageOf({ properties: { size: frozen } })).toContain("The API server refuses a change.");
    expect(pageOf({ properties: { size: { type: "string" } } })).not.toContain("The API server refuses a change.");
  });

  test("the stored version is marked wherever versions are listed", () => {
    const files = siteOf({}, { versions: [{ name: "v1" }, { name: "v2" }] });
    for (const page of ["index", "v1/Widget", "v2/Widget"]) {
      expect(files[`example.com/${page}.${extension}`].match(/v\d(?=(<\/a>|\]\([^)]*\))? \(stored\))/g)).toEqual([
        "v1",
      ]);
    }
  });
});
