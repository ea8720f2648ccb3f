// Helm refuses a chart that lacks a subchart, even one that its values turn off. Given a stand-in for each, Helm
// itself works out from conditions, tags and aliases whether any is needed.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { parse } from "yaml";
import { getOwn } from "../../runtime/objects.js";
import { withScratch } from "./store.js";

/** Lends out a copy of a chart in which each missing subchart is one that fails if it is rendered. */
export function withStandIns<T>(chart: string, missing: string[], use: (copy: string) => Promise<T>): Promise<T> {
  return withScratch((scratch) => {
    const copy = join(scratch, "chart");
    cpSync(chart, copy, { recursive: true, dereference: true, filter: (path) => path !== join(chart, ".git") });
    for (const [index, dependency] of dependenciesOf(chart).entries()) {
      const name = String(getOwn(dependency, "name"));
      if (!missing.includes(name)) continue;
      const range = semver.validRange(String(getOwn(dependency, "version")).replaceAll(",", " ")) ?? "*";
      const version = semver.minVersion(range)?.version ?? "0.0.0";
      const folder = join(copy, "charts", `stand-in-${index}`);
      mkdirSync(join(folder, "templates"), { recursive: true });
      writeFileSync(join(folder, "Chart.yaml"), JSON.stringify({ apiVersion: "v2", name, version }));
      writeFileSync(
        join(folder, "templates", "missing.yaml"),
        '{{ fail (printf "the subchart %s is enabled, but missing in charts/" .Chart.Name) }}',
      );
    }
    return use(copy);
  });
}

function dependenciesOf(chart: string): unknown[] {
  return ["Chart.yaml", "requirements.yaml"]
    .map((name) => join(chart, name))
    .filter((path) => existsSync(path))
    .flatMap((path) => getOwn(parse(readFileSync(path, "utf8"), { schema: "failsafe" }), "dependencies") ?? []);
}
