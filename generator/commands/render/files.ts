import { toYaml } from "../../../runtime/yaml/write.js";
import { digestOf } from "../../base/digest.js";
import { InputError } from "../../base/errors.js";
import type { GeneratedFile } from "../../base/files.js";
import { groupOf } from "../../manifests/read.js";
import { textAt } from "../../base/values.js";

const HEADER = "# Written by `crd-gen render`. Edit the module that it comes from.\n";
const LONGEST_STEM = 200;

export interface ObjectFile extends GeneratedFile {
  /** Its group, kind, namespace and name. Absent when the server is left to name it. */
  identity: string | undefined;
}

/** A file for each object, named after it so that adding one object renames no other. The same object twice counts once. */
export function objectFiles(objects: object[], module: string): ObjectFile[] {
  const taken = new Set<string>();
  const written = new Set<string>();
  return objects.flatMap((object, index) => {
    const content = HEADER + yamlOf(object, index, module);
    const [kind, group] = [textAt(object, "kind"), groupOf(textAt(object, "apiVersion"))];
    const [namespace, name, prefix] = ["namespace", "name", "generateName"].map((key) =>
      textAt(object, "metadata", key),
    );
    if (name && written.size === written.add(content).size) return [];
    const identity = `${group}/${kind} ${namespace && `${namespace}/`}${name}`;
    const words = [namespace, kind.toLowerCase(), name || prefix].filter(Boolean).join("_") || "object";
    const safe = words
      .toLowerCase()
      .replace(/[^a-z\d_.-]+|^\./g, "-")
      .slice(0, LONGEST_STEM);
    const stem = safe === words ? safe : `${safe}_${digestOf(words).slice(0, 6)}`;
    let path = `${stem}.yaml`;
    for (let number = 2; taken.has(path) || path === "kustomization.yaml"; number++) path = `${stem}_${number}.yaml`;
    taken.add(path);
    return { path, content, identity: name ? identity : undefined };
  });
}

/** kustomize refuses an object with no name, so one that has only a `generateName` is left out. */
export function kustomizationOf(files: ObjectFile[]): GeneratedFile {
  const resources = files.filter(({ identity }) => identity).map(({ path }) => path);
  return {
    path: "kustomization.yaml",
    content: HEADER + toYaml({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", resources }),
  };
}

function yamlOf(object: object, index: number, module: string): string {
  try {
    return toYaml(object);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(`object ${index + 1}: ${error.message.replace(/^toYaml /, "")}`, { file: module });
  }
}
