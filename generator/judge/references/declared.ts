import { referencesIn, type HeldReference } from "../../dialects/references.js";
import type { GroupKind } from "../../model/facts.js";
import type { Definition } from "../../model/types.js";
import type { Manifest } from "../../manifests/types.js";
import { describeMissing, isUnknown, namespaceOf, type ObjectIndex } from "./objects.js";
import { dangling } from "./dangling.js";
import type { Fault } from "../types.js";

/** The references that a kind's schema declares, to objects that are not among the manifests. */
export function checkDeclared(manifest: Manifest, definition: Definition, index: ObjectIndex): Fault[] {
  return referencesIn(definition, manifest.object).flatMap((held) => {
    const { reference, kind, name, namespace = namespaceOf(manifest) } = held;
    const candidates = [...index.byKind.values()].filter((ofKind) => mayPointAt(held, ofKind));
    const isFound = candidates.some(
      ({ byName, hasUnknownName }) =>
        hasUnknownName || index.inReach(byName.get(name) ?? [], manifest, namespace).length > 0,
    );
    if (isFound || [name, namespace, kind].some(isUnknown)) return [];
    const targets = [...new Set(reference.targets.map((target) => target.kind))].join(" or ");
    const what = reference.by === "secret" ? "Secret" : kind || targets || "object";
    return dangling(held.path, describeMissing(what, name, namespace, candidates).message, !isCredential(held));
  });
}

/** Secrets and the settings of a provider are seldom kept beside the manifests that use them. */
function isCredential({ reference, kind, path }: HeldReference): boolean {
  return reference.by === "secret" || kind === "Secret" || /^provider(?:Config)?Ref$/.test(String(path.at(-1)));
}

/** A reference whose target is not known may point at any kind. */
function mayPointAt({ reference, kind, group }: HeldReference, ofKind: GroupKind): boolean {
  if (reference.by === "secret") return ofKind.group === "" && ofKind.kind === "Secret";
  if ((kind && kind !== ofKind.kind) || (group !== undefined && group !== ofKind.group)) return false;
  const targets = reference.targets.filter((target) => !kind || target.kind === kind);
  return targets.length === 0 || targets.some((to) => to.group === ofKind.group && to.kind === ofKind.kind);
}
