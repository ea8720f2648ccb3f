// What the server would accept, but the object's deployer cannot send.
import { issueAt } from "./faults.js";
import type { Fault, Subject } from "./types.js";

export function deployerFaults({ manifest, definition }: Subject): Fault[] {
  const { build, namespace } = manifest;
  if (namespace || build?.namespace !== "" || definition?.resource?.scope !== "Namespaced") return [];
  const message = `is required, as ${build.name} gives its objects none; set it here, or as the namespace that they go to`;
  return [issueAt("deployer", "Required", ["metadata", "namespace"], message)];
}
