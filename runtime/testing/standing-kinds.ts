// The kinds that every cluster serves, even where the output has not generated them.
import { lease, namespace } from "../builtin/cluster.js";
import type { Schema, SchemaNode } from "../schema.js";
import type { KindTable } from "../table.js";

function struct(properties: { [name: string]: Schema }): SchemaNode {
  return { type: "object", properties };
}

function builtinTable(group: string, kind: string, fields: { [name: string]: Schema }): KindTable {
  const schema = struct({ apiVersion: "string", kind: "string", metadata: { metadata: "object" }, ...fields });
  const plural = `${kind.toLowerCase()}s`;
  return { group, version: "v1", kind, plural, scope: "Namespaced", builtin: true, serving: {}, schema };
}

const TIME: SchemaNode = { type: "string", format: "date-time" };

export const NAMESPACE: KindTable = {
  ...builtinTable("", "Namespace", {
    spec: struct({ finalizers: { type: "array", items: "string" } }),
    status: struct({ phase: "string" }),
  }),
  scope: "Cluster",
  statusSubresource: true,
  serving: { verbs: ["create", "delete", "get", "list", "patch", "update", "watch"] },
  parts: [namespace],
};

export const LEASE: KindTable = {
  ...builtinTable("coordination.k8s.io", "Lease", {
    spec: struct({
      holderIdentity: "string",
      leaseDurationSeconds: "integer",
      leaseTransitions: "integer",
      acquireTime: TIME,
      renewTime: TIME,
    }),
  }),
  parts: [lease],
};

/** What the scale subresource reads and writes. */
export const SCALE: KindTable = builtinTable("autoscaling", "Scale", {
  spec: struct({ replicas: "integer" }),
  status: struct({ replicas: "integer", selector: "string" }),
});
