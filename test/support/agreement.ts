import { validateObjects } from "../../generator/commands/validate/index.js";
import { SchemaSet } from "../../generator/pipeline/schema-set.js";

/** The public judge's result for each `{ object, old? }`. Each is a run of its own, as each was a request of its own. */
export async function judgeEach(lines, { files = [], release = files.length > 0 ? undefined : "1.34" } = {}) {
  const schema = new SchemaSet(files, { overrides: [], kubernetesVersion: release });
  const results = [];
  for (const { object, old } of lines) {
    const all = [...(await validateObjects([object], { schema, kubernetesVersion: release, old: old && [old] }))];
    if (all.length !== 1) throw new Error(`${all.length} results for ${JSON.stringify(object)}`);
    results.push(all[0]);
  }
  return results;
}

/** The fields in the server's errors that no issue names. The server writes a map key as `a.key` or as `a[key]`. */
export function unnamedFields(serverErrors, issues) {
  const normalize = (field) => field.replace(/\.?\[(\D[^\]]*)\]/g, ".$1").replace(/^\./, "");
  const named = new Set(issues.map(({ field }) => normalize(field)));
  const fields = serverErrors.map(({ field }) => field).filter((field) => field && field !== "<nil>");
  return fields.filter((field) => !named.has(normalize(field)));
}

/** A wrong verdict in one line, for a list of those that are known. */
export const briefly = ({ object, errors, issues }) =>
  `${issues.length > 0 ? "refuses" : "accepts"} ${object.kind} ${object.metadata.name}: ${(issues[0] ?? errors[0]).field}`;

/** Compares results with recorded verdicts, line by line. */
export function compareWithRecord(lines, results) {
  const wrongVerdicts = [];
  const missedFields = [];
  lines.forEach(({ object, old, edit, valid, errors }, index) => {
    const { issues } = results[index];
    const missed = unnamedFields(errors, issues);
    if (results[index].valid !== valid) wrongVerdicts.push({ edit, object, old, errors, issues });
    else if (missed.length > 0) missedFields.push({ kind: object.kind, edit, missed, issues });
  });
  return { wrongVerdicts, missedFields };
}
