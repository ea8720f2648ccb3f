import type { ObjectMeta } from "../metadata.js";
import type { ApplyWith, Stored, StoredMetadata } from "../served.js";
import type {
  Abortable,
  Address,
  AnyKind,
  FactsOfKind,
  KindFor,
  Named,
  ObjectFor,
  ObjectOf,
  OptionalNamespace,
  RequiredNamespace,
  StoredOf,
  UntypedObject,
} from "./kinds.js";
import type { Patch, PatchType } from "./patches.js";
import type { ApiCall } from "./requests.js";

/** Reads and writes objects. A refusal throws `ApiError`, and an abort the signal's reason. */
export interface Client {
  create<T extends Named>(object: ObjectFor<T, "create">, options?: WriteOptions): Promise<Stored<T>>;
  /** Replaces an object. One that carries a `resourceVersion` is refused with a `Conflict` if it has changed since. */
  replace<T extends Named>(object: ObjectFor<T, "update">, options?: UpdateOptions): Promise<Stored<T>>;
  get<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "get">,
    address: NoInfer<Address<Scope>>,
  ): Promise<StoredOf<K>>;
  /** Every matching object, in one namespace or in all. Pages are fetched as they are needed. */
  list<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "list">,
    selection?: Selection & NoInfer<OptionalNamespace<Scope>>,
  ): AsyncIterable<StoredOf<K>>;
  /** An `ADDED` event for each matching object, and then every change, until the loop is left or the signal aborts. */
  watch<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "watch">,
    selection?: WatchOptions & NoInfer<OptionalNamespace<Scope>>,
  ): AsyncIterable<WatchEvent<StoredOf<K>>>;
  /** The object, once it exists and passes the test. Give a signal such as `AbortSignal.timeout(60_000)`. */
  waitFor<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "watch">,
    address: NoInfer<Address<Scope>>,
    test: (object: NoInfer<StoredOf<K>>) => boolean,
  ): Promise<StoredOf<K>>;
  /**
   * Sends a JSON Patch from `jsonPatch`, or the fields to change, of which `null` removes one. As with kubectl, those
   * go to a built-in kind as a strategic merge patch, which keeps the items of a list such as `containers` that it
   * does not name. To a custom kind they go as a merge patch, which sets a list whole.
   */
  patch<
    K extends AnyKind<Named>,
    Scope extends string,
    Lacks extends string,
    Type extends PatchType | undefined = undefined,
  >(
    kind: KindFor<K, Scope, Lacks, "patch">,
    address: NoInfer<Address<Scope>>,
    patch: NoInfer<Patch<ObjectOf<K>, FactsOfKind<K>, Type> | MetadataPatch>,
    options?: UpdateOptions & { type?: Type },
  ): Promise<StoredOf<K>>;
  /** Server-side apply: sets the fields that are given, and removes those that this manager gave before. */
  apply<K extends AnyKind<Named>, Scope extends string, Metadata, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "patch">,
    object: Applying<K, Scope, Metadata>,
    options: ApplyOptions,
  ): Promise<StoredOf<K>>;
  /** As `apply`, for the status of a kind that has that subresource. */
  applyStatus<K extends AnyKind<Named>, Scope extends string, Metadata, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "status">,
    object: Applying<K, Scope, Metadata>,
    options: ApplyOptions,
  ): Promise<StoredOf<K>>;
  /** Asks for an object to be deleted. Its finalizers may keep it for a while. */
  delete<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "delete">,
    address: NoInfer<Address<Scope>> & DeleteOptions,
  ): Promise<void>;
  /** Deletes the objects that a selector matches. To delete every object, say `all: true`. */
  deleteAll<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "deletecollection">,
    selection: DeleteAllOptions & NoInfer<RequiredNamespace<Scope>>,
  ): Promise<void>;
  /** Sets how many replicas an object is to have. Without a number, it only reads them. */
  scale<K extends AnyKind<Named>, Scope extends string, Lacks extends string>(
    kind: KindFor<K, Scope, Lacks, "scale">,
    address: NoInfer<Address<Scope>>,
    replicas?: number,
    options?: WriteOptions,
  ): Promise<Scale>;
  /** Deletes a pod unless a disruption budget forbids it, which throws `ApiError` with the code 429. */
  evict(pod: Address<"Namespaced"> & DeleteOptions): Promise<void>;
  /** The lines of a pod's log. */
  logs(pod: Address<"Namespaced"> & LogOptions): AsyncIterable<string>;
  /** Asks the server about a kind that has no generated types. The other methods take what it gives. */
  resource(apiVersion: string, kind: string, options?: Abortable): Promise<AnyKind<UntypedObject>>;
  /** Sends any request, such as one for `/version`. A JSON answer is parsed, and any other is text. */
  request(path: string, options?: ApiCall): Promise<unknown>;
}

