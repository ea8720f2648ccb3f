import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tableOf } from "../../generator/judge/engine.js";
import { SchemaSet } from "../../generator/pipeline/schema-set.js";
import { validateKind } from "../../runtime/validate/index.js";
import { fromYaml } from "../../runtime/yaml/index.js";
import { FIXTURES } from "./project.js";

/** The manifests of a set under test/fixtures. */
export function examplesOf(set) {
  const folder = join(FIXTURES, set, "examples");
  return readdirSync(folder).flatMap((name) => fromYaml(readFileSync(join(folder, name), "utf8")));
}

/** The engine with the tables that the judge gives it, by the real server's release, by another, or by the schemas in some files. */
export function judgeOf({ files = [], release = files.length > 0 ? undefined : "1.34" } = {}) {
  const schemas = new SchemaSet(files, { overrides: [], kubernetesVersion: release });
  return (object, old) => validateKind(tableOf(schemas.find(object.apiVersion, object.kind)), object, { old });
}

/** A copy with values put at dotted paths. `undefined` removes one. */
export function changed(object, changes) {
  const copy = structuredClone(object);
  for (const [path, value] of Object.entries(changes)) {
    const steps = path.split(".");
    steps.slice(0, -1).reduce((parent, step) => (parent[step] ??= {}), copy)[steps.at(-1)] = value;
  }
  return JSON.parse(JSON.stringify(copy));
}
