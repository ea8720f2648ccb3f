// Which of the user's objects a change of schemas breaks: each is judged by the old schemas and by the new.

import { pruningVersion } from "../diff/storage.js";
import { isIssue, issueAt } from "../judge/faults.js";
import { briefly } from "../judge/results.js";
import { kindsOf } from "../judge/alone.js";
import { Judge } from "../judge/judge.js";
import { StoredObjects } from "../judge/stored.js";
import type { Fault, JudgeOptions } from "../judge/types.js";
import { type Deployed, openDeployed } from "../manifests/deployed.js";
import type { DeployOptions } from "../manifests/options.js";
import { isManifest, type Manifest } from "../manifests/types.js";
import { apiVersionOf } from "../model/query.js";
import type { Definition, Model } from "../model/types.js";
import type { Affected, Impact } from "../diff/types.js";
import { Versions } from "../diff/versions.js";
import { adviseMove } from "../diff/wording.js";
import { ADMISSION_WORDS, setsUpAdmission } from "../judge/admission/kinds.js";
import { withObject } from "../manifests/read.js";
import { openAdmission } from "./admission.js";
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
  const [earlier, later] = [await schemaSide(before, deployed, options), await schemaSide(after, deployed, options)];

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
    const old = earlier.byKind.get(key);
    // A Composition holds objects of other kinds.
    if ((!old && manifest.kind !== "Composition") || later.judge.isSkipped(manifest)) continue;
    compared++;
    const current = later.byKind.get(key) ?? (old && later.versions.successorOf(old));
    const isRemoved = old !== undefined && !later.byKind.has(key);
    const known = new Set(faultsOf(manifest, old, earlier).map(placeOf));
    const faults =
      isRemoved && !current ? [] : faultsOf(manifest, current, later).filter((fault) => !known.has(placeOf(fault)));
    if (old && current) faults.push(...elsewhere(changedDefaults(manifest.object, old, current), faults));
    const successor =
      isRemoved && current ? { apiVersion: apiVersionOf(current), isEnough: faults.length === 0 } : undefined;
    if (isRemoved) {
      const message = adviseMove(manifest, successor, current?.resource?.conversion !== undefined);
      faults.unshift(issueAt("kind", "UnknownKind", ["apiVersion"], message));
    }
    if (faults.length === 0) continue;
    const { file, apiVersion, kind, name, namespace, build, issues } = later.judge.results.resultOf(manifest, faults);
    const optional = { ...(namespace && { namespace }), ...(build && { build }), ...(successor && { successor }) };
    affected.push({ file, apiVersion, kind, name, ...optional, issues: issues.map(briefly) });
  }
  return { affected, manifests: { compared, unchecked } };
}

/** The old schemas or the new, with the judge that goes by them. */
interface SchemaSide {
  judge: Judge;
  byKind: Map<string, Definition>;
  versions: Versions;
}

async function schemaSide(model: Model, deployed: Deployed, { skip }: AffectedOptions): Promise<SchemaSide> {
  const kinds = kindsOf(model.definitions);
  const admission = await openAdmission(deployed.select(ADMISSION_WORDS, setsUpAdmission), [], deployed, kinds);
  const judge = new Judge({ kinds, stored: new StoredObjects([]), admission }, { skip });
  return { judge, byKind: byKind(model), versions: new Versions(model) };
}

/** The issues of an object once it is moved to the version of `definition`. */
function faultsOf(manifest: Manifest, definition: Definition | undefined, { judge, versions }: SchemaSide): Fault[] {
  const apiVersion = definition ? apiVersionOf(definition) : manifest.apiVersion;
  const moved = withObject(manifest, { ...manifest.object, apiVersion });
  // A field that is kept but no longer declared has lost its meaning all the same.
  const faults = judge
    .faultsOf(moved)
    .filter((fault) => isIssue(fault) || fault.reason === "UnknownField" || fault.reason === "UnknownKind")
    .map((fault): Fault => ({ ...fault, severity: "error" }));
  const storage = definition && pruningVersion(versions.of(definition));
  return [...faults, ...elsewhere(storage === definition ? [] : droppedFields(moved.object, storage), faults)];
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
