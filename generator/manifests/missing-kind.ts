import { nearest } from "../../runtime/suggest.js";
import { apiVersionOf } from "../model/query.js";
import { mayBeBuiltin } from "../model/releases.js";
import type { KnownKind } from "../pipeline/builtin-kinds.js";
import type { SchemaSet } from "../pipeline/schema-set.js";
import { groupOf } from "./read.js";
import { isOptional, whyUnserved } from "./unserved.js";

/** Why a kind has no definition, and the key that most likely needs the change. */
export interface Missing {
  field: "apiVersion" | "kind";
  message: string;
}

/** Each takes as long as there are kinds, so a run with more unknown kinds than this suggests nothing for the rest. */
const MOST_SUGGESTIONS = 50;

const explanations = new WeakMap<SchemaSet, Map<string, Missing>>();

/** For a kind that `find` does not know. It reads every file, to name the nearest match. */
export function explainMissing(schemas: SchemaSet, apiVersion: string, kind: string): Missing {
  const unserved = whyUnserved(schemas, apiVersion, kind);
  if (unserved) return { field: "apiVersion", message: unserved };
  if (isOptional(schemas, apiVersion, kind)) {
    const problem = `Kubernetes ${schemas.release()} serves ${apiVersion} ${kind} only where it is switched on`;
    return { field: "apiVersion", message: `${problem}; add --schema cluster:, or use --skip-unknown-kinds` };
  }
  const known = explanations.get(schemas) ?? new Map<string, Missing>();
  const key = `${apiVersion} ${kind}`;
  const missing = known.get(key) ?? explain(apiVersion, kind, known.size < MOST_SUGGESTIONS ? schemas.known() : []);
  explanations.set(schemas, known.set(key, missing));
  return missing;
}

function explain(apiVersion: string, kind: string, known: KnownKind[]): Missing {
  const group = groupOf(apiVersion);
  const problem = `no schema for ${kind} in ${apiVersion}`;
  const namesakes = known.filter((definition) => definition.kind === kind);
  const versions = [...new Set(namesakes.filter((definition) => definition.group === group).map(apiVersionOf))];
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

  // Many providers have a Service or a Role, for which the built-in kind is no stand-in.
  const match = nearestOf(known.filter(({ flavor }) => flavor !== "builtin" || mayBeBuiltin(apiVersion)));
  return match
    ? suggest(match)
    : { field: "kind", message: `${problem}; give its CRD with --schema, or use --skip-unknown-kinds` };
}
