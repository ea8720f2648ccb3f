import { nearest } from "../../../runtime/suggest.js";
import { apiVersionOf } from "../../model/query.js";
import type { SchemaSet } from "../../pipeline/schema-set.js";
import { groupOf } from "./read.js";

type KnownKind = ReturnType<SchemaSet["known"]>[number];

/** Why a kind has no definition, and the key that most likely needs the change. */
export interface Missing {
  field: "apiVersion" | "kind";
  message: string;
}

const BUILT_IN_GROUP = /^[a-z]*$|^(?!gateway\.|snapshot\.).*\.k8s\.io$/;

const explanations = new WeakMap<SchemaSet, Map<string, Missing>>();

/** For a kind that `find` does not know. It reads every file, to name the nearest match. */
export function explainMissing(schemas: SchemaSet, apiVersion: string, kind: string): Missing {
  const known = explanations.get(schemas) ?? new Map<string, Missing>();
  const key = `${apiVersion} ${kind}`;
  const missing = known.get(key) ?? explain(apiVersion, kind, schemas.known());
  explanations.set(schemas, known.set(key, missing));
  return missing;
}

function explain(apiVersion: string, kind: string, known: KnownKind[]): Missing {
  const group = groupOf(apiVersion);
  const problem = `no schema for ${kind} in ${apiVersion}`;
  const namesakes = known.filter((definition) => definition.kind === kind);
  const versions = namesakes.filter((definition) => definition.group === group).map(apiVersionOf);
  if (versions.length > 0)
    return { field: "apiVersion", message: `${problem}; it is served as ${versions.join(", ")}` };

  const nearestOf = (definitions: KnownKind[]): KnownKind | undefined => {
    const guess = nearest(kind, new Set(definitions.map((definition) => definition.kind)));
    const matches = definitions.filter((definition) => definition.kind === guess);
    const closest = nearest(apiVersion, matches.map(apiVersionOf));
    return matches.find((definition) => apiVersionOf(definition) === closest) ?? matches[0];
  };
  const suggest = (match: KnownKind): Missing => ({
    field: match.kind === kind ? "apiVersion" : "kind",
    message: `${problem}; did you mean ${match.kind} in ${apiVersionOf(match)}?`,
  });
  const sibling = nearestOf(known.filter((definition) => definition.group === group));
  if (sibling) return suggest(sibling);

  const match = nearestOf(known);
  const mayBeBuiltIn = BUILT_IN_GROUP.test(group) && !known.some((definition) => definition.flavor === "builtin");
  if (!mayBeBuiltIn)
    return match
      ? suggest(match)
      : { field: "kind", message: `${problem}; give its CRD with --schema, or use --skip-unknown-kinds` };
  // Many providers have a Service or a Deployment, which is seldom what `apps/v1` means.
  const aside = match ? ` (the nearest is ${match.kind} in ${apiVersionOf(match)})` : "";
  return {
    field: "kind",
    message: `${problem}${aside}; for built-in kinds, add --schema cluster: or an OpenAPI file, or use --skip-unknown-kinds`,
  };
}
