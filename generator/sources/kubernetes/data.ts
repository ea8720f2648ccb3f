// The files under schemas/kubernetes, which scripts/add-release.js derives from real servers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";
import { PACKAGE_ROOT } from "../../base/installation.js";
import type { Verb } from "../../model/types.js";

export interface KindRow {
  releases: string[];
  /** The id of its type. */
  id: string;
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  verbs: Verb[];
  subresources: string[];
}

/** An OpenAPI schema without prose, whose `$ref`s are bare ids. */
export interface TypeFacts {
  $ref?: string;
  items?: TypeFacts;
  additionalProperties?: TypeFacts;
  properties?: Record<string, TypeFacts>;
}

interface Releases {
  /** Oldest first. */
  releases: string[];
  kinds: KindRow[];
}

/** One form of a type, and the releases that have it. */
export interface TypeRow {
  releases: string[];
  id: string;
  schema: TypeFacts;
}

/** A version of a kind that is not simply served. Releases are written as `1.31`. */
export interface Lifecycle {
  apiVersion: string;
  kind: string;
  /** The releases that serve it only when it is switched on. */
  optional?: string[];
  deprecated?: string;
  /** The first release that does not serve it, which may be still to come. */
  removed?: string;
  /** Such as `batch/v1 CronJob`. */
  successor?: string;
}

let releases: Releases | undefined;
let typeLines: Map<string, string[]> | undefined;
let lifecycles: Lifecycle[] | undefined;

export function shippedData(): Releases {
  return (releases ??= JSON.parse(read("releases.json")) as Releases);
}

/** Every form of a type, such as `io.k8s.api.core.v1.PodSpec`. A run parses only the lines of the types that it uses. */
export function formsOf(id: string): TypeRow[] {
  if (!typeLines) {
    typeLines = new Map();
    for (const line of read("types.jsonl").split("\n")) {
      const [, key = ""] = /"id":"([^"]+)"/.exec(line) ?? [];
      if (key) typeLines.set(key, [...(typeLines.get(key) ?? []), line]);
    }
  }
  return (typeLines.get(id) ?? []).map((line) => JSON.parse(line) as TypeRow);
}

export function lifecycleOf(apiVersion: string, kind: string): Lifecycle | undefined {
  lifecycles ??= (JSON.parse(read("lifecycle.json")) as { kinds: Lifecycle[] }).kinds;
  return lifecycles.find((row) => row.apiVersion === apiVersion && row.kind === kind);
}

/** The shipped release that a version such as `1.31` or `v1.31.4-gke.1` belongs to. With none given, the newest. */
export function shippedRelease(version: string | undefined): string {
  const { releases } = shippedData();
  const release = version === undefined ? releases.at(-1) : /^v?(1\.\d+)(?:$|[.+-])/.exec(version.trim())?.[1];
  if (release && releases.includes(release)) return release;
  throw new InputError(`crd-gen does not have the built-in kinds of Kubernetes ${JSON.stringify(version)}`, {
    hint: `It has ${releases.join(", ")}. For another release, read them from a cluster, as with --schema cluster:`,
  });
}

function read(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, "schemas/kubernetes", name), "utf8");
}
