/** The fields in the server's errors that no issue names. The server writes a map key as `a.key` or as `a[key]`. */
export function unnamedFields(serverErrors, issues) {
  const normalize = (field) => field.replace(/\.?\[(\D[^\]]*)\]/g, ".$1").replace(/^\./, "");
  const named = new Set(issues.map(({ field }) => normalize(field)));
  const fields = serverErrors.map(({ field }) => field).filter((field) => field && field !== "<nil>");
  return fields.filter((field) => !named.has(normalize(field)));
}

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
