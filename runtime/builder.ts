import { builderMembers } from "./builder-names.js";
import type { BuildOptions } from "./builder-types.js";
import { fieldName, getOwn, isObject, setOwn, toPlain } from "./objects.js";
import type { Path } from "./result.js";
import { nodeOf, type Schema, type SchemaNode } from "./schema.js";

/** Where a builder stands in the object that it is building. */
interface BuilderCursor {
  /** Never changed, and never handed out, so builders can share its parts. */
  object: unknown;
  path: Path;
  /** The root builder of another object. */
  restart: (object: unknown) => object;
}

type BuilderEdit = (old: unknown) => unknown;
type BuilderStep = { [CURSOR]: BuilderCursor };

const CURSOR: unique symbol = /* @__PURE__ */ Symbol("cursor");
const prototypes = /* @__PURE__ */ new WeakMap<SchemaNode, object>();

/** The one implementation of every generated builder interface. `check` throws for an object that is not valid. */
export function startBuilder(
  schema: Schema,
  start: unknown,
  check?: (object: unknown, options?: BuildOptions) => unknown,
): object {
  const restart = (object: unknown): object => {
    const builder = stepAt(nodeOf(schema), { object, path: [], restart });
    const build = (options?: BuildOptions): unknown => {
      check?.(object, options);
      return toPlain(object);
    };
    define(builder, "apply", { value: (steps: (builder: object) => unknown) => steps(builder) });
    return define(builder, "build", { value: build });
  };
  return restart(start);
}

function stepAt(node: SchemaNode, cursor: BuilderCursor): object {
  const element = elementOf(node);
  if (!element) return define(Object.create(prototypeOf(node)) as object, CURSOR, { value: cursor });
  const at = (key: string | number): object => {
    if (node.items) checkIndex(key, cursor);
    return stepAt(element, { ...cursor, path: [...cursor.path, node.items ? key : String(key)] });
  };
  return define(node.block ? at(0) : {}, "at", { value: at });
}

function checkIndex(index: unknown, { object, path }: BuilderCursor): void {
  const list = path.reduce(childOf, object);
  const length = Array.isArray(list) ? list.length : 0;
  if (Number.isInteger(index) && (index as number) >= 0 && (index as number) <= length) return;
  throw new RangeError(
    `${fieldName(path)} has ${String(length)} items, so at() takes 0 to ${String(length)}, not ${String(index)}`,
  );
}

function prototypeOf(node: SchemaNode): object {
  let prototype = prototypes.get(node);
  if (prototype) return prototype;
  prototypes.set(node, (prototype = {}));
  const method = (name: string, change: (...values: unknown[]) => [key: string, change: BuilderEdit]): void => {
    define(prototype, name, {
      value(this: BuilderStep, ...values: unknown[]): object {
        const { object, path, restart } = this[CURSOR];
        const [key, apply] = change(...values);
        return restart(changed(object, [...path, key], apply));
      },
    });
  };
  const fields = new Map(Object.entries(fieldsOf(node)).map(([name, schema]) => [name, nodeOf(schema)]));
  const abilities = [...fields].map(([name, field]) => ({ name, mixin: takesMixin(field), enter: canEnter(field) }));

  method("with", (key, value) => [String(key), replacement(value, fields.get(String(key)))]);
  for (const [name, { set, mixin, enter }] of builderMembers(abilities)) {
    const field = fields.get(name) as SchemaNode;
    if (set) method(set, (value) => [name, replacement(value, field)]);
    if (mixin) method(mixin, (value) => [name, (old) => mixed(old, toPlain(value))]);
    if (enter === undefined) continue;
    define(prototype, enter, {
      get(this: BuilderStep): object {
        return stepAt(field, { ...this[CURSOR], path: [...this[CURSOR].path, name] });
      },
    });
  }
  return prototype;
}

function replacement(value: unknown, field: SchemaNode | undefined): BuilderEdit {
  return (old) => {
    const next = toPlain(typeof value === "function" ? (value as BuilderEdit)(toPlain(old)) : value);
    return field?.block && isObject(next) ? [next] : next;
  };
}

function mixed(old: unknown, addition: unknown): unknown {
  if (Array.isArray(addition)) return Array.isArray(old) ? old.concat(addition) : addition;
  return isObject(addition) ? { ...(isObject(old) && old), ...addition } : old;
}

/** A copy with one value changed. Missing parents are created, unless the change is a removal. */
function changed(parent: unknown, [key, ...rest]: Path, change: BuilderEdit): unknown {
  if (key === undefined) return change(parent);
  const old = childOf(parent, key);
  const next = changed(old, rest, change);
  if (next === old) return parent;
  const copy =
    typeof key === "number" ? (Array.isArray(parent) ? parent.slice() : []) : { ...(isObject(parent) && parent) };
  if (next === undefined) Reflect.deleteProperty(copy, key);
  else setOwn(copy, String(key), next);
  return copy;
}

function childOf(parent: unknown, key: string | number): unknown {
  return typeof parent === "object" && parent ? getOwn(parent, String(key)) : undefined;
}

function elementOf(node: SchemaNode): SchemaNode | undefined {
  const element = node.items ?? (node.properties ? undefined : node.additionalProperties);
  return element && nodeOf(element);
}

function takesMixin(node: SchemaNode): boolean {
  return !!elementOf(node) || (node.type === "object" && !!node.preserveUnknown && !node.properties && !node.metadata);
}

function canEnter(node: SchemaNode, outer: SchemaNode[] = []): boolean {
  const element = elementOf(node);
  if (element) return !outer.includes(node) && canEnter(element, [...outer, node]);
  return !node.setWhole && (node.metadata ? node.metadata === "object" : !!node.properties);
}

function fieldsOf(node: SchemaNode): { [name: string]: Schema } {
  if (!node.metadata) return node.properties ?? {};
  const scalars = (names: string): { [name: string]: Schema } =>
    Object.fromEntries(names.split(" ").map((name) => [name, {}]));
  return {
    ...scalars("name generateName namespace uid resourceVersion generation selfLink"),
    ...scalars("creationTimestamp deletionTimestamp deletionGracePeriodSeconds"),
    labels: { additionalProperties: {} },
    annotations: { additionalProperties: {} },
    finalizers: { items: {} },
    ownerReferences: { items: { properties: scalars("apiVersion kind name uid controller blockOwnerDeletion") } },
  };
}

function define(target: object, key: PropertyKey, descriptor: PropertyDescriptor): object {
  return Object.defineProperty(target, key, descriptor);
}
