import { isObject } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { groupOf, readManifests, type Manifest } from "../manifests/index.js";
import type { Definition } from "../model/types.js";
import type { SourceFile } from "../sources/types.js";

type Resource = Record<string, unknown>;

/** The objects that are already in the cluster, which turn manifests into updates. */
export class StoredObjects {
  /** By group, kind and name, and then by namespace. */
  private readonly objects = new Map<string, Map<string, Resource>>();

  /** Throws `InputError` for an unreadable file: to go on would judge its updates as creates. */
  constructor(files: SourceFile[]) {
    for (const manifest of readManifests(files)) {
      if (manifest instanceof InputError) throw manifest;
      if (!manifest.name) continue;
      const namesakes = this.objects.get(keyOf(manifest)) ?? new Map<string, Resource>();
      this.objects.set(keyOf(manifest), namesakes.set(manifest.namespace, manifest.object));
    }
  }

  /** The object that a manifest would replace, in the manifest's own version and namespace. */
  find(manifest: Manifest, definition: Definition): Resource | undefined {
    const namesakes = this.objects.get(keyOf(manifest));
    if (!namesakes) return undefined;
    const { namespace, apiVersion } = manifest;
    const [first] = namesakes.values();
    // Where the namespace is left out, kubectl supplies one, so it pairs with the only candidate.
    const withoutNamespace = namesakes.size === 1 ? first : namesakes.get("default");
    const isClusterScoped = definition.resource?.scope === "Cluster";
    const old =
      namesakes.get(namespace) ?? (isClusterScoped ? first : namespace ? namesakes.get("") : withoutNamespace);
    if (!old || !isObject(old["metadata"])) return old;
    return { ...old, apiVersion, metadata: { ...old["metadata"], namespace: namespace || undefined } };
  }
}

function keyOf({ apiVersion, kind, name }: Manifest): string {
  return `${groupOf(apiVersion)}/${kind}/${name}`;
}
