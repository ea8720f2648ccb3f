// What etcd is to the server: objects by key, one counter of versions, and the latest changes.
import { type ClusterObject, withMetadata } from "./objects.js";
import type { ServedKind } from "./served-kind.js";

/** A watch that starts further back than this many changes is told that its version is too old. */
const KEPT_CHANGES = 10_000;

export interface StoreChange {
  kind: ServedKind;
  version: number;
  /** A create has none. */
  before: ClusterObject | undefined;
  /** A delete has none. */
  after: ClusterObject | undefined;
}

export interface Held {
  kind: ServedKind;
  object: ClusterObject;
}

type Key = { name?: string | undefined; namespace?: string | undefined };

export class ObjectStore {
  version: number = 1;
  readonly listeners: Set<(change: StoreChange) => void> = new Set();
  readonly #objects = new Map<ServedKind, Map<string, ClusterObject>>();
  /** An object that has been deleted stays here as `undefined`. */
  readonly #byUid = new Map<string, Held | undefined>();
  readonly #dependents = new Map<string, Set<string>>();
  #changes: StoreChange[] = [];

  get(kind: ServedKind, key: Key): ClusterObject | undefined {
    return this.#objects.get(kind)?.get(keyText(key));
  }

  /** In the order of their keys. */
  list(kind: ServedKind, namespace: string = ""): ClusterObject[] {
    const objects = this.#objects.get(kind) ?? new Map<string, ClusterObject>();
    const keys = Array.from(objects.keys()).filter((key) => !namespace || key.startsWith(`${namespace}/`));
    return keys.sort().map((key) => objects.get(key) as ClusterObject);
  }

  byUid(uid: string): Held | undefined {
    return this.#byUid.get(uid);
  }

  wasDeleted(uid: string): boolean {
    return this.#byUid.has(uid) && !this.#byUid.get(uid);
  }

  /** The uids of the objects that name an owner. */
  dependentsOf(uid: string): string[] {
    return Array.from(this.#dependents.get(uid) ?? []);
  }

  /** Gives the object its version. */
  put(kind: ServedKind, object: ClusterObject): ClusterObject {
    const after = withMetadata(object, { resourceVersion: String(this.version + 1) });
    this.#change(kind, object.metadata, after);
    return after;
  }

  remove(kind: ServedKind, { metadata }: ClusterObject): void {
    this.#change(kind, metadata, undefined);
  }

  /** Nothing, if some of them are no longer kept. */
  changesSince(version: number): StoreChange[] | undefined {
    const start = this.#changes.length - (this.version - Math.max(version, 1));
    return start < 0 ? undefined : this.#changes.slice(start);
  }

  #change(kind: ServedKind, key: ClusterObject["metadata"], after: ClusterObject | undefined): void {
    const objects = this.#objects.get(kind) ?? new Map<string, ClusterObject>();
    const before = objects.get(keyText(key));
    const { uid = "" } = key;
    this.#objects.set(kind, objects);
    if (after) objects.set(keyText(key), after);
    else objects.delete(keyText(key));
    this.#byUid.set(uid, after && { kind, object: after });
    for (const owner of before?.metadata.ownerReferences ?? []) this.#dependents.get(owner.uid)?.delete(uid);
    for (const owner of after?.metadata.ownerReferences ?? []) {
      this.#dependents.set(owner.uid, (this.#dependents.get(owner.uid) ?? new Set<string>()).add(uid));
    }
    const change = { kind, version: ++this.version, before, after };
    if (this.#changes.push(change) >= 2 * KEPT_CHANGES) this.#changes = this.#changes.slice(KEPT_CHANGES);
    for (const listener of this.listeners) listener(change);
  }
}

function keyText({ namespace = "", name = "" }: Key): string {
  return `${namespace}/${name}`;
}
