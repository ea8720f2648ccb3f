import { openDeployed } from "../manifests/deployed.js";
import { isManifest, type Outcome } from "../manifests/types.js";
import type { Settings } from "./settings.js";

/** What `--old` deploys, built just as the manifests are. Throws for a fault in it: to go on would judge updates as creates. */
export async function openOld(settings: Settings): Promise<Outcome[]> {
  const { old = [] } = settings;
  if (old.length === 0) return [];
  const outcomes = [...(await openDeployed(old, settings)).outcomes()];
  const failure = outcomes.find((outcome) => "error" in outcome);
  if (failure) throw failure.error;
  return outcomes.filter(isManifest);
}
