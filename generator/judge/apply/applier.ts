// A manifest does not say who applies it, but the stored object's managers show who did so last time.
import { fieldAt, type FieldSet, intersection, isEmpty, pathsOf, union } from "../../../runtime/apply/field-set.js";
import { fieldsOf } from "../../../runtime/apply/fields.js";
import type { Manager } from "../../../runtime/apply/managers.js";
import { LAST_APPLIED, lastAppliedOf } from "../../../runtime/apply/ownership.js";
import type { Shape } from "../../../runtime/apply/shape.js";
import type { PlainObject } from "../../../runtime/objects.js";
import { highestBy } from "../../base/lists.js";
import type { Build } from "../../manifests/types.js";

const FLUX = "kustomize-controller";
const HELM = ["helm", "helm-controller"];
const DEPLOYERS = ["kubectl", "argocd-controller", FLUX, ...HELM];
const RECORD = fieldAt(["metadata", "annotations", LAST_APPLIED]);

/** The manager that applies a manifest, and all the managers as they stand when it does. */
export interface Applier {
  name: string;
  managers: Manager[];
}

interface Application {
  shape: Shape;
  live: PlainObject;
  config: PlainObject;
  build: Build | undefined;
}

/** Whoever has applied most of the manifest's fields. Nothing stands for a client-side apply, kubectl's default. */
export function applierOf(managers: Manager[], { shape, live, config, build }: Application): Applier | undefined {
  const given = fieldsOf(shape, config);
  const shareOf = (fields: FieldSet): number => pathsOf(intersection(fields, given)).length;
  const isOnClient = ({ operation, fields }: Manager): boolean =>
    operation === "Update" && !isEmpty(intersection(fields, RECORD));
  const writers = managers.filter(({ subresource }) => !subresource);
  const updated = Math.max(...writers.map(({ operation, fields }) => (operation === "Update" ? shareOf(fields) : 0)));
  const candidates = writers.filter((each) => {
    if (each.operation === "Update")
      return HELM.includes(each.manager) || (isOnClient(each) && !build?.appliesOnServer);
    // A controller may apply a field or two of an object that was made in another way.
    return DEPLOYERS.includes(each.manager) || shareOf(each.fields) >= updated;
  });
  const best = highestBy(candidates, (each) => {
    const share = shareOf(isOnClient(each) ? fieldsOf(shape, lastAppliedOf(live) ?? {}) : each.fields);
    return share + (DEPLOYERS.includes(each.manager) || isOnClient(each) ? 0.5 : 0);
  }).at(-1);
  if (!best) return build?.appliesOnServer ? { name: "", managers } : undefined;
  if (isOnClient(best) && !HELM.includes(best.manager)) return undefined;

  // Flux first takes over whatever kubectl has set. Helm 3 patches, but removes what it gave before as an apply does.
  const isTakenOver = ({ manager }: Manager): boolean =>
    best.manager === FLUX && /^(kubectl|before-first-apply$)/.test(manager);
  const own = writers.filter((each) => each.manager === best.manager && HELM.includes(each.manager));
  const joined = [best, ...own, ...writers.filter(isTakenOver)];
  const self: Manager = { ...best, operation: "Apply", fields: joined.map(({ fields }) => fields).reduce(union) };
  return { name: best.manager, managers: [self, ...managers.filter((each) => !joined.includes(each))] };
}
