import { getOwn, isObject, toPlain, type PlainObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { SERVER_FIELDS } from "../../../runtime/status.js";
import { valueAt } from "../../base/values.js";
import { fieldOf, resolve } from "../../model/query.js";
import type { Definition } from "../../model/types.js";

const METADATA = [...SERVER_FIELDS, "selfLink"];

/** Records that kubectl and controllers keep of one object's past. */
const ANNOTATIONS = [
  "kubectl.kubernetes.io/last-applied-configuration",
  "deployment.kubernetes.io/revision",
  "crossplane.io/external-create-pending",
  "crossplane.io/external-create-succeeded",
  "crossplane.io/external-create-failed",
  "cnrm.cloud.google.com/mutable-but-unreadable-fields",
  "cnrm.cloud.google.com/observed-secret-versions",
];

const JOB_UID_LABELS = ["batch.kubernetes.io/controller-uid", "controller-uid"];

type Drop = (parent: unknown, path: Path, key: string) => void;

/** A copy of an object without what a cluster added to it, and the paths of what went. */
export function withoutServerFields(
  original: PlainObject,
  definition: Definition,
): { object: PlainObject; dropped: Path[] } {
  const object = toPlain(original) as PlainObject;
  const dropped: Path[] = [];
  const drop: Drop = (parent, path, key) => {
    if (!isObject(parent) || !Object.hasOwn(parent, key)) return;
    delete parent[key];
    dropped.push([...path, key]);
  };

  const metadata = getOwn(object, "metadata");
  for (const key of METADATA) drop(metadata, ["metadata"], key);
  const annotations = getOwn(metadata, "annotations");
  if (isObject(metadata) && isObject(annotations) && Object.keys(annotations).length > 0) {
    for (const key of ANNOTATIONS) drop(annotations, ["metadata", "annotations"], key);
    if (Object.keys(annotations).length === 0) delete metadata["annotations"];
  }
  dropEmptyTimestamps(object, [], drop);
  if (definition.group === "batch" && definition.kind === "Job") dropJobSelector(object, drop);
  if (isServerStatus(object["status"], definition)) drop(object, [], "status");
  return { object, dropped };
}

/** The server makes a Job's selector from its uid, and refuses a new Job that has an old one's. */
function dropJobSelector(job: PlainObject, drop: Drop): void {
  const isGenerated = JOB_UID_LABELS.some(
    (key) => valueAt(job, ["spec", "selector", "matchLabels", key]) !== undefined,
  );
  if (!isGenerated || valueAt(job, ["spec", "manualSelector"]) === true) return;
  drop(job["spec"], ["spec"], "selector");
  for (const owner of [[], ["spec", "template"]]) {
    const path = [...owner, "metadata", "labels"];
    for (const key of JOB_UID_LABELS) drop(valueAt(job, path), path, key);
  }
}

/** Go prints `creationTimestamp: null` in the metadata of every template. */
function dropEmptyTimestamps(value: unknown, path: Path, drop: Drop): void {
  if (typeof value !== "object" || value === null || path[0] === "status") return;
  if (path.at(-1) === "metadata" && getOwn(value, "creationTimestamp") === null) drop(value, path, "creationTimestamp");
  for (const [key, child] of Object.entries(value)) {
    dropEmptyTimestamps(child, [...path, Array.isArray(value) ? Number(key) : key], drop);
  }
}

/** Without the subresource, a `status` that the schema demands, or that is a plain value, is the author's. */
function isServerStatus(status: unknown, definition: Definition): boolean {
  if (definition.resource?.statusSubresource) return true;
  return (status === null || isObject(status)) && !fieldOf(resolve(definition.root, definition), "status")?.required;
}
