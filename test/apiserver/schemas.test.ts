// The engine against a real API server. CRD_GEN_SEED picks other random cases, and CRD_GEN_SCALE multiplies them.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { validateKind } from "../../runtime/validate/index.js";
import { startApiServer } from "../support/apiserver.js";
import { crdOf, tableOf } from "../support/tables.js";
import { FORMAT_SAMPLES, mutated } from "./schemas/format-samples.js";
import { compareAll, withLooseVersion } from "./schemas/judge.js";
import { IDENTITY_SAMPLES, METADATA_SAMPLES, METADATA_UPDATES } from "./schemas/metadata-samples.js";
import { Random, randomCases, randomCrd } from "./schemas/random.js";

const SCALE = Number(process.env.CRD_GEN_SCALE ?? 1);
const random = new Random(Number(process.env.CRD_GEN_SEED ?? 1));

const formatFields = Object.keys(FORMAT_SAMPLES).map((format) => [
  format,
  { type: "array", items: { type: "string", format } },
]);
const formats = crdOf({ properties: Object.fromEntries(formatFields) }, { kind: "Format" });

const preserve = { "x-kubernetes-preserve-unknown-fields": true };
const embedded = { type: "object", "x-kubernetes-embedded-resource": true, ...preserve };
const holders = withLooseVersion(crdOf({ properties: { embedded } }, { kind: "Holder" }));
const clusterWide = crdOf({}, { kind: "Global", scope: "Cluster" });

const shortName = { type: "object", properties: { name: { type: "string", maxLength: 6, pattern: "^a" } } };
const constrained = crdOf(
  {
    properties: {
      metadata: shortName,
      embedded: { ...embedded, properties: { metadata: { ...shortName, required: ["name"] } } },
    },
  },
  { kind: "Short" },
);

const scale = {
  specReplicasPath: ".spec.a.replicas",
  statusReplicasPath: ".status.replicas",
  labelSelectorPath: ".spec.selector",
};
const scaled = crdOf(preserve, { kind: "Fleet", subresources: { scale } });

const randomCrds = Array.from({ length: 25 * SCALE }, (_, index) =>
  withLooseVersion(randomCrd(random, `Random${index}`)),
);

let server;

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([formats, holders, clusterWide, constrained, scaled, ...randomCrds]);
});

afterAll(() => server?.stop());

async function expectAgreement(crd, cases) {
  const { accepted, rejected, disagreements } = await compareAll(server, crd, cases);
  expect(disagreements).toEqual([]);
  expect(accepted + rejected).toBe(cases.length);
  expect(Math.min(accepted, rejected)).toBeGreaterThan(0);
}

test.each(Object.entries(FORMAT_SAMPLES))("the format %s", async (format, samples) => {
  const mutants = Array.from({ length: 300 * SCALE }, () => mutated(random, random.pick(samples)));
  const texts = [...new Set(["", ...samples, ...mutants])];
  const disagreements = [];
  // The server's time to answer grows with the square of the number of faults.
  for (let start = 0; start < texts.length; start += 100) {
    const batch = texts.slice(start, start + 100);
    const object = { apiVersion: "example.com/v1", kind: "Format", metadata: { name: "a" }, [format]: batch };
    const { status, body } = await server.request(
      "POST",
      "/apis/example.com/v1/namespaces/a/formats?dryRun=All",
      object,
    );
    expect([201, 422]).toContain(status);
    const theirs = new Set(body.details?.causes.map(({ field }) => field));
    const ours = new Set(validateKind(tableOf(formats), object).issues.map(({ field }) => field));
    batch.forEach((text, index) => {
      const field = `${format}[${index}]`;
      if (theirs.has(field) !== ours.has(field))
        disagreements.push(`${JSON.stringify(text)} is ${theirs.has(field) ? "bad" : "good"}`);
    });
  }
  expect(disagreements).toEqual([]);
});

test("metadata", () =>
  expectAgreement(
    holders,
    METADATA_SAMPLES.map((metadata) => ({ object: { metadata } })),
  ));

test("metadata in an update", () =>
  expectAgreement(
    holders,
    METADATA_UPDATES.map(([before, metadata]) => ({ stored: { metadata: before }, object: { metadata } })),
  ));

test("the namespace of a cluster-scoped kind", () =>
  expectAgreement(
    clusterWide,
    ["a", "Not A Label", 1].map((namespace) => ({ object: { metadata: { name: "a", namespace } } })),
  ));

test("embedded resources", () => {
  const resources = [
    ...IDENTITY_SAMPLES,
    ...METADATA_SAMPLES.map((metadata) => ({ apiVersion: "v1", kind: "Pod", metadata })),
  ];
  return expectAgreement(
    holders,
    resources.map((resource) => ({ object: { embedded: resource } })),
  );
});

test("a schema's constraints on names", () => {
  const samples = ["a", "b", "ab", "abcdefg", ""].flatMap((name) => [
    { name },
    { generateName: name },
    { name, generateName: "a" },
  ]);
  const objects = samples.flatMap((metadata) => [
    { metadata },
    { embedded: { apiVersion: "v1", kind: "Pod", metadata } },
  ]);
  return expectAgreement(
    constrained,
    objects.map((object) => ({ object })),
  );
});

test("the scale subresource", () => {
  const objects = [0, 1, -1, 1.5, 2 ** 31 - 1, 2 ** 31, "1", null, {}, []].flatMap((value) => [
    { spec: { a: { replicas: value } } },
    { spec: { a: value } },
    { spec: { selector: value } },
    { status: { replicas: value } },
  ]);
  return expectAgreement(
    scaled,
    objects.map((object) => ({ object })),
  );
});

test(
  "random schemas, creates and updates",
  async () => {
    const totals = { accepted: 0, rejected: 0, disagreements: [] };
    for (const crd of randomCrds) {
      const { accepted, rejected, disagreements } = await compareAll(server, crd, randomCases(random, crd, 60));
      totals.accepted += accepted;
      totals.rejected += rejected;
      const schema = crd.spec.versions[0].schema.openAPIV3Schema;
      totals.disagreements.push(...disagreements.map((disagreement) => JSON.stringify({ ...disagreement, schema })));
    }
    process.stdout.write(
      `${randomCrds.length} random schemas: the server accepted ${totals.accepted} objects and rejected ${totals.rejected}; ${totals.disagreements.length} disagreements\n`,
    );
    expect(totals.disagreements).toEqual([]);
    expect(Math.min(totals.accepted, totals.rejected)).toBeGreaterThan(randomCrds.length * 10);
  },
  300_000 * SCALE,
);
