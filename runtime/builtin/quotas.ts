// LimitRange and ResourceQuota.
import { isQualifiedName } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import type { Field } from "./field.js";
import { builtinKind } from "./kind.js";
import { ONE, resourceAmount } from "./quantity.js";
import { CONTAINER_RESOURCE, mayOvercommit, QUOTA_RESOURCE, resourceList } from "./resources.js";
import { each, eachWithin, ifUnset, oneOf, required, unique, when } from "./rules.js";
import { setOperator } from "./selectors.js";
import { expectKey, qualifiedName } from "./text.js";

/** From the least to the most. */
const BOUNDS = ["min", "defaultRequest", "default", "max"];

function limit(field: Field): void {
  const type = field.at("type");
  type.check(required, type.text.includes("/") ? qualifiedName : oneOf("Pod", "Container", "PersistentVolumeClaim"));
  for (const entry of [...BOUNDS, "maxLimitRequestRatio"].flatMap((key) => field.at(key).entries))
    entry.check(ifUnset(0));
  if (type.is("Container")) {
    for (const [from, to] of [
      ["max", "default"],
      ["default", "defaultRequest"],
      ["min", "defaultRequest"],
    ] as const) {
      for (const { step, value } of field.at(from).entries) field.at(to).child(step).check(ifUnset(value));
    }
  }
  const names = type.is("Pod", "Container")
    ? CONTAINER_RESOURCE
    : { ...QUOTA_RESOURCE, test: (name: string) => name === "storage" || QUOTA_RESOURCE.test(name) };
  const entries = [...BOUNDS, "maxLimitRequestRatio"].flatMap((key) => field.at(key).entries);
  for (const entry of entries) expectKey(entry, names);
  for (const defaults of type.is("Pod") ? [field.at("default"), field.at("defaultRequest")] : []) {
    if (defaults.keys.length > 0) defaults.fail("must not be set when the type is Pod", "Forbidden");
  }
  if (type.is("PersistentVolumeClaim") && !field.at("min.storage").isSet && !field.at("max.storage").isSet) {
    field.fail("needs storage in min or max", "Required");
  }
  for (const name of new Set(entries.map(({ step }) => String(step)))) boundsInOrder(field, name);
}

function boundsInOrder(field: Field, name: string): void {
  const of = (key: string): Field => field.at(key).child(name);
  const exceeds = (low: string, high: string): boolean =>
    of(low).isSet && of(high).isSet && resourceAmount(of(low)) > resourceAmount(of(high));
  BOUNDS.forEach((low, index) => {
    for (const high of BOUNDS.slice(index + 1).filter((key) => exceeds(low, key))) {
      if (low === "min" && high !== "max") of(high).reject("must be at least min");
      else of(low).reject(`must be at most ${high}`);
    }
  });
  const ratio = of("maxLimitRequestRatio");
  if (ratio.isSet && resourceAmount(ratio) < ONE) ratio.reject("must be at least 1");
  if (
    ratio.isSet &&
    of("min").isSet &&
    of("max").isSet &&
    Number(resourceAmount(ratio)) / 1e9 > Number(resourceAmount(of("max"))) / Number(resourceAmount(of("min")))
  ) {
    ratio.reject("must be at most max divided by min");
  }
  if (!mayOvercommit(name) && exceeds("default", "defaultRequest"))
    of("defaultRequest").reject("must equal default for this resource");
}

export const limitRange: Part = /* @__PURE__ */ builtinKind(() => [
  nameless,
  { spec: { limits: [each(limit), unique("type")] } },
]);

/** The server makes up a name for a LimitRange that has none. */
function nameless(object: Field): void {
  const name = object.at("metadata.name");
  if (!name.isGiven && !object.old) name.excuse();
}

function scope(hard: Field): (field: Field) => void {
  return (field) => {
    const scopes = [
      "Terminating",
      "NotTerminating",
      "BestEffort",
      "NotBestEffort",
      "PriorityClass",
      "CrossNamespacePodAffinity",
    ];
    field.check(required, oneOf(...scopes, ...(field.release >= 33 ? ["VolumeAttributesClass"] : [])));
    const tracked = field.is("BestEffort")
      ? /^pods$/
      : field.is("VolumeAttributesClass")
        ? /^(persistentvolumeclaims|requests\.storage)$/
        : /^(pods|((requests|limits)\.)?(cpu|memory))$/;
    const other = hard.keys.find(
      (name) => isQualifiedName(name) && !name.includes("/") && QUOTA_RESOURCE.test(name) && !tracked.test(name),
    );
    if (other) field.fail(`the scope ${field.text} does not apply to ${other}`);
  };
}

function noOpposites(field: Field, names: string[]): void {
  const opposed = names.find((name) => names.includes(`Not${name}`));
  if (opposed) field.fail(`cannot have both ${opposed} and Not${opposed}`);
}

export const resourceQuota: Part = /* @__PURE__ */ builtinKind((object) => {
  const hard = object.at("spec.hard");
  const requirement = (field: Field): void => {
    const takesValues = field.at("scopeName").is("PriorityClass", "VolumeAttributesClass");
    field.check(setOperator, { scopeName: scope(hard), operator: when(!takesValues, oneOf("Exists")) });
  };
  return () => {
    const [scopes, expressions] = [object.at("spec.scopes"), object.at("spec.scopeSelector.matchExpressions")];
    resourceList(hard, QUOTA_RESOURCE);
    scopes.check(eachWithin(scope(hard)));
    expressions.check(each(requirement));
    noOpposites(scopes, scopes.texts());
    noOpposites(expressions, expressions.texts("scopeName"));
    const asSet = (list: Field): string => [...new Set(list.texts())].sort().join();
    if (scopes.old && asSet(scopes) !== asSet(scopes.old)) scopes.fail("cannot be changed");
  };
});
