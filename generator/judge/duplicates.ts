import { fieldName } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { groupOf, listAt, textAt, type Manifest } from "../manifests/index.js";
import { containersOf } from "./pods.js";
import type { Problem, Verdict } from "./types.js";

/** Notices an object that comes twice, of which only the last would be left in the cluster. */
export class SeenObjects {
  private group: unknown;
  private readonly files = new Map<string, string>();

  /** Takes manifests in order. Twice in a build is an issue. A file may be meant as a list of examples, so there it is a warning. */
  check({ build, document, apiVersion, kind, namespace, name }: Manifest): Verdict {
    if (this.group !== (build ?? document.file)) this.files.clear();
    this.group = build ?? document.file;
    // A substring keeps its whole text in memory, and a copy does not.
    const key = structuredClone(`${groupOf(apiVersion)}/${kind}/${namespace}/${name}`);
    const first = name ? this.files.get(key) : undefined;
    this.files.set(key, first ?? document.file);
    if (first === undefined) return { issues: [], warnings: [] };
    const where = build ? `the build of ${build.name}, first from ${first}` : "this file";
    const problems = [
      duplicate(["metadata", "name"], `the same object is twice in ${where}; only the last would be kept`),
    ];
    return build ? { issues: problems, warnings: [] } : { issues: [], warnings: problems };
  }
}

/** The server accepts an environment variable that is set twice. The last wins, and server-side apply refuses it. */
export function repeatedVariables(manifest: Manifest): Problem[] {
  return containersOf(manifest).flatMap((container) => {
    const names = new Set<string>();
    return listAt(manifest.object, ...container, "env").flatMap((variable, index) => {
      const name = textAt(variable, "name");
      const isRepeat = name !== "" && names.size === names.add(name).size;
      return isRepeat
        ? duplicate([...container, "env", index, "name"], `${JSON.stringify(name)} is set twice, and the last wins`)
        : [];
    });
  });
}

function duplicate(path: Path, message: string): Problem {
  return { field: fieldName(path), path, reason: "Duplicate", message };
}
