// Sets what will be deployed beside what is, and lists the changes.
import { addIfNew, distinctBy } from "../base/lists.js";
import { listAt, textAt } from "../base/values.js";
import type { Judge } from "../judge/judge.js";
import { shownName } from "../judge/secrets.js";
import type { Judged } from "../judge/types.js";
import { titleOf } from "../manifests/origins.js";
import { groupKindOf } from "../manifests/read.js";
import type { Manifest, Unchecked } from "../manifests/types.js";
import { comparable, isFromCluster, withRandomMarked } from "./comparable.js";
import { consequenceOfDeleting } from "./destruction.js";
import { differingFields, type FieldDifference } from "./fields.js";
import { isInstalledOnce, Pruning } from "./pruning.js";
import { redactor } from "./redaction.js";
import type { ObjectChange, Plan } from "./types.js";

interface ObjectPair extends Judged {
  old: Manifest | undefined;
  next: Manifest;
  differences: FieldDifference[];
}

/**
 * `gaps` are the parts of the new side whose objects were not seen. An old object that may be among those is not listed as
 * deleted, and is counted in `uncompared`.
 */
export async function compareSides(
  judged: Judged[],
  gaps: Unchecked[],
  judge: Judge,
): Promise<Omit<Plan, "account"> & { uncompared: number }> {
  const { stored, kinds } = judge;
  const manifests = judged.flatMap(({ manifest }) => manifest ?? []);
  const pruning = new Pruning(manifests.filter((each) => !stored.isLeftOver(each)));
  const gone = new Set(stored.manifests.filter((old) => !stored.paired.has(old) && !judge.isSkipped(old)));
  const pairs = await Promise.all(
    judged.map(async (each): Promise<ObjectPair | undefined> => {
      const { manifest } = each;
      if (!manifest || judge.isSkipped(manifest) || stored.isLeftOver(manifest)) return undefined;
      const next = judge.placed(manifest);
      const old = stored.find(next, kinds.definitionsOf(next)[0]) ?? (await takeRenamed(manifest, gone));
      return { ...each, old, next, differences: old ? await differencesOf(judge.placed(old), next) : [] };
    }),
  );
  const withNewData = pairs.flatMap((pair) =>
    pair && (!pair.old || pair.differences.some(({ path }) => path[0] === "data")) ? pair.next : [],
  );
  const redacted = redactor(
    [...stored.manifests, ...manifests],
    [...withNewData, ...gone].filter((each) => groupKindOf(each) === "/Secret"),
  );

  const changeOf = ({ old, next, differences, result, isReplaced }: ObjectPair): ObjectChange | undefined => {
    const isAtRisk = old && (isReplaced || (pruning.changesHands(old, next) && !pruning.keeperOf(old)));
    const loss = isAtRisk ? consequenceOfDeleting(old, kinds.definitionsOf(next)[0]) : undefined;
    if (old && differences.length === 0 && !loss?.destroys) return undefined;
    const { issues = [], warnings = [], file = next.document.file } = result ?? {};
    const fate = isReplaced ? "is deleted and created again" : loss?.destroys && "may be deleted by its old build";
    return {
      action: old ? "update" : "create",
      ...headOf(next),
      file,
      fields: differences.map((difference) => redacted(difference, [old ?? next, next])),
      destroys: loss?.destroys ?? false,
      ...(old &&
        isInstalledOnce(next) && { consequence: "is not applied, unless the release has upgrade.crds: CreateReplace" }),
      ...(fate && { consequence: [fate, loss?.consequence].filter(Boolean).join(", which ") }),
      issues,
      warnings,
    };
  };
  const changes: ObjectChange[] = [];
  const others: Plan["others"] = [];
  for (const [index, { manifest, result }] of judged.entries()) {
    const change = pairs[index] && changeOf(pairs[index]);
    if (change) changes.push(change);
    else if (result && (!result.valid || !manifest)) others.push(result);
  }

  const hasFailure = judged.some(({ manifest, result }) => !manifest && result?.issues.length);
  const hidden = hiddenBuilds(manifests, [...gone], gaps);
  // What a controller made is not the manifests' to delete.
  const dropped = [...gone].filter(
    (old) => !(isFromCluster(old) && listAt(old.object, "metadata", "ownerReferences").length > 0),
  );
  const deleted = hasFailure ? [] : dropped.filter(({ build }) => !hidden.has(build?.name ?? ""));
  for (const old of deleted) {
    const keeper = pruning.keeperOf(old);
    const loss = keeper
      ? { destroys: false, consequence: `stays in the cluster, as ${keeper}` }
      : consequenceOfDeleting(old, kinds.definitionsOf(old)[0]);
    changes.push({ action: "delete", ...headOf(judge.placed(old)), fields: [], ...loss, issues: [], warnings: [] });
  }
  return { changes, others, uncompared: dropped.length - deleted.length };
}

function headOf(
  manifest: Manifest,
): Pick<ObjectChange, "apiVersion" | "kind" | "namespace" | "name" | "file" | "build" | "cluster"> {
  const { apiVersion, kind, namespace, name, document, build, cluster } = manifest;
  const shown = (text: string): string => shownName(manifest, text);
  return {
    ...{ apiVersion: shown(apiVersion), kind: shown(kind), namespace: shown(namespace), name: shown(name) },
    file: document.file,
    ...(build && { build: build.name }),
    ...(cluster && { cluster: shown(cluster.name) }),
  };
}

async function differencesOf(old: Manifest, next: Manifest): Promise<FieldDifference[]> {
  const differences = differingFields(...(await comparable(old, next)));
  if (differences.length === 0 || !(old.renderings ?? next.renderings)) return differences;
  return differingFields(...(await comparable(old, next, true)));
}

/** The old object that is the same but for a random part of its name, be it a chart's or the server's. It is taken out of `gone`. */
async function takeRenamed(manifest: Manifest, gone: Set<Manifest>): Promise<Manifest | undefined> {
  const nameOf = async (each: Manifest): Promise<string> =>
    each.name
      ? textAt(await withRandomMarked(each), "metadata", "name")
      : textAt(each.object, "metadata", "generateName");
  const placeOf = (each: Manifest): string =>
    JSON.stringify([groupKindOf(each), each.namespace, each.template, each.cluster?.name, each.build?.installer?.name]);
  const isRandom = ({ name, renderings }: Manifest): boolean => !name || renderings !== undefined;
  if (!isRandom(manifest)) return undefined;
  for (const old of [...gone].filter((each) => isRandom(each) && placeOf(each) === placeOf(manifest))) {
    if ((await nameOf(old)) === (await nameOf(manifest)) && gone.delete(old)) return old;
  }
  return undefined;
}

/** The names of the old builds whose installers are still there but could not be followed, and of the builds below those. */
function hiddenBuilds(manifests: Manifest[], gone: Manifest[], gaps: Unchecked[]): Set<string> {
  const files = new Set(gaps.map(({ file }) => file));
  const built = new Set(distinctBy(manifests, ({ build }) => build).map(({ build }) => build?.name));
  const hidden = new Set(
    manifests
      .filter(({ document }) => files.has(document.file))
      .map(titleOf)
      .filter((title) => !built.has(title)),
  );
  for (let grows = hidden.size > 0; grows;) {
    grows = gone.filter((old) => hidden.has(old.build?.name ?? "") && addIfNew(hidden, titleOf(old))).length > 0;
  }
  return hidden;
}
