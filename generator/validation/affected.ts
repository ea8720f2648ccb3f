// Which of the user's objects a change of schemas breaks: each is judged by the old schemas and by the new.

import { pruningVersion } from "../diff/storage.js";
import { isIssue, issueAt } from "../judge/faults.js";
import { briefly, ResultWriter } from "../judge/results.js";
import { schemaFaults } from "../judge/schema.js";
import { kindSkipper } from "../judge/skips.js";
import type { Fault, JudgeOptions } from "../judge/types.js";
import { openDeployed } from "../manifests/deployed.js";
import type { DeployOptions } from "../manifests/options.js";
import { isManifest, type Manifest } from "../manifests/types.js";
import { apiVersionOf } from "../model/query.js";
import type { Definition, Model } from "../model/types.js";
import type { Affected, Impact } from "../diff/types.js";
import { Versions } from "../diff/versions.js";
import { adviseMove } from "../diff/wording.js";
import { changedDefaults, droppedFields } from "./silent-changes.js";

export interface AffectedOptions extends DeployOptions, Pick<JudgeOptions, "skip"> {}

/** The objects among some manifests that the new schemas refuse, or store otherwise than the old. They are read as `validate` reads them. */
export async function findAffected(
  before: Model,
  after: Model,
  manifests: string[],
  options: AffectedOptions = {},
): Promise<Impact> {
  const deployed = await openDeployed(manifests, options);
  const [earlier, later, versions] = [byKind(before), byKind(after), new Versions(after)];
  const oldVersions = new Versions(before);
  const isSkipped = kindSkipper(options.skip ?? []);
  const results = new ResultWriter();
  const faultsOf = (manifest: Manifest, definition: Definition, served: Versions): Fault[] => {
    const moved = { ...manifest, object: { ...manifest.object, apiVersion: apiVersionOf(definition) } };
    // A field that is kept but no longer declared has lost its meaning all the same.
    const faults = schemaFaults({ manifest: moved, definition, old: undefined }, {})
      .filter((fault) => isIssue(fault) || fault.reason === "UnknownField")
      .map((fault): Fault => ({ ...fault, severity: "error" }));
    const storage = pruningVersion(served.of(definition));
    return [...faults, ...elsewhere(storage === definition ? [] : droppedFields(moved.object, storage), faults)];
  };

  const affected: Affected[] = [];
  const unchecked: Impact["manifests"]["unchecked"] = [];
  let compared = 0;
  for (const manifest of deployed.outcomes()) {
    if ("error" in manifest)
      unchecked.push({ file: manifest.error.details.file ?? "", message: manifest.error.problem });
    if ("status" in manifest && manifest.status !== "skipped" && manifest.file)
      unchecked.push({ file: manifest.file, message: manifest.cause });
    if (!isManifest(manifest)) continue;
    const key = `${manifest.apiVersion} ${manifest.kind}`;
    const old = earlier.get(key);
    if (!old || isSkipped(manifest)) continue;
    compared++;
    const current = later.get(key) ?? versions.successorOf(old);
    const known = new Set(faultsOf(manifest, old, oldVersions).map(placeOf));
    const faults = current ? faultsOf(manifest, current, versions).filter((fault) => !known.has(placeOf(fault))) : [];
    if (current) faults.push(...elsewhere(changedDefaults(manifest.object, old, current), faults));
    const successor =
      later.has(key) || !current ? undefined : { apiVersion: apiVersionOf(current), isEnough: faults.length === 0 };
    if (!later.has(key)) {
      const message = adviseMove(manifest, successor, current?.resource?.conversion !== undefined);
      faults.unshift(issueAt("kind", "UnknownKind", ["apiVersion"], message));
    }
    if (faults.length === 0) continue;
    const { file, apiVersion, kind, name, namespace, build, issues } = results.resultOf(manifest, faults);
    const optional = { ...(namespace && { namespace }), ...(build && { build }), ...(successor && { successor }) };
    affected.push({ file, apiVersion, kind, name, ...optional, issues: issues.map(briefly) });
  }
  return { affected, manifests: { compared, unchecked } };
}

/** A field that was dropped in silence, and is now refused, is a new fault. */
function placeOf({ check, reason, field }: Fault): string {
  return `${reason === "UnknownField" ? check : ""} ${reason} ${field}`;
}

function elsewhere(faults: Fault[], found: Fault[]): Fault[] {
  return faults.filter(({ field }) => !found.some((fault) => fault.field === field));
}

function byKind({ definitions }: Model): Map<string, Definition> {
  return new Map(
    definitions
      .filter(({ resource }) => resource)
      .map((definition) => [`${apiVersionOf(definition)} ${definition.kind}`, definition]),
  );
}
