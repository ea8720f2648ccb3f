import { fieldName } from "../../../runtime/objects.js";
import { nearest } from "../../../runtime/suggest.js";
import { referencesIn, type HeldReference } from "../../dialects/references.js";
import { groupOf, type Manifest } from "../manifests/index.js";
import type { GroupKind } from "../../model/facts.js";
import type { Definition } from "../../model/types.js";
import type { Problem } from "./types.js";

interface Population extends GroupKind {
  names: Set<string>;
  namesByNamespace: Map<string, Set<string>>;
}

/** Among more names than this, a suggestion is slow to find and seldom right. */
const MOST_CANDIDATES = 500;

/** The names of all objects in some files, for references to be checked against. */
export class ObjectNames {
  private readonly populations = new Map<string, Population>();

  constructor(manifests: Iterable<Manifest>) {
    for (const manifest of manifests) if (manifest.name) this.add(manifest);
  }

  /** A manifest's references to objects that are not among them. */
  missingFrom(manifest: Manifest, definition: Definition): { issues: Problem[]; warnings: Problem[] } {
    const missing = { issues: [] as Problem[], warnings: [] as Problem[] };
    for (const held of referencesIn(definition, manifest.object)) {
      const namespace = held.namespace ?? manifest.namespace;
      const candidates = [...this.populations.values()].filter((population) => mayPointAt(held, population));
      if (candidates.some((population) => holds(population, namespace, held.name))) continue;
      const message = describeMissing(held, namespace, candidates);
      const list = isCredential(held) ? missing.warnings : missing.issues;
      list.push({ field: fieldName(held.path), path: held.path, reason: "MissingReference", message });
    }
    return missing;
  }

  private add({ apiVersion, kind, namespace, name }: Manifest): void {
    const group = groupOf(apiVersion);
    const key = `${group}/${kind}`;
    const population = this.populations.get(key) ?? { group, kind, names: new Set(), namesByNamespace: new Map() };
    this.populations.set(key, population);
    // A substring keeps its whole text in memory, and a copy does not.
    const copy = structuredClone(name);
    population.names.add(copy);
    population.namesByNamespace.set(namespace, (population.namesByNamespace.get(namespace) ?? new Set()).add(copy));
  }
}

/** Secrets and the settings of a provider are seldom kept beside the manifests that use them. */
function isCredential({ reference, kind, path }: HeldReference): boolean {
  return reference.by === "secret" || kind === "Secret" || /^provider(?:Config)?Ref$/.test(String(path.at(-1)));
}

/** A reference whose target is not known may point at any kind. */
function mayPointAt({ reference, kind, group }: HeldReference, population: GroupKind): boolean {
  if (reference.by === "secret") return population.group === "" && population.kind === "Secret";
  if ((kind && kind !== population.kind) || (group !== undefined && group !== population.group)) return false;
  const targets = reference.targets.filter((target) => !kind || target.kind === kind);
  return targets.length === 0 || targets.some((to) => to.group === population.group && to.kind === population.kind);
}

/** An object with no namespace is cluster-scoped, or will be given one, so it goes with any. */
function holds({ names, namesByNamespace }: Population, namespace: string, name: string): boolean {
  return namespace ? [namespace, ""].some((key) => namesByNamespace.get(key)?.has(name)) : names.has(name);
}

function describeMissing(
  { reference, kind, name }: HeldReference,
  namespace: string,
  candidates: Population[],
): string {
  const targets = [...new Set(reference.targets.map((target) => target.kind))].join(" or ");
  const what = reference.by === "secret" ? "Secret" : kind || targets || "object";
  const problem = `no ${what} named ${JSON.stringify(name)} is among the manifests`;
  if (candidates.some(({ names }) => names.has(name))) return `${problem} of namespace ${JSON.stringify(namespace)}`;
  const areFew = candidates.reduce((count, { names }) => count + names.size, 0) <= MOST_CANDIDATES;
  const known = areFew ? candidates.flatMap(({ names }) => [...names]) : [];
  const guess = nearest(name, known);
  return guess ? `${problem}; did you mean ${JSON.stringify(guess)}?` : problem;
}
