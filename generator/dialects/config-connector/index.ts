import { fieldOf } from "../../model/query.js";
import { readDescription, readRequirement } from "../descriptions/index.js";
import { addNote, hasFields, isUnder, markReference, SECRET, type Dialect, type FieldSite } from "../dialect.js";
import { annotationsOf, DOMAIN } from "./annotations.js";
import { addMissingValues, mayBeLeftOut } from "./errata.js";
import { targetsOf } from "./targets.js";

export const configConnector: Dialect = {
  family: "Config Connector",

  // The operator's own settings share the domain and none of the conventions.
  recognizes: ({ group }) => isUnder(group, DOMAIN) && !isUnder(group, `core.${DOMAIN}`),

  annotations: ({ kind }) => annotationsOf(kind),

  readField(site) {
    const { field, path, object } = site;
    readDescription(site);
    if (path[0] !== "spec") return;

    if (field.name === "resourceID" && path.length === 2) readResourceId(site);
    addMissingValues(site);
    if (!mayBeLeftOut(site)) readRequirement(site);
    if (hasFields(object, "value", "valueFrom")) {
      addNote(field, "Sensitive: give `value`, or keep it out of the manifest with `valueFrom.secretKeyRef`.");
    }
    if (/^secret(Key)?Ref$/.test(field.name) && hasFields(object, "name") && !hasFields(object, "external")) {
      markReference(site, { by: "secret", targets: [SECRET] });
    } else {
      readReference(site);
    }
  },
};

function readResourceId({ field }: FieldSite): void {
  const description = field.type.description ?? "";
  if (/(?:service|server)-generated|generated via/i.test(description)) {
    addNote(field, "Google Cloud chooses this ID. Set it only to take over a resource that exists.");
  } else if (!/metadata\.name|not provided|acquisition/.test(description)) {
    addNote(field, "The resource's ID in Google Cloud. It defaults to `metadata.name`.");
  }
}

function readReference(site: FieldSite): void {
  const { field, object } = site;
  const isNamed = hasFields(object, "name");
  const isExternal = fieldOf(object, "external")?.type.type === "string";
  if (!object || !(isExternal || (/Refs?$/.test(field.name) && hasFields(object, "name", "namespace")))) return;

  object.setWhole = true;
  if (!isNamed) return;
  markReference(site, { by: fieldOf(object, "kind") ? "kind" : "name", targets: targetsOf(site) });
  if (isExternal) addNote(field, "Give `name` for an object in the cluster, or `external` for any other resource.");
}
