import { getOwn } from "../../../runtime/objects.js";
import { SHORT_NAMES } from "../../../runtime/testing/discovery.js";
import type { GroupKind } from "../../model/facts.js";
import { compareText } from "../../base/order.js";
import { formatGroupKind, groupName } from "../../model/query.js";
import type { Definition, Model } from "../../model/types.js";
import { containerOf, descendants, fieldTree, type FieldNode, type OwnPage } from "./field-tree.js";

/** One version of a kind, which has a page. */
export interface Entry {
  definition: Definition;
  tree: FieldNode;
  ownPage: OwnPage;
}

export interface SiteKind {
  name: string;
  /** The version that links and indexes lead to. */
  preferred: Entry;
  /** The preferred one first. */
  versions: Entry[];
  /** The fields of other kinds, and of this one, that point at it. */
  referrers: { definition: Definition; anchors: string[] }[];
}

export interface Group {
  /** As paths spell it. */
  name: string;
  families: string[];
  kinds: SiteKind[];
}

/** What pages know of each other. */
export interface Site {
  groups: Group[];
  find(target: GroupKind): SiteKind | undefined;
}

export function siteOf(model: Model): Site {
  const kinds = new Map<string, SiteKind>();
  const find = (target: GroupKind): SiteKind | undefined => kinds.get(formatGroupKind(target));
  const groups = new Map<string, Group>();
  const byId = new Map(model.definitions.map((each) => [[each.group, each.version, each.kind].join("/"), each]));

  for (const definition of model.definitions.toSorted(comparePreference)) {
    const ownPage: OwnPage = ({ id }) => {
      const kind = definition.named.get(id)?.definedBy;
      return kind === undefined ? undefined : byId.get([definition.group, definition.version, kind].join("/"));
    };
    const entry = { definition, tree: fieldTree(definition, ownPage), ownPage };
    const name = groupName(definition.group);
    const group = groups.get(name) ?? { name, families: [], kinds: [] };
    groups.set(name, group);
    if (definition.family && !group.families.includes(definition.family)) group.families.push(definition.family);

    const known = find(definition);
    const kind = known ?? { name: definition.kind, preferred: entry, versions: [], referrers: [] };
    kind.versions.push(entry);
    if (!known) group.kinds.push(kind);
    kinds.set(formatGroupKind(definition), kind);
  }

  for (const kind of kinds.values()) recordReferences(kind, find);
  return { groups: [...groups.values()], find };
}

export function shortNamesOf({ flavor, kind, resource }: Definition): string[] {
  const builtin = flavor === "builtin" ? getOwn(SHORT_NAMES, kind) : undefined;
  return builtin ? [builtin] : (resource?.shortNames ?? []);
}

/** Tells each kind that `source` points at, naming the best version of `source` that does. */
function recordReferences(source: SiteKind, find: Site["find"]): void {
  const referrers = new Map<SiteKind, SiteKind["referrers"][number]>();
  for (const { definition, tree } of source.versions) {
    for (const node of descendants(tree)) {
      const container = containerOf(node);
      const targets = (container?.type === "object" && container.reference?.targets) || [];
      for (const target of targets.flatMap((each) => find(each) ?? [])) {
        const referrer = referrers.get(target) ?? { definition, anchors: [] };
        referrers.set(target, referrer);
        if (referrer.definition === definition) referrer.anchors.push(node.anchor);
      }
    }
  }
  for (const [target, referrer] of referrers) target.referrers.push(referrer);
}

function comparePreference(a: Definition, b: Definition): number {
  return (
    compareText(groupName(a.group), groupName(b.group)) ||
    compareText(a.kind.toLowerCase(), b.kind.toLowerCase()) ||
    compareText(a.kind, b.kind) ||
    Number(a.resource?.deprecated !== undefined) - Number(b.resource?.deprecated !== undefined) ||
    compareVersions(a.version, b.version)
  );
}

/** Kubernetes' order: stable, beta, then alpha, the newest of each first, and other names last. */
function compareVersions(a: string, b: string): number {
  const rank = (version: string): [number, number, number] => {
    const [, major, stage, minor] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
    if (major === undefined) return [0, 0, 0];
    return [stage === "alpha" ? 1 : stage === "beta" ? 2 : 3, Number(major), Number(minor ?? 0)];
  };
  const [first, second] = [rank(a), rank(b)];
  return second[0] - first[0] || second[1] - first[1] || second[2] - first[2] || compareText(a, b);
}
