// No server of 1.35 or 1.36 is at hand. Most of what they change is to switch on feature gates that 1.34 already has.
import { expect, test } from "@jest/globals";
import { recordVerdicts } from "../../scripts/record/recorder.js";
import { compareWithRecord, judgeEach } from "../support/agreement.js";
import { startApiServer } from "../support/apiserver.js";
import { examplesOf } from "../support/builtin.js";

const GATES = `ImageVolume ContainerRestartRules EnvFiles HostnameOverride HPAConfigurableTolerance
  MutableCSINodeAllocatableCount StrictIPCIDRValidation RelaxedServiceNameValidation DRAConsumableCapacity
  DRAExtendedResource DRADeviceTaints MutatingAdmissionPolicy`.split(/\s+/);

const asStable = (object) => object && { ...object, apiVersion: object.apiVersion.replace("v1beta1", "v1") };

test("1.34 with the gates of 1.36 switched on agrees with our 1.36", async () => {
  const server = await startApiServer({
    flags: [
      `--feature-gates=${GATES.map((gate) => `${gate}=true`)}`,
      "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ],
  });
  try {
    const { CRD_GEN_SEED: seed = 1, CRD_GEN_EVERY_FIELD: everyField } = process.env;
    const examples = [...examplesOf("newer"), ...(everyField ? examplesOf("builtin") : [])];
    const lines = await recordVerdicts(
      server,
      { crds: [], examples },
      { seed, everyField: Number(everyField ?? 4), log() {} },
    );
    const stable = lines.map(({ object, old }) => ({ object: asStable(object), old: asStable(old) }));
    const { wrongVerdicts } = compareWithRecord(lines, await judgeEach(stable, { release: "1.36" }));
    const refused = wrongVerdicts.filter(({ issues }) => issues.length > 0);
    process.stdout.write(
      `${lines.length} verdicts, ${refused.length} wrongly refused, ${wrongVerdicts.length - refused.length} wrongly accepted\n`,
    );
    expect(lines.length).toBeGreaterThan(800);
    expect(refused).toEqual([]);
    expect(wrongVerdicts.length / lines.length).toBeLessThan(0.01);
  } finally {
    await server.stop();
  }
});
