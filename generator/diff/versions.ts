// Versions that come and go.

import { groupBy } from "../base/lists.js";
import { compareText } from "../base/order.js";
import { apiVersionOf, formatGroupKind } from "../model/query.js";
import type { Definition, Model } from "../model/types.js";
import { lifecycleOf } from "../sources/kubernetes/data.js";
import { breaks, compatible } from "./difference.js";
import { changeAt, WHOLE_KIND } from "./position.js";
import { compareSchemas } from "./schemas.js";
import type { Change } from "./types.js";
import { inSuccessor } from "./wording.js";

/** The served versions of each kind of a model. */
export class Versions {
  private readonly byKind: Map<string, Definition[]>;

  constructor({ definitions }: Model) {
    this.byKind = groupBy(definitions, formatGroupKind);
  }

  of(kind: Pick<Definition, "group" | "kind">): Definition[] {
    return this.byKind.get(formatGroupKind(kind)) ?? [];
  }

  /** What to use in place of a removed version: the one that Kubernetes names, or the storage version, or the most stable. */
  successorOf(removed: Definition): Definition | undefined {
    if (!removed.resource) return undefined;
    const named =
      removed.flavor === "builtin" ? lifecycleOf(apiVersionOf(removed), removed.kind)?.successor : undefined;
    const [, group = "", version, kind] = /^(?:(\S+)\/)?(\S+) (\S+)$/.exec(named ?? "") ?? [];
    const rank = ({ resource }: Definition): number =>
      Number(resource?.deprecated === undefined) * 2 + Number(resource?.storage === true);
    const [best] = this.of(removed).toSorted((a, b) => rank(b) - rank(a) || compareText(maturityOf(b), maturityOf(a)));
    return (
      (kind === removed.kind ? this.of({ group, kind }).find((other) => other.version === version) : undefined) ?? best
    );
  }
}

/** A text that sorts as Kubernetes ranks versions: `v2`, `v1`, `v1beta2`, `v1alpha1`, and then any other. */
function maturityOf({ version }: Definition): string {
  const [, major, stage = "stable", minor = ""] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return major ? `${stage} ${major.padStart(9, "0")} ${minor.padStart(9, "0")}` : "";
}

/** The removal, and what would break in an object that only had its `apiVersion` changed. */
export function removedDefinition(definition: Definition, after: Versions): Change[] {
  const servedAs = after.of(definition).map(apiVersionOf);
  const what = servedAs.length ? { what: "version" as const, servedAs } : { what: nounFor(definition) };
  const stored = isStranded(definition.version, definition, after);
  const removal = changeAt(definition, WHOLE_KIND, breaks({ type: "removed", ...what, ...(stored && { stored }) }));
  const next = after.successorOf(definition);
  if (!next) return [removal];
  const successor = apiVersionOf(next);
  const changes = compareSchemas({ before: definition, after: next }, () => false)
    // Code that moves to the successor imports other types anyway.
    .filter(({ breaking, detail }) => breaking && detail.type !== "typeName")
    .map((change) => ({
      ...change,
      apiVersion: removal.apiVersion,
      successor,
      message: inSuccessor(successor, change.message),
    }));
  return [{ ...removal, successor }, ...changes];
}

export function addedDefinition(definition: Definition, before: Versions): Change {
  const what = before.of(definition).length ? "version" : nounFor(definition);
  return changeAt(definition, WHOLE_KIND, compatible({ type: "added", what }));
}

/** The versions that were stored though not served, and are gone. Each kind is asked once, through its first version. */
export function strandedVersions(definition: Definition, before: Versions, after: Versions): Change[] {
  if (before.of(definition)[0] !== definition) return [];
  return (definition.resource?.unservedVersions ?? [])
    .filter((version) => isStranded(version, definition, after))
    .map((version) =>
      changeAt({ ...definition, version }, WHOLE_KIND, breaks({ type: "removed", what: "version", stored: true })),
    );
}

/** The server refuses a CRD that no longer lists a version in which objects may be stored. */
function isStranded(version: string, definition: Definition, after: Versions): boolean {
  const [{ resource } = { resource: undefined }] = after.of(definition);
  if (!resource || !definition.resource?.storedVersions?.includes(version)) return false;
  return ![...resource.servedVersions, ...(resource.unservedVersions ?? [])].includes(version);
}

function nounFor(definition: Definition): "kind" | "schema" {
  return definition.resource ? "kind" : "schema";
}
