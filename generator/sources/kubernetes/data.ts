// The files under schemas/kubernetes, which scripts/add-release.js writes, and the later releases that a run has downloaded.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { once } from "../../../runtime/once.js";
import { InputError } from "../../base/errors.js";
import { PACKAGE_ROOT } from "../../base/installation.js";
import { groupBy } from "../../base/lists.js";
import { minorOf } from "../../model/releases.js";
import type { Verb } from "../../model/types.js";

/** Where the files of Kubernetes' repository are, by tag. `CRD_GEN_KUBERNETES_URL` names a copy to read instead. */
export const UPSTREAM = "https://raw.githubusercontent.com/kubernetes/kubernetes";

export interface ShippedKindFacts {
  /** The id of its type. */
  id: string;
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  verbs: Verb[];
  subresources: string[];
}

export interface KindRow extends ShippedKindFacts {
  releases: string[];
}

export interface ReleaseFacts {
  /** Those that are served by default. */
  kinds: ShippedKindFacts[];
  /** The others, for a release that is not shipped. */
  optional?: Pick<ShippedKindFacts, "apiVersion" | "kind">[];
  /** Gives a copy. */
  typeOf: (id: string) => TypeFacts | undefined;
}

/** An OpenAPI schema without prose, whose `$ref`s are bare ids. */
export interface TypeFacts {
  type?: string;
  enum?: string[];
  default?: unknown;
  deprecated?: true;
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

const laterReleases = new Map<string, ReleaseFacts>();
const lifecycles = once(() => (JSON.parse(read("lifecycle.json")) as { kinds: Lifecycle[] }).kinds);
const typeLines = once(() => groupBy(read("types.jsonl").split("\n"), (line) => /"id":"([^"]+)"/.exec(line)?.[1]));

export const shippedData = once(() => JSON.parse(read("releases.json")) as Releases);

/** Every form of a type, such as `io.k8s.api.core.v1.PodSpec`. A run parses only the lines of the types that it uses. */
export function formsOf(id: string): TypeRow[] {
  return (typeLines().get(id) ?? []).map((line) => JSON.parse(line) as TypeRow);
}

export function lifecycleOf(apiVersion: string, kind: string): Lifecycle | undefined {
  return lifecycles().find((row) => row.apiVersion === apiVersion && row.kind === kind);
}

/**
 * The release that a version such as `1.31` or `v1.31.4-gke.1` belongs to. With none given, the newest shipped. One that
 * is later than that needs `loadRelease` before its kinds are asked for.
 */
export function releaseNamed(version: string | undefined): string {
  const { releases } = shippedData();
  const [oldest = ""] = releases;
  const release = version === undefined ? releases.at(-1) : /^v?(1\.[1-9]\d?)(?:$|[.+-])/.exec(version.trim())?.[1];
  if (release && minorOf(release) >= minorOf(oldest)) return release;
  throw new InputError(`crd-gen does not have the built-in kinds of Kubernetes ${JSON.stringify(version)}`, {
    hint: `It has ${releases.join(", ")}, and downloads later ones. For an earlier release, read them from a cluster, as with --schema cluster:`,
  });
}

export function isShipped(release: string): boolean {
  return shippedData().releases.includes(release);
}

export function isLoaded(release: string): boolean {
  return laterReleases.has(release);
}

export function addLaterRelease(release: string, facts: ReleaseFacts): void {
  laterReleases.set(release, facts);
}

/** A release that is neither shipped nor loaded has no kinds. */
export function factsIn(release: string): ReleaseFacts {
  const has = ({ releases }: { releases: string[] }): boolean => releases.includes(release);
  return (
    laterReleases.get(release) ?? {
      kinds: shippedData().kinds.filter(has),
      typeOf: (id) => formsOf(id).find(has)?.schema,
    }
  );
}

/** Whether a release serves a version of a kind only when it is switched on. */
export function isOptionalIn(release: string, apiVersion: string, kind: string): boolean {
  const listed = laterReleases
    .get(release)
    ?.optional?.some((row) => row.apiVersion === apiVersion && row.kind === kind);
  return listed ?? lifecycleOf(apiVersion, kind)?.optional?.includes(release) === true;
}

function read(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, "schemas/kubernetes", name), "utf8");
}
