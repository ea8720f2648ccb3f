// Which of the user's objects a change of schemas breaks: each is judged by the old schemas and by the new.

import { isIssue, issueAt } from "../judge/faults.js";
import { briefly, ResultWriter } from "../judge/results.js";
import { schemaFaults } from "../judge/schema.js";
import { kindSkipper } from "../judge/skips.js";
import type { Fault, JudgeOptions } from "../judge/types.js";
import { openDeployed } from "../manifests/deployed.js";
import type { DeployOptions } from "../manifests/deployer.js";
import { isManifest, type Manifest } from "../manifests/types.js";
import { apiVersionOf } from "../model/query.js";
import type { Definition, Model } from "../model/types.js";
import type { Affected, Impact } from "../diff/types.js";
import { Versions } from "../diff/versions.js";
import { adviseMove } from "../diff/wording.js";

export interface AffectedOptions extends DeployOptions, Pick<JudgeOptions, "skip"> {}

/** The objects among some manifests that the old schemas took and the new do not. They are read as `validate` reads them. */
export async function findAffected(
  before: Model,
  after: Model,
  manifests: string[],
  options: AffectedOptions = {},
): Promise<Impact> {
  const deployed = await openDeployed(manifests, options);
  const [earlier, later, versions] = [byKind(before), byKind(after), new Versions(after)];
  const isSkipped = kindSkipper(options.skip ?? []);
  const results = new ResultWriter();
  const faultsOf = (manifest: Manifest, definition: Definition): Fault[] => {
    const moved = { ...manifest, object: { ...manifest.object, apiVersion: apiVersionOf(definition) } };
    // A field that is kept but no longer declared has lost its meaning all the same.
    return schemaFaults({ manifest: moved, definition, old: undefined }, {})
      .filter((fault) => isIssue(fault) || fault.reason === "UnknownField")
      .map((fault) => ({ ...fault, severity: "error" }));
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
    const placeOf = ({ reason, field }: Fault): string => `${reason} ${field}`;
    const known = new Set(faultsOf(manifest, old).map(placeOf));
    const faults = current ? faultsOf(manifest, current).filter((fault) => !known.has(placeOf(fault))) : [];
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

function byKind({ definitions }: Model): Map<string, Definition> {
  return new Map(
    definitions
      .filter(({ resource }) => resource)
      .map((definition) => [`${apiVersionOf(definition)} ${definition.kind}`, definition]),
  );
}
