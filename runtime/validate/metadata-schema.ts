// The fields that the server decodes metadata into.
import { isTimestamp } from "../formats/calendar.js";
import type { SchemaNode } from "../schema.js";
import type { Part } from "./part.js";

const TIME: SchemaNode = { type: "string", format: "date-time" };
const STRING_MAP: SchemaNode = { type: "object", additionalProperties: "string" };

const OWNER_REFERENCE: SchemaNode = {
  type: "object",
  properties: {
    apiVersion: "string",
    kind: "string",
    name: "string",
    uid: "string",
    controller: "boolean",
    blockOwnerDeletion: "boolean",
  },
};

const MANAGED_FIELDS_ENTRY: SchemaNode = {
  type: "object",
  properties: {
    manager: "string",
    operation: "string",
    apiVersion: "string",
    time: TIME,
    fieldsType: "string",
    fieldsV1: { preserveUnknown: true },
    subresource: "string",
  },
};

export const OBJECT_META: SchemaNode = {
  type: "object",
  properties: {
    name: "string",
    generateName: "string",
    namespace: "string",
    labels: STRING_MAP,
    annotations: STRING_MAP,
    finalizers: { type: "array", items: "string" },
    ownerReferences: { type: "array", items: OWNER_REFERENCE },
    uid: "string",
    resourceVersion: "string",
    generation: "integer",
    selfLink: "string",
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: "integer",
    managedFields: { type: "array", items: MANAGED_FIELDS_ENTRY },
  },
};

export const LIST_META: SchemaNode = {
  type: "object",
  properties: { resourceVersion: "string", continue: "string", remainingItemCount: "integer", selfLink: "string" },
};

/** Checks the times in metadata, so that a kind needs no part for them. */
export const TIMESTAMPS: Part = {
  check: (node) =>
    node === TIME
      ? (value, run) =>
          isTimestamp(value as string) ||
          run?.report("decoding", "TypeInvalid", `must be a time such as 2024-05-01T10:00:00Z${run.got(value)}`)
      : undefined,
};
