import { keyOf } from "../client/collections.js";
import type { AnyKind, StoredOf } from "../client/kinds.js";
import type { Typed } from "../kind-types.js";
import type { ObjectMeta } from "../metadata.js";
import { toPlain } from "../objects.js";
import type { StoredMetadata } from "../served.js";

export interface CachedObject extends Typed {
  metadata: ObjectMeta & StoredMetadata;
}

/** The last that the controller has heard of the kinds that it watches. It gives copies, and may be a moment behind. */
export interface ControllerCache {
  get<K extends AnyKind>(kind: K, address: { name: string; namespace?: string | undefined }): StoredOf<K> | undefined;
  list<K extends AnyKind>(kind: K, selection?: { namespace?: string | undefined }): StoredOf<K>[];
}

export class ObjectCache implements ControllerCache {
  readonly #kinds: Map<string, Map<string, CachedObject>>;

  constructor(kinds: readonly AnyKind[]) {
    this.#kinds = new Map(
      kinds.map(({ apiVersion, kind }) => [`${apiVersion} ${kind}`, new Map<string, CachedObject>()]),
    );
  }

  /** By `namespace/name`. */
  objectsOf({ apiVersion, kind }: Typed): Map<string, CachedObject> {
    const objects = this.#kinds.get(`${apiVersion} ${kind}`);
    if (!objects) throw new TypeError(`The controller does not watch ${kind}. Add it to owns, or ask the client.`);
    return objects;
  }

  get<K extends AnyKind>(
    kind: K,
    { name, namespace }: { name: string; namespace?: string | undefined },
  ): StoredOf<K> | undefined {
    const key = keyOf({ metadata: { name, namespace: kind.scope === "Namespaced" ? namespace : undefined } });
    return toPlain(this.objectsOf(kind).get(key)) as StoredOf<K> | undefined;
  }

  list<K extends AnyKind>(kind: K, { namespace }: { namespace?: string | undefined } = {}): StoredOf<K>[] {
    const objects = Array.from(this.objectsOf(kind).values());
    return toPlain(objects.filter(({ metadata }) => !namespace || metadata.namespace === namespace)) as StoredOf<K>[];
  }
}
