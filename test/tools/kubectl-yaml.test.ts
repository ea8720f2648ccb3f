import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import fc from "fast-check";
import { toYaml } from "../../runtime/yaml/index.js";
import { run, scratch } from "../support/project.js";
import { READINGS, REFUSALS, STRICT_REFUSALS, trickyObjects } from "../support/yaml-cases.js";

// With --local, kubectl contacts no server. Its kubeconfig names this one, so that it could reach no other.
const server = createServer((socket) => socket.destroy());
beforeAll(() => new Promise((resolve) => server.listen(0, "127.0.0.1", resolve)));
afterAll(() => server.close());

const HEAD = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "widget" } };
const fileName = (index) => `case-${String(index).padStart(4, "0")}.yaml`;

/** The objects that kubectl reads from some texts, and its complaints. */
function kubectlReads(texts) {
  const kubeconfig = {
    clusters: [{ name: "test", cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
    contexts: [{ name: "test", context: { cluster: "test" } }],
    "current-context": "test",
  };
  const files = Object.fromEntries(texts.map((text, index) => [join("cases", fileName(index)), text]));
  const cwd = scratch({ ...files, kubeconfig: JSON.stringify(kubeconfig) });
  const args = ["--kubeconfig=kubeconfig", "annotate", "--local", "-f", "cases", "-o", "json", "absent-"];
  const { stdout, stderr } = run("kubectl", args, { cwd });
  return { objects: JSON.parse(`[${stdout.replace(/^}\n(?=\{)/gm, "},")}]`), stderr };
}

test("kubectl reads the cases as the unit tests expect", () => {
  const { objects, stderr } = kubectlReads(READINGS.map(([text]) => `${toYaml(HEAD)}${text}\n`));
  expect(stderr).toBe("");
  expect(objects.map(({ v }) => v)).toEqual(READINGS.map(([, value]) => value));
});

test("kubectl refuses what the unit tests expect to be refused", () => {
  const texts = [...REFUSALS, ...STRICT_REFUSALS].map(([text]) => text);
  const { stderr } = kubectlReads(texts.map((text) => `${toYaml(HEAD)}${text}\n`));
  expect(texts.filter((_, index) => !stderr.includes(fileName(index)))).toEqual([]);
});

test("kubectl reads back what toYaml writes", () => {
  const written = fc.sample(trickyObjects, { seed: 2, numRuns: 1000 }).map((spec) => ({ ...HEAD, ...spec, spec }));
  const { objects, stderr } = kubectlReads([toYaml(written)]);
  expect(stderr).toBe("");
  expect(objects).toHaveLength(written.length);
  objects.forEach((object, index) => expect({ ...object, metadata: HEAD.metadata }).toEqual(written[index]));
});
