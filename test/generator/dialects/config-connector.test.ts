import { describe, expect, test } from "@jest/globals";
import { crd, fieldAt, list, loadFirst, loadSample, notesAt, object, referenceAt, text } from "./support.js";

const COMPUTE = "compute.cnrm.cloud.google.com";
const PROJECT = "resourcemanager.cnrm.cloud.google.com/Project";
const NETWORK = `${COMPUTE}/ComputeNetwork`;

const reference = ({ external, name, kind }) =>
  object({ external: text(external), name: text(name), namespace: text(), ...(kind && { kind: text(kind) }) });

const widget = (properties, kind = "Widget") =>
  loadFirst([crd(`${COMPUTE}/${kind}`, object(properties)), crd(NETWORK), crd(PROJECT), crd("example.com/Gadget")]);

describe("references", () => {
  test.each([
    [{ external: "Allowed value: The `selfLink` field of a `ComputeNetwork` resource." }, `name: ${NETWORK}`],
    [{ external: "A reference to an externally managed\n ComputeNetwork resource." }, `name: ${NETWORK}`],
    [{ external: "The ID of a project." }, `name: ${PROJECT}`],
    [{ name: "The name of a ComputeNetwork resource." }, `name: ${NETWORK}`],
    [
      { external: "An externally managed ComputeNetwork.", name: "The name of a Project resource." },
      `name: ${NETWORK}`,
    ],
    [{ external: "An externally managed Project Lien." }, "name:"],
    [{ external: "An externally managed Organization." }, "name:"],
    [{ external: "An externally managed Gadget." }, "name:"],
    [{ external: "Like a ComputeNetwork, but not one." }, "name:"],
    [{ kind: "Allowed values: ComputeNetwork,Project" }, `kind: ${NETWORK} ${PROJECT}`],
    [{ kind: "The kind of the Project resource." }, `kind: ${PROJECT}`],
    [{ kind: "Any kind.", external: "The ID of a project." }, "kind:"],
  ])("%j is %s", async (prose, expected) => {
    const definition = await widget({ oneRef: reference(prose), many: list(reference(prose)) });
    expect(referenceAt(definition, "spec.oneRef")).toBe(expected);
    expect(referenceAt(definition, "spec.many")).toBe(expected);
    expect(fieldAt(definition, "spec.oneRef").type.setWhole).toBe(true);
  });

  test("the table supplies a target that the prose omits", async () => {
    const pool = await loadSample("ComputeTargetPool");
    expect(referenceAt(pool, "spec.backupTargetPoolRef")).toBe(`name: ${COMPUTE}/ComputeTargetPool`);
    expect(referenceAt(pool, "spec.healthChecks.httpHealthCheckRef")).toBe(`name: ${COMPUTE}/ComputeHTTPHealthCheck`);
  });

  test("the table needs no CRD of the target", async () => {
    const definition = await widget({ kmsKeyRef: reference({}) }, "ComputeInstance");
    expect(referenceAt(definition, "spec.kmsKeyRef")).toBe("name: kms.cnrm.cloud.google.com/KMSCryptoKey");
  });

  test("one that takes only `external` points at no object", async () => {
    const definition = await widget({ organizationRef: object({ external: text() }) });
    expect(referenceAt(definition, "spec.organizationRef")).toBeUndefined();
  });
});

test.each([
  ["Immutable. The zone.", "controller"],
  ["Required. Immutable. The zone.", "controller"],
  ["The zone. Immutable.", "controller"],
  ["System labels are immutable.", undefined],
  ["Immutable snapshots are cheaper.", undefined],
])("%j makes a field immutable by %s", async (description, expected) => {
  expect(fieldAt(await widget({ zone: text(description) }), "spec.zone").immutable).toBe(expected);
});

test("a rule outranks the prose", async () => {
  const zone = { ...text("Immutable."), "x-kubernetes-validations": [{ rule: "self == oldSelf" }] };
  expect(fieldAt(await widget({ zone }), "spec.zone").immutable).toBe("schema");
});

test.each([
  ["Its ID.", /defaults to `metadata.name`/],
  ["The service-generated name.", /Google Cloud chooses/],
])("resourceID described as %j", async (description, note) => {
  expect(notesAt(await widget({ resourceID: text(description) }), "spec.resourceID")).toMatch(note);
});

test("a secret is a value or a reference to a Secret", async () => {
  const secretKeyRef = object({ name: text(), key: text() });
  const definition = await widget({ password: object({ value: text(), valueFrom: object({ secretKeyRef }) }) });
  expect(notesAt(definition, "spec.password")).toContain("valueFrom.secretKeyRef");
  expect(referenceAt(definition, "spec.password.valueFrom.secretKeyRef")).toBe("secret: core/Secret");
});

test("a kind has the common annotations and its own", async () => {
  const keys = async (kind) => (await widget({}, kind)).annotations.map(({ key }) => key);
  expect(await keys("Widget")).toContain("cnrm.cloud.google.com/project-id");
  expect(await keys("Widget")).not.toContain("cnrm.cloud.google.com/force-destroy");
  for (const [kind, key] of [
    ["StorageBucket", "force-destroy"],
    ["DNSManagedZone", "force-destroy"],
    ["Service", "disable-on-destroy"],
    ["DataflowJob", "skip-wait-on-job-termination"],
    ["BigQueryTable", "unmanaged"],
  ]) {
    expect(await keys(kind)).toContain(`cnrm.cloud.google.com/${key}`);
  }
});
