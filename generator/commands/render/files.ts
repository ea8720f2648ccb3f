import { serialized, toPlain } from "../../../runtime/objects.js";
import { toYaml } from "../../../runtime/yaml/write.js";
import { digestOf } from "../../base/digest.js";
import { InputError } from "../../base/errors.js";
import type { GeneratedFile } from "../../base/files.js";
import { addIfNew, distinctBy } from "../../base/lists.js";
import { readDocuments } from "../../documents/index.js";
import { fileOfText } from "../../documents/text.js";
import { groupOf } from "../../manifests/read.js";
import { textAt } from "../../base/values.js";
import { EXPORT_HINT } from "./load.js";

const HEADER = "# Written by `crd-gen render`. Edit the module that it comes from.\n";
const LONGEST_STEM = 200;
const LOCAL_CONFIG = "config.kubernetes.io/local-config";

export const KUSTOMIZATION = "kustomization.yaml";

export interface ObjectFile extends GeneratedFile {
  identity: string;
}

/** Such as `apps/Deployment shop/web`. */
export function identityOf(object: unknown): string {
  const [group, namespace] = [groupOf(textAt(object, "apiVersion")), textAt(object, "metadata", "namespace")];
  const name = textAt(object, "metadata", "name");
  return `${group && `${group}/`}${textAt(object, "kind")} ${namespace && `${namespace}/`}${name}`;
}

/** A file for each object, named after it so that adding one object renames no other. The same object twice counts once. */
export function objectFiles(exported: object[], module: string): ObjectFile[] {
  const taken = new Set([KUSTOMIZATION]);
  const objects = exported.flatMap((object, index) => objectsOf(object, yamlOf(object, index, module), module));
  // An empty folder would have a GitOps controller delete everything that the last run wrote.
  if (objects.length === 0) throw new InputError("exports no objects", { file: module, hint: EXPORT_HINT });
  return distinctBy(objects, ({ yaml }) => yaml).map(({ object, yaml }) => {
    const [namespace, name, prefix] = ["namespace", "name", "generateName"].map((key) =>
      textAt(object, "metadata", key),
    );
    if (!name && prefix) {
      throw new InputError(`exports ${identityOf(object)}${prefix} with no name, which kustomize cannot deploy`, {
        file: module,
        hint: "Give it a name in the place of generateName.",
      });
    }
    if (!["", "false"].includes(textAt(object, "metadata", "annotations", LOCAL_CONFIG))) {
      throw new InputError(`exports ${identityOf(object)} as local configuration, which kustomize does not deploy`, {
        file: module,
        hint: `Remove its annotation ${LOCAL_CONFIG}, or do not export it.`,
      });
    }
    const words = [namespace, textAt(object, "kind").toLowerCase(), name].filter(Boolean).join("_") || "object";
    const safe = words
      .toLowerCase()
      .replace(/[^a-z\d_.-]+|^\./g, "-")
      .slice(0, LONGEST_STEM);
    const stem = safe === words ? safe : `${safe}_${digestOf(words).slice(0, 6)}`;
    let path = `${stem}.yaml`;
    for (let number = 2; !addIfNew(taken, path); number++) path = `${stem}_${number}.yaml`;
    return { path, content: HEADER + yaml, identity: identityOf(object) };
  });
}

export function kustomizationOf(files: ObjectFile[]): GeneratedFile {
  const resources = files.map(({ path }) => path);
  return {
    path: KUSTOMIZATION,
    content: HEADER + toYaml({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", resources }),
  };
}

/** The items of a List, as kubectl finds them, or else the object itself. Each is as `toJSON` gives it. */
function objectsOf(object: object, yaml: string, module: string): { object: unknown; yaml: string }[] {
  if (!textAt(serialized(object), "kind").endsWith("List")) return [{ object: toPlain(object), yaml }];
  return readDocuments(fileOfText(yaml, module)).map(({ value }) => ({ object: value, yaml: toYaml(value as object) }));
}

function yamlOf(object: object, index: number, module: string): string {
  try {
    return toYaml(object);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(`object ${index + 1}: ${error.message}`, { file: module });
  }
}
