import semver from "semver";

/** The highest version within a range as Helm and Flux write one, which may have commas and `!=`. */
export function chooseVersion(versions: string[], range: string): string | undefined {
  if (versions.includes(range)) return range;
  // One prerelease in a range lets all of them in.
  const options = { loose: true, includePrerelease: /\d-\w/.test(range) };
  const satisfies = (version: semver.SemVer, terms: string): boolean =>
    semver.satisfies(version, terms.replace(/!=\s*\S+/g, ""), options) &&
    [...terms.matchAll(/!=\s*(\S+)/g)].every(([, excluded = ""]) => !semver.satisfies(version, excluded, options));
  const fitting = versions.flatMap((text) => {
    const version = semver.parse(text, options) ?? (/^v?\d+(\.\d+)?$/.test(text) ? semver.coerce(text) : null);
    const fits =
      version &&
      range
        .replaceAll(",", " ")
        .split("||")
        .some((terms) => satisfies(version, terms));
    return fits ? { text, version } : [];
  });
  return fitting.sort((a, b) => b.version.compare(a.version))[0]?.text;
}

/** Some version within a range. */
export function lowestVersion(range: string): string {
  return semver.minVersion(semver.validRange(range.replaceAll(",", " ")) ?? "*")?.version ?? "0.0.0";
}
