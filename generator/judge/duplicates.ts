import { addIfNew } from "../base/lists.js";
import { listAt, textAt } from "../base/values.js";
import { repeatedKeys } from "../documents/repeats.js";
import { groupOf } from "../manifests/read.js";
import { isAppliedOnServer } from "./applying.js";
import { hookOf } from "./deployer.js";
import { issueAt, warningAt } from "./faults.js";
import type { Fault, Subject } from "./types.js";
import { containersOf } from "./workloads.js";

/** Notices an object that comes twice, of which only the last would be left in the cluster. */
export class SeenObjects {
  private group: unknown;
  private readonly files = new Map<string, string>();

  /** Takes manifests in order. Twice in a build is an issue. A file may be meant as a list of examples, so there it is a warning. */
  check({ manifest }: Subject): Fault[] {
    const { build, document, apiVersion, kind, namespace, name } = manifest;
    if (this.group !== (build ?? document.file)) this.files.clear();
    this.group = build ?? document.file;
    // Hooks are never applied together with the other objects, nor with the hooks of another event.
    const key = JSON.stringify([groupOf(apiVersion), kind, namespace, name, hookOf(manifest)]);
    const first = name ? this.files.get(key) : undefined;
    this.files.set(key, first ?? document.file);
    if (first === undefined) return [];
    const where = build ? `the build of ${build.name}, first from ${first}` : "this file";
    const message = `the same object is twice in ${where}; only the last would be kept`;
    return [(build ? issueAt : warningAt)("duplicate", "Duplicate", ["metadata", "name"], message)];
  }
}

export function repeatedKeyFaults({ manifest }: Subject): Fault[] {
  return repeatedKeys(manifest.document).map(({ path, message }) => warningAt("yaml", "Duplicate", path, message));
}

/** The server accepts an environment variable that is set twice. The last wins. Under server-side apply it is an issue instead. */
export function repeatedVariables({ manifest, definition }: Subject): Fault[] {
  const containers = containersOf(manifest);
  if (containers.length === 0 || (isAppliedOnServer(manifest) && definition?.flavor === "builtin")) return [];
  return containers.flatMap((container) => {
    const names = new Set<string>();
    return listAt(manifest.object, ...container, "env").flatMap((variable, index) => {
      const name = textAt(variable, "name");
      if (name === "" || addIfNew(names, name)) return [];
      const message = `${JSON.stringify(name)} is set twice, and the last wins`;
      return warningAt("duplicate", "Duplicate", [...container, "env", index, "name"], message);
    });
  });
}
