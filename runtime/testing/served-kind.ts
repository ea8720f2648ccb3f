import { fieldAt, type FieldSet, NO_FIELDS, union } from "../apply/field-set.js";
import { type Shape, shapeOf } from "../apply/shape.js";
import { isEqual } from "../apply/values.js";
import { encoded } from "../defaults/encoding.js";
import { ROOT_TYPES } from "../defaults/go-types.js";
import { withDefaults } from "../defaults/index.js";
import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";
import type { Issue } from "../result.js";
import { nodeOf } from "../schema.js";
import type { KindTable } from "../table.js";
import { apiVersionOf } from "../validate/kind.js";
import { ANYTHING, Compiler, type Reader } from "../validate/reader.js";
import { Run } from "../validate/run.js";
import { builtinTraits, customTraits, type Traits } from "./builtin-traits.js";
import { type ClusterObject, stepsOf, valueAt, withMetadata } from "./objects.js";
import type { RefusedKind } from "./refusals.js";

const ALL_VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

/** A field of a DaemonSet's spec inside the server, which `apps/v1` shows as this annotation. */
export const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

const kinds = /* @__PURE__ */ new WeakMap<KindTable, ServedKind>();

/** Clusters share these, so that only the first has to prepare a kind's schema. */
export function servedKind(table: KindTable): ServedKind {
  let kind = kinds.get(table);
  if (!kind) kinds.set(table, (kind = new ServedKind(table)));
  return kind;
}

export interface Decoded {
  /** Pruned, and with its defaults. */
  object: ClusterObject;
  unknownFields: string[];
  /** Values that Go cannot read, which the object is of no use with. */
  faults: Issue[];
}

/** What the cluster knows of a kind. It holds none of its objects. */
export class ServedKind {
  readonly table: KindTable;
  readonly apiVersion: string;
  /** Its group and plural, which is how most refusals name it. */
  readonly resource: RefusedKind;
  readonly isNamespaced: boolean;
  readonly verbs: string[];
  readonly traits: Traits;
  readonly shape: Shape;
  readonly goType: string | undefined;
  /** What the fields of a new object are compared with. */
  readonly blank: ClusterObject;
  readonly #reader: Reader;

  constructor(table: KindTable) {
    const { group, kind, plural, builtin, parts = [], serving } = table;
    this.table = table;
    this.apiVersion = apiVersionOf(table);
    this.resource = { group, kind: plural };
    this.isNamespaced = table.scope === "Namespaced";
    this.verbs = serving?.verbs ?? ALL_VERBS;
    this.traits = builtin ? builtinTraits(kind) : customTraits(serving?.selectableFields ?? []);
    this.shape = shapeOf(table);
    this.goType = builtin ? getOwn(ROOT_TYPES, `${this.apiVersion} ${kind}`) : undefined;
    const zero = encoded({ apiVersion: this.apiVersion, kind, metadata: {} }, this.goType);
    // A `false` that is always written is a default, which a blank object has yet to be given.
    this.blank = mapped(this.shape, zero, (_, value) => (value === false ? undefined : value)) as ClusterObject;
    const root = nodeOf(table.schema);
    const identity = { apiVersion: ANYTHING, kind: ANYTHING, metadata: { metadata: "object" } } as const;
    const undeclared = table.keepsUnknownFields ? "kept" : "pruned";
    const compiler = new Compiler(builtin ? "builtin" : "custom", parts, undeclared);
    this.#reader = compiler.readerOf({ ...root, properties: { ...root.properties, ...identity } });
  }

  /** Whether this is the built-in kind of that name. */
  is(kind: string): boolean {
    return this.table.builtin === true && this.table.kind === kind;
  }

  /** The fields that a write to the object itself, or to its status, cannot own. */
  ignoredBy(subresource: string): FieldSet {
    if (!this.table.statusSubresource) return NO_FIELDS;
    // These two discard metadata that is written to their status, and record its manager all the same.
    const kept = this.is("ResourceClaim") || this.is("ServiceCIDR") ? ["spec"] : this.traits.keptByStatus;
    const paths = subresource === "status" ? kept : ["status"];
    return paths.map((path) => fieldAt(stepsOf(path))).reduce(union);
  }

  decode(source: PlainObject): Decoded {
    const run = new Run("error", this.table.kind === "Secret");
    const read = this.#reader.readFields(source, run);
    run.findings = run.findings.filter(({ stage }) => stage === "decoding");
    const { issues } = run.result(read);
    const faults = issues.filter(({ reason }) => reason !== "UnknownField");
    return {
      object: faults.length > 0 ? this.blank : this.#defaulted(read),
      unknownFields: issues.filter(({ reason }) => reason === "UnknownField").map(({ field }) => field),
      faults,
    };
  }

  /** An object as it comes back from storage, where a built-in kind's empty list cannot be told from none. */
  asStored(object: ClusterObject): ClusterObject {
    const withoutEmpty = ({ node }: Shape, value: unknown): unknown =>
      node.type === "array" && isEqual(value, []) ? undefined : value;
    const read = this.table.builtin
      ? this.#defaulted(mapped(this.shape, object, withoutEmpty) as PlainObject)
      : this.decode(object).object;
    return withMetadata(read, { deletionGracePeriodSeconds: object.metadata.deletionGracePeriodSeconds });
  }

  #defaulted(read: PlainObject): ClusterObject {
    const { kind, release, builtin } = this.table;
    const object = withDefaults({ ...read, apiVersion: this.apiVersion, kind }, release) as ClusterObject;
    if (this.is("DaemonSet")) {
      const annotations = { [TEMPLATE_GENERATION]: "0", ...object.metadata.annotations };
      return withMetadata(object, { annotations });
    }
    if (this.is("Scale") && valueAt(object, "spec.replicas") === 0) return { ...object, spec: {} };
    if (builtin) return object;
    return mapped(this.shape, object, ({ node }, value) =>
      node.embeddedResource && getOwn(value, "metadata")
        ? { ...(value as object), metadata: encoded(getOwn(value, "metadata"), "meta.v1.ObjectMeta") }
        : value,
    ) as ClusterObject;
  }
}

/** A copy in which each value that the schema describes has been through `change`. `undefined` removes a field. */
function mapped(shape: Shape, given: unknown, change: (shape: Shape, value: unknown) => unknown): unknown {
  const value = change(shape, given);
  const { items, properties, additionalProperties } = shape.node;
  if (Array.isArray(value) && items) return value.map((item) => mapped(shape.item, item, change) ?? null);
  if (!isObject(value) || !(properties ?? additionalProperties)) return value;
  const copy: PlainObject = {};
  for (const name of Object.keys(value)) {
    const child = mapped(shape.field(name), value[name], change);
    if (child !== undefined) setOwn(copy, name, child);
  }
  return copy;
}