export interface ClientOptions {
  /** Is given each of the server's warnings, such as of a deprecated version. By default each is logged once. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface WatchEvent<T> {
  type: "ADDED" | "MODIFIED" | "DELETED";
  object: T;
}

export interface Selection extends Abortable {
  /** Such as `team=web,tier!=cache`. */
  labelSelector?: string | undefined;
  /** Such as `status.phase=Running`. */
  fieldSelector?: string | undefined;
  /** How many objects one request asks for. The default is 500. */
  pageSize?: number | undefined;
}

export interface WatchOptions extends Selection {
  /** Is called once, after the events of the objects that were there at the start. */
  onListed?: (() => void) | undefined;
  /** Is given each failure that the watch outlasts. */
  onRetry?: ((error: unknown) => void) | undefined;
}

export interface WriteOptions extends Abortable {
  /** The name under which the server records who set each field. */
  fieldManager?: string | undefined;
  /** Has the server judge the request and store nothing. */
  dryRun?: boolean | undefined;
  /** What a field is that the server does not know. The default, `"error"`, keeps it from being dropped in silence. */
  unknownFields?: "error" | "warn" | "ignore" | undefined;
}

export interface UpdateOptions extends WriteOptions {
  /** Writes the status, and nothing else. */
  subresource?: "status" | undefined;
}

export interface ApplyOptions extends WriteOptions {
  fieldManager: string;
  /** Takes over fields that another manager owns, which is otherwise a `Conflict`. */
  force?: boolean | undefined;
}

export interface DeleteOptions {
  dryRun?: boolean | undefined;
  /** What happens to the objects that it owns. The default is `Background`, as for kubectl. */
  propagationPolicy?: "Background" | "Foreground" | "Orphan" | undefined;
  /** How long a pod has to stop. */
  gracePeriodSeconds?: number | undefined;
  /** Deletes it only if it still has these. */
  preconditions?: { uid?: string; resourceVersion?: string } | undefined;
}

export type DeleteAllOptions = Omit<Selection, "pageSize"> &
  Omit<DeleteOptions, "preconditions"> &
  ({ labelSelector: string } | { fieldSelector: string } | { all: true });

export interface LogOptions {
  /** A pod with several containers needs it. */
  container?: string | undefined;
  /** Goes on yielding until the container stops, the loop is left or the signal aborts. */
  follow?: boolean | undefined;
  /** Reads the log of the container's run before this one. */
  previous?: boolean | undefined;
  sinceSeconds?: number | undefined;
  tailLines?: number | undefined;
  /** Starts each line with its time. */
  timestamps?: boolean | undefined;
}

export interface Scale {
  metadata: StoredMetadata;
  /** How many replicas are wanted. */
  spec: { replicas: number };
  /** How many there are, and the labels of their pods. */
  status: { replicas: number; selector?: string };
}

/** What can be patched in any kind, even one that is still a type parameter. */
interface MetadataPatch {
  readonly metadata: { readonly [Key in "labels" | "annotations"]?: { readonly [key: string]: string | null } | null };
}

/** `Metadata` is the type of what was given. One that may hold a namespace is taken at its word until it is sent. */
type Applying<K, Scope, Metadata> = NoInfer<ApplyWith<ObjectOf<K>, FactsOfKind<K>> | ObjectOf<K>> & {
  metadata: Metadata;
} & NoInfer<{
    metadata: { [Key in Exclude<keyof Metadata, keyof (ObjectMeta & StoredMetadata)>]: never } & ([Scope] extends [
      "Namespaced",
    ]
      ? "namespace" extends keyof Metadata
        ? unknown
        : { namespace: string }
      : Metadata extends { namespace: string }
        ? OptionalNamespace<Scope>
        : unknown);
  }>;
