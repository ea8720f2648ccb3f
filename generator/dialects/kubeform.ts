import { readDescription, readRequirement } from "./descriptions/index.js";
import { addNote, hasFields, isUnder, markReference, objectAt, SECRET, type Dialect } from "./dialect.js";

/** Notes by path. The first generation has its settings in `spec`; the second has them in `spec.resource`. */
const NOTES = new Map([
  ["spec.providerRef", "Names a Secret, in this namespace, with the Terraform provider's settings and credentials."],
  ["spec.secretRef", "Names a Secret, in this namespace, with the values of the resource's sensitive fields."],
  ["spec.backendRef", "Names a Secret, in this namespace, with the settings of a remote Terraform backend."],
  ["status.output", "Mirrors `spec`, with the values that Terraform read back. The controller writes it."],
]);

const SECOND_GENERATION_NOTES = new Map([
  ["spec.resource", "The arguments of the Terraform resource."],
  ["spec.state", "Mirrors `spec.resource`, with the values that Terraform read back. The controller writes it."],
]);

export const kubeform: Dialect = {
  family: "Kubeform",

  recognizes(definition) {
    const spec = objectAt(definition, "spec");
    return (
      isUnder(definition.group, "kubeform.com") ||
      hasFields(spec, "providerRef", "resource", "terminationPolicy") ||
      (hasFields(spec, "providerRef") && hasFields(objectAt(definition, "status", "state"), "terraform_version"))
    );
  },

  readField(site) {
    const { field, path, parent, object } = site;
    const { type } = field;
    if (type.type === "list" && type.constraints?.maxItems === 1 && type.items.type === "object") type.block = true;
    readDescription(site);
    if (path[0] === "spec" && path[1] !== "state") readRequirement(site);
    if (path.length !== 2) return;

    const key = path.join(".");
    const isSecondGeneration = hasFields(parent, "resource", "terminationPolicy");
    const note = NOTES.get(key) ?? (isSecondGeneration ? SECOND_GENERATION_NOTES.get(key) : undefined);
    if (!note) return;
    addNote(field, note);
    if (field.name.endsWith("Ref") && hasFields(object, "name")) {
      markReference(site, { by: "secret", targets: [SECRET] });
    }
  },
};
