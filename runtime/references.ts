import type { OwnerReference } from "./metadata.js";

/** What a reference needs of the object that it points at. */
interface Referable {
  apiVersion?: string | undefined;
  kind?: string | undefined;
  metadata?: { name?: string | undefined; namespace?: string | undefined } | undefined;
}

export interface RefOptions {
  /**
   * By default a reference has the object's namespace, if the object has one. Pass `false` for a field that has no
   * `namespace`, and `true` for one that requires it.
   */
  namespace?: boolean;
}

export interface KindRefOptions extends RefOptions {
  /** Also names the object's API group, under the key that the field has for it. */
  groupAs?: "apiVersion" | "apiGroup" | "group";
}

/** A reference by name. `~target` exists only for the compiler, which matches it with the field's. */
export type Ref<Resource, Options = unknown> = { name: string; "~target"?: TargetOf<Resource> } & NamespaceOf<Options>;

/** A reference by kind and name. */
export type KindRef<Resource, Options = unknown> = Ref<Resource, Options> & {
  kind: Resource extends { kind: infer Kind extends string } ? Kind : string;
} & (Options extends { groupAs: infer Key extends string } ? { [Name in Key]: string } : unknown);

/** `<group>/<Kind>`. An object whose type does not say what it is fits every field. */
type TargetOf<Resource> = Resource extends { apiVersion: infer ApiVersion; kind: infer Kind extends string }
  ? string extends ApiVersion | Kind
    ? never
    : `${ApiVersion extends `${infer Group}/${string}` ? Group : "core"}/${Kind}`
  : never;

type NamespaceOf<Options> = Options extends { namespace: true }
  ? { namespace: string }
  : Options extends { namespace: false }
    ? unknown
    : { namespace?: string };

/** The index that `resources.map(refTo)` passes in the place of options. It is ignored. */
type MapIndex = number;

function optionsIn(argument: KindRefOptions | MapIndex | undefined): KindRefOptions {
  return typeof argument === "object" ? argument : {};
}

/** `{ name }`, with `namespace` if the object has one. It compiles only in a field that may point at that kind. */
export function refTo<const Resource extends Referable, const Options extends RefOptions = RefOptions>(
  resource: Resource,
  options?: Options | MapIndex,
): NoInfer<Ref<Resource, Options>> {
  const wantsNamespace = optionsIn(options).namespace;
  const { name, namespace } = resource.metadata ?? {};
  const subject = resource.kind ?? "object";
  if (!name) throw new TypeError(`Cannot refer to this ${subject}: it has no metadata.name.`);
  if (!namespace && wantsNamespace) {
    throw new TypeError(`Cannot refer to ${subject} "${name}" with a namespace: it has no metadata.namespace.`);
  }
  // Crossplane looks for a ProviderConfig beside the resource, and its references have no such field.
  const hasNamespace = wantsNamespace ?? resource.kind !== "ProviderConfig";
  return (namespace && hasNamespace ? { name, namespace } : { name }) as Ref<Resource, Options>;
}

/** As `refTo`, with `kind` too, for a field that may point at several kinds. */
export function kindRefTo<const Resource extends Referable, const Options extends KindRefOptions = RefOptions>(
  resource: Resource,
  options?: Options | MapIndex,
): NoInfer<KindRef<Resource, Options>> {
  const { apiVersion, kind } = resource;
  if (!apiVersion || !kind) throw new TypeError("Cannot refer to this object by kind: it lacks apiVersion or kind.");
  const group = apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0));
  const { groupAs } = optionsIn(options);
  const groupField = groupAs && { [groupAs]: groupAs === "apiVersion" ? apiVersion : group };
  return { ...groupField, kind, ...refTo(resource, options) } as KindRef<Resource, Options>;
}

/** What a reference to a key needs of a Secret or a ConfigMap. */
interface Keyed extends Referable {
  kind: "Secret" | "ConfigMap";
  data?: object | undefined;
  stringData?: object | undefined;
  binaryData?: object | undefined;
}

type KeysIn<Entries> = Entries extends object ? keyof Entries & string : never;

/** The keys that an object's type names, or any string where it names none. */
type KeyOf<Resource extends Keyed> =
  KeysIn<Resource[keyof Resource & ("data" | "stringData" | "binaryData")]> extends infer Key
    ? [Key] extends [never]
      ? string
      : Key
    : never;

/** A reference to one key of a Secret or a ConfigMap. */
export type KeyRef<Resource extends Keyed, Options = unknown> = {
  name: string;
  key: string;
  "~target"?: `core/${Resource["kind"]}`;
} & (Options extends { namespace: true } ? { namespace: string } : unknown);

/**
 * `{ name, key }`, for a field such as `secretKeyRef`. It throws if the object has entries and this key is not among
 * them. Pass `{ namespace: true }` for a field that also takes the namespace.
 */
export function keyRefTo<const Resource extends Keyed, const Options extends RefOptions = RefOptions>(
  resource: Resource,
  key: KeyOf<Resource> & string,
  options?: Options,
): NoInfer<KeyRef<Resource, Options>> {
  const reference: { name: string } = refTo(resource, { namespace: options?.namespace ?? false });
  const keys = Object.keys({ ...resource.data, ...resource.stringData, ...resource.binaryData });
  if (keys.length > 0 && !keys.includes(key)) {
    throw new TypeError(`${resource.kind} "${reference.name}" has no key "${key}". It has ${keys.join(", ")}.`);
  }
  return { ...reference, key } as KeyRef<Resource, Options>;
}

/**
 * An entry for `metadata.ownerReferences`, so that the object is deleted with its owner. The owner must have come from
 * the server. An object has at most one controller, so pass `{ controller: false }` for each further owner.
 */
export function ownerRefTo(
  owner: { apiVersion: string; kind: string; metadata: { name?: string | undefined; uid?: string | undefined } },
  options?: { controller?: boolean; blockOwnerDeletion?: boolean } | MapIndex,
): OwnerReference {
  const {
    apiVersion,
    kind,
    metadata: { name, uid },
  } = owner;
  if (!name || !uid) throw new TypeError(`This ${kind} cannot be an owner, as it has no uid. Read it from the server.`);
  const { controller = true, blockOwnerDeletion = controller } = typeof options === "object" ? options : {};
  return { apiVersion, kind, name, uid, controller, blockOwnerDeletion };
}
