// Pod templates and containers inside custom resources. The server accepts a broken one, and a controller fails later.
import { Field, type FieldRule } from "../../runtime/builtin/field.js";
import { NEWEST_RELEASE } from "../../runtime/release.js";
import { container } from "../../runtime/builtin/pod/container.js";
import { podSpec } from "../../runtime/builtin/pod/pod-spec.js";
import { annotations, labels } from "../../runtime/builtin/selectors.js";
import { getOwn, isObject, toPlain } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { Run } from "../../runtime/validate/run.js";
import { cached } from "../base/lists.js";
import { childTypes, fieldOf } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import { warningAt } from "./faults.js";
import type { Fault } from "./types.js";

const CORE = "io.k8s.api.core.v1.";

/** What the built-in checks find in the fields that are there. A controller may well supply those that are not. */
export function podTemplateFaults(
  { flavor, root }: Definition,
  object: unknown,
  release: number = NEWEST_RELEASE,
): Fault[] {
  if (flavor !== "custom" || !holdsPodPart(root)) return [];
  const faults: Fault[] = [];
  const visit = (type: Type | undefined, value: unknown, path: Path): void => {
    if (!type || typeof value !== "object" || !value || !holdsPodPart(type)) return;
    const rule = ruleFor(type, path);
    if (rule) return void faults.push(...faultsIn(value, rule, path, release));
    for (const [key, inner] of Object.entries(value)) {
      const innerType = type.type === "object" ? fieldOf(type, key)?.type : childTypes(type)[0];
      visit(innerType, inner, [...path, Array.isArray(value) ? Number(key) : key]);
    }
  };
  if (isObject(object)) visit(root, { ...object, status: undefined }, []);
  return faults;
}

const holding = new WeakMap<Type, boolean>();

function holdsPodPart(type: Type): boolean {
  return cached(holding, type, () => ruleFor(type, []) !== undefined || childTypes(type).some(holdsPodPart));
}

function ruleFor(type: Type, path: Path): FieldRule | undefined {
  const coreType = type.type === "object" ? type.coreType : undefined;
  if (coreType === `${CORE}PodTemplateSpec`)
    return { metadata: { labels, annotations }, spec: (spec) => podSpec(spec) };
  if (coreType === `${CORE}PodSpec`) return (spec) => podSpec(spec);
  if (coreType !== `${CORE}Container`) return undefined;
  // Nothing says how the controller uses a lone container, so only its name can make it an init container.
  return (field) =>
    field.check(container(undefined, /init/i.test(String(path.at(-2))) || field.at("restartPolicy").isSet));
}

function faultsIn(value: object, rule: FieldRule, base: Path, release: number): Fault[] {
  return new Field({ value: toPlain(value), run: new Run("ignore", false), release })
    .findings(rule)
    .filter(({ reason, path }) => reason !== "Required" && path.reduce<unknown>(getOwn, value) !== undefined)
    .map(({ reason, path, message }) =>
      warningAt(
        "pod-template",
        reason,
        [...base, ...path],
        `${message} (the server accepts this here, but not in a Pod)`,
      ),
    );
}
