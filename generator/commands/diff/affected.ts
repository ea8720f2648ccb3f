// Which of the user's objects a change of schemas breaks: each is judged by the old schemas and by the new.

import type { KindTable } from "../../../runtime/table.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { apiVersionOf } from "../../model/query.js";
import type { Definition, Model } from "../../model/types.js";
import type { SourceFile } from "../../sources/types.js";
import { liveTable } from "../../tables/index.js";
import { objectsOf, openDeployed, type DeployOptions, type Manifest } from "../../manifests/index.js";
import { resultOf } from "../../judge/findings.js";
import { kindSkipper } from "../../judge/skips.js";
import type { CheckOptions, Problem } from "../../judge/types.js";
import { judgeKnown } from "../../judge/unknowns.js";
import type { Affected, Impact } from "../../diff/types.js";
import { Versions } from "../../diff/versions.js";
import { adviseMove } from "../../diff/wording.js";

export interface AffectedOptions extends DeployOptions, Pick<CheckOptions, "skip"> {
  /** The files of the new schemas, so that Helm can be told of their kinds. */
  schemaFiles?: SourceFile[] | undefined;
}

/** The objects among some manifests that the old schemas took and the new do not. They are read as `validate` reads them. */
export async function findAffected(
  before: Model,
  after: Model,
  manifests: string[],
  options: AffectedOptions = {},
): Promise<Impact> {
  const deployed = await openDeployed(manifests, options, options.schemaFiles ?? []);
  const [earlier, later, versions] = [byKind(before), byKind(after), new Versions(after)];
  const isSkipped = kindSkipper(options.skip ?? []);
  const tables = new Map<Definition, KindTable>();
  const problemsOf = (manifest: Manifest, definition: Definition): Problem[] => {
    const table = tables.get(definition) ?? liveTable(definition);
    tables.set(definition, table);
    const moved = { ...manifest, object: { ...manifest.object, apiVersion: apiVersionOf(definition) } };
    const { issues, warnings } = judgeKnown(moved, (object) => validateKind(table, object));
    // A field that is kept but no longer declared has lost its meaning all the same.
    return [...issues, ...warnings.filter(({ reason }) => reason === "UnknownField")];
  };

  const affected: Affected[] = [];
  const unchecked = deployed.unbuilt.map(({ file, what, why }) => ({ file, message: `this ${what} ${why}` }));
  let compared = 0;
  for (const manifest of objectsOf(deployed)) {
    if ("error" in manifest) {
      unchecked.push({ file: manifest.error.details.file ?? "", message: manifest.error.problem });
      continue;
    }
    const key = `${manifest.apiVersion} ${manifest.kind}`;
    const old = earlier.get(key);
    if (!old || isSkipped(manifest)) continue;
    compared++;
    const current = later.get(key) ?? versions.successorOf(old);
    const known = new Set(problemsOf(manifest, old).map(({ field, reason }) => `${reason} ${field}`));
    const problems = current
      ? problemsOf(manifest, current).filter(({ field, reason }) => !known.has(`${reason} ${field}`))
      : [];
    const successor =
      later.has(key) || !current ? undefined : { apiVersion: apiVersionOf(current), isEnough: problems.length === 0 };
    if (!later.has(key)) {
      const message = adviseMove(manifest, successor, current?.resource?.conversion !== undefined);
      problems.unshift({ field: "apiVersion", path: ["apiVersion"], reason: "UnknownKind", message });
    }
    if (problems.length === 0) continue;
    const { file, apiVersion, kind, name, namespace, build, issues } = resultOf(manifest, {
      issues: problems,
      warnings: [],
    });
    affected.push({
      ...{
        file,
        apiVersion,
        kind,
        name,
        ...(namespace && { namespace }),
        ...(build && { build }),
        ...(successor && { successor }),
      },
      issues: issues.map(({ field, reason, message, file: other, line, column }) => ({
        field,
        reason,
        message,
        ...(other && { file: other }),
        line,
        column,
      })),
    });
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
