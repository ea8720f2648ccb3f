import { expect, test } from "@jest/globals";
import { loadFiles } from "../../../generator/pipeline/load.js";
import { liveTable } from "../../../generator/tables/index.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { list, sourceFile, widgetCrd } from "../../support/schemas.js";

test("every wrong value is an issue, but only the first fifty get a suggestion", () => {
  const numbered = (word) => Array.from({ length: 200 }, (_, index) => `instance-${word}-${index}`);
  const [definition] = loadFiles([sourceFile(widgetCrd(list({ type: "string", enum: numbered("type") })))]).definitions;
  const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" }, spec: numbered("tipe") };
  const { issues } = validateKind(liveTable(definition), widget);
  expect([issues.length, issues.filter(({ message }) => message.includes("did you mean")).length]).toEqual([200, 50]);
});
