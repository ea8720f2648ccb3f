import type { Field, ObjectType, Type } from "../../model/types.js";

const TEXT: Type = { type: "string" };
const TIME: Type = { type: "string", constraints: { format: "date-time" } };
const INTEGER: Type = { type: "integer" };
const BOOLEAN: Type = { type: "boolean" };
const TEXT_MAP: Type = { type: "map", values: TEXT };

function field(name: string, type: Type, description: string): Field {
  return { name, type: { ...type, description } };
}

const OWNER: Type = {
  type: "object",
  fields: [
    ...["apiVersion", "kind", "name", "uid"].map((name): Field => ({ name, type: TEXT, required: true })),
    field("controller", BOOLEAN, "Marks the one owner that manages this object."),
    field("blockOwnerDeletion", BOOLEAN, "Makes a foreground deletion of the owner wait for this object."),
  ],
};

const OBJECT_META = [
  field("name", TEXT, "Identifies the object among those of its kind and namespace. It cannot be changed."),
  field("generateName", TEXT, "A prefix from which the server makes a unique name, when no name is given."),
  field("namespace", TEXT, "The namespace that holds the object. A cluster-scoped object has none."),
  field("labels", TEXT_MAP, "Short keys and values by which selectors find the object."),
  field("annotations", TEXT_MAP, "Keys and values for tools and controllers. Selectors do not see them."),
  field("finalizers", { type: "list", items: TEXT }, "A deleted object stays until this list is empty."),
  field("ownerReferences", { type: "list", items: OWNER }, "The object is garbage collected once all these are gone."),
  field("uid", TEXT, "Set by the server. It tells this object from an earlier one of the same name."),
  field("resourceVersion", TEXT, "Set by the server at each write. An update that gives a stale one is refused."),
  field("generation", INTEGER, "Set by the server. It counts the changes to the desired state."),
  field("creationTimestamp", TIME, "Set by the server when the object is created."),
  field("deletionTimestamp", TIME, "Set by the server when the object is asked to be deleted."),
  field("deletionGracePeriodSeconds", INTEGER, "Set by the server: how long a deleted object has to shut down."),
  field("managedFields", { type: "list", items: { type: "unknown" } }, "Set by the server: who owns which fields."),
];

/** The fields that all metadata has, and that this schema therefore leaves out. */
export function impliedMetadataFields({ metadata, fields }: ObjectType): Field[] {
  return metadata === "object" ? OBJECT_META.filter(({ name }) => fields.every((own) => own.name !== name)) : [];
}
