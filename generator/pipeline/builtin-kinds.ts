import { apiVersionOf } from "../model/query.js";
import type { Definition } from "../model/types.js";
import { parseFile } from "../parser/index.js";
import { factsIn } from "../sources/kubernetes/data.js";
import { releaseFile } from "../sources/kubernetes/index.js";

export type KnownKind = Pick<Definition, "group" | "version" | "kind" | "flavor" | "origin">;

/** The kinds that a release serves. */
export function builtinKinds(release: string): KnownKind[] {
  const origin = { file: `kubernetes:${release}`, format: "openapi3", source: { name: "kubernetes" } } as const;
  return factsIn(release).kinds.map(({ apiVersion, kind }) => {
    const [version = "", group = ""] = apiVersion.split("/").reverse();
    return { group, version, kind, flavor: "builtin", origin };
  });
}

/** One of those kinds, read without the others. */
export function builtinDefinition(release: string, known: KnownKind): Definition | undefined {
  const rows = factsIn(release).kinds.filter(
    (row) => row.kind === known.kind && row.apiVersion === apiVersionOf(known),
  );
  return parseFile(releaseFile(release, rows)).definitions[0];
}
