import { expect, test } from "@jest/globals";
import { condition, isReady, serverMetadata } from "../../runtime/status.js";

const ready = { type: "Ready", status: "True" };
const synced = { type: "Synced", status: "True" };

test("condition finds an entry by type", () => {
  expect(condition({ status: { conditions: [null, synced, ready] } }, "Ready")).toBe(ready);
  expect(condition({ status: { conditions: [synced] } }, "Ready")).toBeUndefined();
  expect(condition({ status: null }, "Ready")).toBeUndefined();
});

test.each([
  [true, { conditions: [ready] }],
  [true, { conditions: [{ ...ready, observedGeneration: 2 }], observedGeneration: 2 }],
  [false, { conditions: [{ ...ready, observedGeneration: 1 }], observedGeneration: 2 }],
  [false, { conditions: [ready], observedGeneration: 1 }],
  [false, { conditions: [{ ...ready, status: "Unknown" }] }],
  [false, { conditions: [synced] }],
  [false, undefined],
])("isReady is %s at generation 2 for %j", (expected, status) => {
  expect(isReady({ metadata: { generation: 2 }, status })).toBe(expected);
});

test("serverMetadata reads what the server set, with dates as text", () => {
  const time = "2026-01-02T03:04:05.000Z";
  const managedFields = [{ manager: "kubectl", time: new Date(time) }];
  const metadata = { name: "a", uid: "1", creationTimestamp: new Date(time), deletionTimestamp: null, managedFields };
  expect(serverMetadata({ metadata })).toStrictEqual({
    uid: "1",
    creationTimestamp: time,
    managedFields: [{ manager: "kubectl", time }],
  });
  expect(serverMetadata({})).toStrictEqual({});
});
