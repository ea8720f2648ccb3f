// The fields that the server decodes metadata into.
import { isTimestamp } from "../formats/calendar.js";
import type { Schema, SchemaNode } from "../schema.js";
import type { Part } from "./part.js";

const TIME: SchemaNode = { type: "string", format: "date-time" };
const STRING_MAP: SchemaNode = { type: "object", additionalProperties: "string" };

/** An object whose fields are strings, but for `others`. */
function record(strings: string, others: { [name: string]: Schema }): SchemaNode {
  const properties = Object.fromEntries(strings.split(" ").map((name): [string, Schema] => [name, "string"]));
  return { type: "object", properties: { ...properties, ...others } };
}

export const OBJECT_META: SchemaNode = /* @__PURE__ */ record(
  "name generateName namespace uid resourceVersion selfLink",
  {
    labels: STRING_MAP,
    annotations: STRING_MAP,
    finalizers: { type: "array", items: "string" },
    ownerReferences: {
      type: "array",
      items: /* @__PURE__ */ record("apiVersion kind name uid", {
        controller: "boolean",
        blockOwnerDeletion: "boolean",
      }),
    },
    generation: "integer",
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: "integer",
    managedFields: {
      type: "array",
      items: /* @__PURE__ */ record("manager operation apiVersion fieldsType subresource", {
        time: TIME,
        fieldsV1: { preserveUnknown: true },
      }),
    },
  },
);

export const LIST_META: SchemaNode = /* @__PURE__ */ record("resourceVersion continue selfLink", {
  remainingItemCount: "integer",
});

/** Checks the times in metadata, so that a kind needs no part for them. */
export const TIMESTAMPS: Part = {
  check: (node) =>
    node === TIME
      ? (value, run) =>
          isTimestamp(value as string) ||
          run?.report("decoding", "TypeInvalid", `must be a time such as 2024-05-01T10:00:00Z${run.got(value)}`)
      : undefined,
};
