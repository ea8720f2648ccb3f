import { describe, expect, test } from "@jest/globals";
import { findAffected } from "../../../generator/validation/affected.js";
import { asFiles, named } from "../../support/manifests.js";
import { scratch } from "../../support/project.js";
import { compare, crd, modelOf, object, PRESERVE } from "./support.js";

const string = { type: "string" };
const version = (name, fields, rest) => ({
  name,
  schema: { openAPIV3Schema: object({ spec: object(fields) }) },
  ...rest,
});
/** The first version is the one that is stored. */
const stored = (...versions) => crd(object({}), { versions });
const converted = (...versions) => crd(object({}), { versions, conversion: { strategy: "Webhook" } });
const lossesOf = (before, after) =>
  compare(before, after)
    .changes.filter(({ detail, breaking }) => breaking && detail.type === "dropped")
    .map(({ apiVersion, field, detail }) => `${apiVersion.split("/")[1]} ${field} on ${detail.on}`);

const v1 = version("v1", { glaze: string });
const v2 = version("v2", { finish: string });

describe("with no conversion webhook", () => {
  test.each([
    ["a new storage version lacks a field", stored(v1), stored(v2, v1), ["v1 spec.glaze on write"]],
    ["the storage moves to a version that lacks one", stored(v1, v2), stored(v2, v1), ["v1 spec.glaze on write"]],
    ["a new version differs", stored(v1), stored(v1, v2), ["v1 spec.glaze on update", "v2 spec.finish on write"]],
    ["the webhook goes", converted(v2, v1), stored(v2, v1), ["v1 spec.glaze on write", "v2 spec.finish on update"]],
    [
      "a field comes only to a version that is not stored",
      stored(v1, { ...v1, name: "v2" }),
      stored(v1, version("v2", { glaze: string, finish: string })),
      ["v2 spec.finish on write"],
    ],
    [
      "the storage version closes an open field",
      stored(version("v1", { glaze: object({}, PRESERVE) })),
      stored(version("v2", { glaze: object({}) }), version("v1", { glaze: object({}, PRESERVE) })),
      ["v1 spec.glaze[*] on write"],
    ],
  ])("data is lost when %s", (_name, before, after, losses) => {
    expect(lossesOf(before, after)).toEqual(losses);
  });

  test.each([
    ["the versions are alike", stored(v1), stored({ ...v1, name: "v2" }, v1)],
    ["the storage version has more", stored(v1), stored(version("v2", { glaze: string, finish: string }), v1)],
    ["a webhook comes too", stored(v1), converted(v2, v1)],
    ["they differed already", stored(v1, v2), stored(v1, v2)],
  ])("nothing breaks when %s", (_name, before, after) => {
    expect(compare(before, after).bump).not.toBe("major");
  });

  test("a storage version that is not served cannot be approved", () => {
    const { changes } = compare(stored(v1), stored({ ...v2, served: false }, v1));
    expect(changes).toMatchObject([{ uncertain: true, detail: { type: "storageUnseen" } }]);
  });
});

describe("the manifests that a change affects", () => {
  async function affectedBy(before, after, ...specs) {
    const objects = specs.map((spec, index) => named("example.com/v1", "Widget", `w${index}`, { spec }));
    const cwd = scratch(asFiles({ "in.yaml": objects }));
    const { affected } = await findAffected(modelOf(before), modelOf(after), ["in.yaml"], { cwd });
    return affected.flatMap(({ name, issues }) => issues.map(({ field, message }) => `${name} ${field}: ${message}`));
  }

  test("include those that set a field which is dropped", async () => {
    expect(await affectedBy(stored(v1), stored(v2, v1), { glaze: "ash" }, {})).toEqual([
      expect.stringMatching(/^w0 spec.glaze: would be dropped/),
    ]);
  });

  test("include those that rely on a default which changes or goes, and not on one that comes", async () => {
    const withDefaults = (glaze, cone, rest) =>
      stored(
        version("v1", {
          glaze: { ...string, default: glaze },
          trays: { type: "array", items: object({ cone: { type: "integer", default: cone } }) },
          door: object({ side: { ...string, default: glaze } }, { default: {} }),
          ...rest,
        }),
      );
    const after = withDefaults("salt", undefined, { lid: { ...string, default: "on" } });
    const relying = { trays: [{ cone: 6 }, {}] };
    expect(await affectedBy(withDefaults("ash", 6), after, relying, { glaze: "ash", door: { side: "a" } })).toEqual(
      expect.arrayContaining([
        'w0 spec.glaze: is left out, and its default of "ash" is now "salt"',
        'w0 spec.door.side: is left out, and its default of "ash" is now "salt"',
        "w0 spec.trays[1].cone: is left out, and its default of 6 is gone",
      ]),
    );
    expect(await affectedBy(withDefaults("ash", 6), after, { glaze: "ash", door: { side: "a" } })).toEqual([]);
  });
});
