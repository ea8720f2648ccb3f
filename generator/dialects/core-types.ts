// A CRD has no `$ref`s, so one that embeds a Container holds a nameless copy of its schema. This gives the name back.
import { fieldOf } from "../model/query.js";
import type { ObjectType, Type } from "../model/types.js";
import { formsOf, type TypeFacts } from "../sources/kubernetes/data.js";
import type { FieldSite } from "./dialect.js";

const CORE = "io.k8s.api.core.v1.";
const META = "io.k8s.apimachinery.pkg.apis.meta.v1.";

/** The types that CRDs embed, each with fields that it has had in every release and that tell it from others. */
const EMBEDDED: [id: string, telltales: string[]][] = [
  [`${CORE}PodSpec`, ["containers", "volumes"]],
  [`${CORE}Container`, ["name", "image", "env", "command"]],
  [`${CORE}Volume`, ["name", "emptyDir", "configMap"]],
  [`${CORE}VolumeMount`, ["name", "mountPath", "subPath"]],
  [`${CORE}EnvVar`, ["name", "value", "valueFrom"]],
  [`${CORE}EnvFromSource`, ["prefix", "configMapRef", "secretRef"]],
  [`${CORE}Probe`, ["exec", "httpGet", "periodSeconds"]],
  [`${CORE}ResourceRequirements`, ["limits", "requests"]],
  [`${CORE}Affinity`, ["nodeAffinity", "podAffinity"]],
  [`${CORE}NodeSelector`, ["nodeSelectorTerms"]],
  [`${CORE}Toleration`, ["key", "operator", "effect"]],
  [`${CORE}TopologySpreadConstraint`, ["maxSkew", "topologyKey"]],
  [`${CORE}SecurityContext`, ["capabilities", "runAsUser"]],
  [`${CORE}PodSecurityContext`, ["fsGroup", "runAsUser"]],
  [`${CORE}PersistentVolumeClaimSpec`, ["accessModes", "storageClassName", "resources"]],
  [`${META}LabelSelector`, ["matchLabels", "matchExpressions"]],
  ["io.k8s.api.batch.v1.JobSpec", ["template", "backoffLimit", "completions"]],
  ["io.k8s.api.apps.v1.DeploymentSpec", ["template", "selector", "progressDeadlineSeconds"]],
];

/** Nearly every object has none of these. */
const LAST_TELLTALES = new Set(EMBEDDED.map(([, telltales]) => telltales.at(-1)));

/** A newer release, or the CRD's author, may have added this share of an embedded type's fields. */
const MOST_ADDED = 0.2;

/** Marks the field's object, and the objects inside it, with the core types that they are copies of. */
export function readCoreType({ object, definition }: FieldSite): void {
  if (!object || object.coreType || definition.flavor !== "custom") return;
  const id = recognize(object);
  if (id) mark(object, id);
}

function recognize(object: ObjectType): string | undefined {
  const spec = fieldOf(object, "spec")?.type;
  const isTemplate =
    spec?.type === "object" && object.fields.every(({ name }) => name === "spec" || name === "metadata");
  if (isTemplate) return recognize(spec) === `${CORE}PodSpec` ? `${CORE}PodTemplateSpec` : undefined;
  if (!object.fields.some(({ name }) => LAST_TELLTALES.has(name))) return undefined;
  return EMBEDDED.find(([id, telltales]) => telltales.every((name) => fieldOf(object, name)) && fits(object, id))?.[0];
}

function fits({ fields }: ObjectType, id: string): boolean {
  const known = fieldsOf(id);
  const shared = fields.flatMap(({ name, type }) => (known.has(name) ? [isAlike(type, known.get(name) ?? {})] : []));
  return shared.every(Boolean) && fields.length - shared.length <= fields.length * MOST_ADDED;
}

/** Whether a value of the core type is of the right sort for the CRD's. The fields of objects are not compared. */
function isAlike(type: Type, facts: TypeFacts): boolean {
  if (type.type === "unknown") return true;
  if (facts.items) return type.type === "list" && isAlike(type.items, facts.items);
  if (facts.additionalProperties) return type.type === "map" && isAlike(type.values, facts.additionalProperties);
  if (/\.(Quantity|IntOrString)$/.test(facts.$ref ?? ""))
    return type.type === "intOrString" || type.type === "quantity";
  return (type.type === "object") === fieldsOf(facts.$ref ?? "").size > 0 || facts.$ref === `${META}ObjectMeta`;
}

function mark(object: ObjectType, id: string): void {
  object.coreType = id;
  const known = fieldsOf(id);
  for (const field of object.fields) {
    let [type, facts] = [field.type, known.get(field.name)];
    if (type.type === "list") [type, facts] = [type.items, facts?.items];
    if (type.type !== "object" || !facts?.$ref) continue;
    if (facts.$ref === `${META}ObjectMeta` || fits(type, facts.$ref)) mark(type, facts.$ref);
  }
}

const fieldsById = new Map<string, Map<string, TypeFacts>>();

/** The fields that a type has in any shipped release. */
function fieldsOf(id: string): Map<string, TypeFacts> {
  const fields =
    fieldsById.get(id) ?? new Map(formsOf(id).flatMap(({ schema }) => Object.entries(schema.properties ?? {})));
  fieldsById.set(id, fields);
  return fields;
}
