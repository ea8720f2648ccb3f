// Which kind of patch a value is sent as.
import type { Input } from "../input.js";
import { getOwn, isObject, toPlain } from "../objects.js";
import type { JsonPatchBuilder, JsonPatchOperation } from "../patch.js";
import type { FactsAt, NamedIn } from "../served.js";
import type { ApiCall } from "./requests.js";

/** The groups of Kubernetes' own kinds that end in `.k8s.io`. Others that do, such as the Gateway API's, are CRDs. */
const BUILTIN_GROUPS = [
  "admissionregistration",
  "apiextensions",
  "apiregistration",
  "certificates",
  "coordination",
  "discovery",
  "events",
  "flowcontrol.apiserver",
  "internal.apiserver",
  "networking",
  "node",
  "rbac.authorization",
  "resource",
  "scheduling",
  "storage",
  "storagemigration",
] as const;

/** A CRD's group must have a dot. */
type IsBuiltin<ApiVersion> = ApiVersion extends `${(typeof BUILTIN_GROUPS)[number]}.k8s.io/${string}`
  ? true
  : ApiVersion extends `${string}.${string}`
    ? false
    : true;

function isBuiltin(apiVersion: string): boolean {
  return !apiVersion.includes(".") || BUILTIN_GROUPS.some((group) => apiVersion.startsWith(`${group}.k8s.io/`));
}

export type PatchType = "merge" | "strategic";

/** What `patch` takes for objects of type `T`, when its option `type` is `Type`. */
export type Patch<T, Facts, Type = undefined> =
  | JsonPatchBuilder<T>
  | readonly JsonPatchOperation[]
  | (Type extends "merge"
      ? MergePatch<T, unknown>
      : IsBuiltin<FactsAt<T, "apiVersion">> extends true
        ? StrategicPatch<T, FactsAt<Facts, "fields">>
        : MergePatch<T, FactsAt<Facts, "fields">>);

/** The member that a list is found to be missing is the compiler's message. */
type MergePatch<T, Node> = T extends readonly unknown[]
  ? "~keys" extends keyof Node
    ? readonly [] | { 'this would remove the other items: use apply, or pass { type: "merge" }': never }
    : Input<T>
  : T extends string
    ? T
    : T extends object
      ? { readonly [Key in keyof T]?: MergePatch<T[Key], FactsAt<Node, Key>> | null | undefined }
      : T;

type StrategicPatch<T, Node> = T extends readonly (infer Item)[]
  ? "~keys" extends keyof Node
    ? readonly StrategicItem<Item, Node>[]
    : readonly (Input<Item> | (Item & { readonly $patch: "delete" }))[]
  : T extends string
    ? T
    : T extends object
      ? { readonly [Key in keyof T]?: StrategicPatch<T[Key], FactsAt<Node, Key>> | null | undefined }
      : T;

type StrategicItem<Item, Node> = StrategicPatch<Item, Node> & {
  readonly [Key in NamedIn<Node, "~keys", Item>]: Exclude<Item[Key], undefined>;
} & { readonly $patch?: "delete" };

export function patchCall(apiVersion: string, patch: unknown, type: PatchType | undefined): ApiCall {
  const build = getOwn(patch, "build");
  const body = typeof build === "function" ? (build as () => unknown)() : patch;
  const call = (word: string, body: unknown): ApiCall => ({
    method: "PATCH",
    contentType: `application/${word}-patch+json`,
    body,
  });
  if (Array.isArray(body)) return call("json", body);
  if (type ? type === "merge" : !isBuiltin(apiVersion)) return call("merge", body);
  return call("strategic-merge", withEmptyListsCleared(toPlain(body)));
}

/** An empty list would merge into the stored one and change nothing, which nobody means by it. */
function withEmptyListsCleared(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withEmptyListsCleared) : null;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withEmptyListsCleared(child)]));
}
