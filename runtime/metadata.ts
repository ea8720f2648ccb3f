import type { Builder, ListBuilder, Update } from "./builder-types.js";
import type { Input } from "./input.js";

export type StringMap = { [key: string]: string };

/** The metadata of any object. The times and managed fields that the server adds are read with `serverMetadata`. */
export type ObjectMeta<Annotations extends StringMap = StringMap> = {
  /** Unique among objects of its kind in a namespace. It cannot be changed. */
  name?: string;
  /** A prefix from which the server makes a name, when none is given. */
  generateName?: string;
  /** Left out, it is the namespace of the request. Cluster-scoped kinds have none. */
  namespace?: string;
  /** Pairs that selectors can match. */
  labels?: StringMap;
  /** Notes for tools and controllers. Selectors cannot match them. */
  annotations?: Annotations;
  /** Deletion waits until each of these has been removed. */
  finalizers?: string[];
  /** The object is collected once all of its owners are gone. */
  ownerReferences?: OwnerReference[];
  /** Set by the server. It tells this object from earlier ones with the same name. */
  uid?: string;
  /** Set by the server. Send it back with an update to detect a conflicting one. */
  resourceVersion?: string;
  /** Set by the server. It rises with each change to the desired state. */
  generation?: number;
  /** Set by the server once deletion has begun. */
  deletionGracePeriodSeconds?: number;
  /** No longer set by the server. */
  selfLink?: string;
};

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  /** Whether this owner manages the object. At most one does. */
  controller?: boolean;
  /** Whether foreground deletion of the owner waits for this object. */
  blockOwnerDeletion?: boolean;
}

export interface ListMeta {
  /** The state of the collection that the list shows. A watch can start from it. */
  resourceVersion?: string;
  /** The token that asks for the next page. */
  continue?: string;
  /** How many items the later pages hold. */
  remainingItemCount?: number;
  /** No longer set by the server. */
  selfLink?: string;
}

export interface ObjectMetaBuilder<Root, Annotations extends StringMap = StringMap> extends Builder<
  ObjectMeta<Annotations>,
  Root
> {
  /** Sets `name`. */
  withName(value: Update<string>): Root;
  /** Sets `generateName`. */
  withGenerateName(value: Update<string>): Root;
  /** Sets `namespace`. */
  withNamespace(value: Update<string>): Root;
  /** Sets `labels`. */
  withLabels(value: Update<StringMap>): Root;
  /** Merges into `labels`. */
  withLabelsMixin(entries: Input<StringMap>): Root;
  /** Sets `annotations`. */
  withAnnotations(value: Update<Annotations>): Root;
  /** Merges into `annotations`. */
  withAnnotationsMixin(entries: Annotations | Input<Annotations>): Root;
  /** Sets `finalizers`. */
  withFinalizers(value: Update<string[]>): Root;
  /** Appends to `finalizers`. */
  withFinalizersMixin(items: readonly string[]): Root;
  /** Sets `ownerReferences`. */
  withOwnerReferences(value: Update<OwnerReference[]>): Root;
  /** Appends to `ownerReferences`. */
  withOwnerReferencesMixin(items: Input<OwnerReference[]>): Root;
  /** Enters `ownerReferences`. */
  readonly ownerReferences: ListBuilder<OwnerReferenceBuilder<Root>>;
  /** Sets `uid`, which is otherwise the server's to set. */
  withUid(value: Update<string>): Root;
  /** Sets `resourceVersion`, which makes an update fail if the object has changed since. */
  withResourceVersion(value: Update<string>): Root;
  /** Sets `generation`, which is otherwise the server's to set. */
  withGeneration(value: Update<number>): Root;
  /** Sets `creationTimestamp`, in RFC 3339. The server overwrites it. */
  withCreationTimestamp(value: Update<string>): Root;
  /** Sets `deletionTimestamp`, in RFC 3339. The server overwrites it. */
  withDeletionTimestamp(value: Update<string>): Root;
  /** Sets `deletionGracePeriodSeconds`. The server overwrites it. */
  withDeletionGracePeriodSeconds(value: Update<number>): Root;
  /** Sets `selfLink`. The server clears it. */
  withSelfLink(value: Update<string>): Root;
}

export interface OwnerReferenceBuilder<Root> extends Builder<OwnerReference, Root> {
  /** Sets `apiVersion`. */
  withApiVersion(value: Update<string>): Root;
  /** Sets `kind`. */
  withKind(value: Update<string>): Root;
  /** Sets `name`. */
  withName(value: Update<string>): Root;
  /** Sets `uid`. */
  withUid(value: Update<string>): Root;
  /** Sets `controller`. */
  withController(value: Update<boolean>): Root;
  /** Sets `blockOwnerDeletion`. */
  withBlockOwnerDeletion(value: Update<boolean>): Root;
}
