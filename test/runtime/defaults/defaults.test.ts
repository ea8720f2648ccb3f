import { expect, test } from "@jest/globals";
import { prepared, withDefaults } from "../../../runtime/defaults/index.js";
import { canonicalQuantity } from "../../../runtime/defaults/quantity.js";

const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "a" }, spec });

test.each([
  [0.5, "500m"],
  ["1000m", "1"],
  ["1024Mi", "1Gi"],
  ["1.5Gi", "1536Mi"],
  ["0.1Ki", "102400m"],
  ["1500000", "1500k"],
  ["12e6", "12e6"],
  ["1.5e3", "1500"],
  ["1.500", "1.500"],
  ["0.0", "0"],
  ["lots", "lots"],
])("the quantity %j is written %j", (given, written) => {
  expect(canonicalQuantity(given)).toBe(written);
});

test("a Pod gains its defaults, loses Go's zeros, and is not changed itself", () => {
  const given = pod({
    hostNetwork: false,
    automountServiceAccountToken: false,
    volumes: [],
    containers: [{ name: "a", image: "nginx", resources: { limits: { cpu: "0.0001" } } }],
  });
  const before = structuredClone(given);
  expect(withDefaults(given).spec).toEqual({
    automountServiceAccountToken: false,
    containers: [
      {
        name: "a",
        image: "nginx",
        imagePullPolicy: "Always",
        resources: { limits: { cpu: "1m" }, requests: { cpu: "1m" } },
        terminationMessagePath: "/dev/termination-log",
        terminationMessagePolicy: "File",
      },
    ],
    dnsPolicy: "ClusterFirst",
    enableServiceLinks: true,
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  });
  expect(given).toEqual(before);
});

test("a Secret's stringData moves into its data", () => {
  const { data, stringData } = withDefaults({ apiVersion: "v1", kind: "Secret", stringData: { a: "é", b: "four" } });
  expect([data, stringData]).toEqual([{ a: "w6k=", b: "Zm91cg==" }, undefined]);
});

test("of a custom resource, only the metadata changes", () => {
  const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a", labels: {} }, spec: { a: "" } };
  expect(prepared(withDefaults(widget))).toEqual({ ...widget, metadata: { name: "a" } });
});

test("a gated field is dropped until its release, unless the stored object has it", () => {
  const object = withDefaults(pod({ hostUsers: false, containers: [{ name: "a", image: "b" }] }));
  expect(prepared(object, { release: 32 }).spec.hostUsers).toBeUndefined();
  expect(prepared(object, { release: 33 }).spec.hostUsers).toBe(false);
  expect(prepared(object, { release: 32, old: object }).spec.hostUsers).toBe(false);
});
