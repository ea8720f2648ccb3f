import { join } from "node:path";
import { load } from "../../generator/index.js";
import { liveTable } from "../../generator/tables/index.js";
import { defineKind } from "../../runtime/kind.js";
import { FIXTURES } from "./project.js";

export const GADGETS = join(FIXTURES, "gadgets.yaml");

const { definitions } = await load([GADGETS, "kubernetes:1.34"]);

/** Gadget, Region or a built-in kind, as output that is generated with `--emit testing` has it. */
export function kindOf(name) {
  const table = liveTable(
    definitions.find(({ kind, version, group }) => kind === name && version === "v1" && group !== "events.k8s.io"),
  );
  return defineKind(table, () => table);
}

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** A Deployment whose pods have these containers. */
export function deploymentOf(name, ...containers) {
  const labels = { app: name };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace: "default" }, spec };
}
