import { expect, test } from "@jest/globals";
import { fileOfText } from "../../../generator/documents/text.js";
import { manifestsOfKinds } from "../../../generator/manifests/read.js";

const HEAD = "apiVersion: v1\nmetadata: { name: a, labels: { a: &secret Secret } }\n";
const found = (text) => manifestsOfKinds([fileOfText(text, "a.yaml")], ["Secret"]).map(({ name }) => name);

test.each([
  "kind: Secret",
  '"kind" : "Secret"',
  "kind:\n  'Secret'",
  "kind: # which one\n  Secret",
  "kind: *secret",
  "kind: &kind Secret",
  "kind: !!str Secret",
  "kind: >-\n  Secret",
  "? kind\n: Secret",
  "<<: { kind: Secret }",
  "kind: SecretList\nitems: [{ metadata: { name: a } }]",
])("the search for a kind finds %j", (text) => {
  expect(found(HEAD + text)).toEqual(["a"]);
});

test("the search for a kind finds one that two pieces of a large file share", () => {
  const pieces = 160 * 32 * 1024;
  for (const before of [2, 6, 9]) {
    const comment = `#${"-".repeat(pieces - HEAD.length - before - 2)}\n`;
    expect(found(`${HEAD}${comment}kind: Secret\n`)).toEqual(["a"]);
  }
});
