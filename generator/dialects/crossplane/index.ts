import type { Annotation } from "../../model/facts.js";
import { fieldOf } from "../../model/query.js";
import type { Field, ObjectType } from "../../model/types.js";
import { readDescription, readRequirement } from "../descriptions/index.js";
import { addNote, hasFields, markReference, objectAt, SECRET, type Dialect, type FieldSite } from "../dialect.js";
import { providerKinds, targetsOf } from "./targets.js";

const ANNOTATIONS: Annotation[] = [
  {
    key: "crossplane.io/external-name",
    description: "What the external system calls the resource. Set it to choose that name, or to import a resource.",
  },
  {
    key: "crossplane.io/paused",
    description: "`true` stops the provider from reconciling the resource, and from deleting it.",
    values: ["true", "false"],
  },
];

const NOTES = new Map([
  ["spec.forProvider", "The provider keeps the external resource in line with these settings."],
  ["spec.initProvider", "Used only at creation, so later drift in these fields stays. `forProvider` takes precedence."],
  ["status.atProvider", "The provider writes this from the external resource."],
]);

/** The managed resources of any provider, hand-written or made by Upjet, cluster-scoped or namespaced. */
export const crossplane: Dialect = {
  family: "Crossplane",

  recognizes(definition) {
    const spec = objectAt(definition, "spec");
    return hasFields(spec, "forProvider") || hasFields(spec, "providerConfigRef", "writeConnectionSecretToRef");
  },

  annotations: () => ANNOTATIONS,

  readField(site) {
    const { field, path, object } = site;
    if (path.length === 1) return markRequiredParameters(site);
    readDescription(site);
    if (path[0] === "spec" && path[1] === "forProvider") readRequirement(site);
    const note = path.length === 2 ? NOTES.get(path.join(".")) : undefined;
    if (note) addNote(field, note);
    if (path[0] !== "spec" || !/Refs?$/.test(field.name) || !hasFields(object, "name")) return;

    if (field.name === "providerConfigRef") {
      const targets = providerKinds(site, ["ProviderConfig", "ClusterProviderConfig"]);
      object.reference = { by: fieldOf(object, "kind") ? "kind" : "name", targets };
    } else if (path[1] === "publishConnectionDetailsTo") {
      object.reference = { by: "name", targets: providerKinds(site, ["StoreConfig"]) };
    } else if (isResourceReference(object, site.parent, field)) {
      if (path.length > 2) linkGroup(site);
    } else if (/[sS]ecretRefs?$/.test(field.name)) {
      markReference(site, { by: "secret", targets: [SECRET] });
    }
  },
};

function markRequiredParameters({ field, object }: FieldSite): void {
  if (field.name !== "spec") return;
  const parameters = fieldOf(object, "forProvider")?.type;
  for (const { rule, message = "" } of object?.rules ?? []) {
    const name = /^(?:spec\.forProvider\.)?(\w+) is a required parameter$/.exec(message)?.[1];
    const parameter = name && fieldOf(parameters, name);
    if (!parameter) continue;
    const where = rule.includes("initProvider") ? ", here or in `initProvider`," : "";
    const when = rule.includes("managementPolicies")
      ? "when `managementPolicies` has `*` (the default), `Create` or `Update`"
      : "unless the resource is only observed";
    parameter.requiredByRule = `Required${where} ${when}.`;
  }
}

/** Providers from before `policy` existed have only the selector beside it to tell a reference by. */
function isResourceReference(object: ObjectType, parent: ObjectType, field: Field): boolean {
  return (
    fieldOf(object, "policy") !== undefined || (object.fields.length === 1 && selectorOf(parent, field) !== undefined)
  );
}

/** Ties `x`, `xRef` or `xRefs`, and `xSelector` together. */
function linkGroup(site: FieldSite): void {
  const { field, parent, object } = site;
  const targets = targetsOf(site);
  if (object) object.reference = { by: "name", targets };

  const selector = selectorOf(parent, field);
  if (selector?.type.type === "object") selector.type.reference = { by: "selector", targets };
  const value =
    fieldOf(parent, /to populate (\w+)/.exec(field.type.description ?? "")?.[1] ?? "") ?? sibling(parent, field, "");
  if (!value) return;

  const others = selector ? `\`${field.name}\` or \`${selector.name}\`` : `\`${field.name}\``;
  addNote(value, `Set it directly, or let ${others} fill it in.`);
  addNote(field, `Fills in \`${value.name}\`.`);
  if (selector) addNote(selector, `Fills in \`${field.name}\`, and so \`${value.name}\`, by labels.`);
}

function selectorOf(parent: ObjectType, reference: Field): Field | undefined {
  return sibling(parent, reference, "Selector");
}

/** The field with a reference's stem and another ending. Providers differ in case and in plurals. */
function sibling(parent: ObjectType, reference: Field, ending: string): Field | undefined {
  const stem = reference.name.replace(/Refs?$/, "");
  const singular = (name: string): string => name.toLowerCase().replace(/s$/, "");
  return (
    fieldOf(parent, stem + ending) ??
    parent.fields.find(
      ({ name }) => name.endsWith(ending) && singular(name.slice(0, name.length - ending.length)) === singular(stem),
    )
  );
}
