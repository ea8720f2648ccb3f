import { InputError } from "../base/errors.js";
import { picomatch } from "../base/on-demand.js";
import type { FieldSchema, GroupKind, ReferenceFact } from "./facts.js";
import { compareText } from "../base/order.js";
import { definitionId } from "./query.js";
import type { Definition, Origin } from "./types.js";

export interface LoadOptions {
  /** Globs over `<group>/<version>/<Kind>`. With none, every kind is included. */
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  /** Reference targets that upstream prose omits or mistakes. */
  references?: ReferenceFact[] | undefined;
  /** Schemas for fields that a CRD leaves open. */
  fields?: FieldSchema[] | undefined;
  /** Kinds that references may point at, though they are not among the files. */
  otherKinds?: GroupKind[] | undefined;
  /** The release of Kubernetes, such as `1.31`, by whose rules objects are judged. The default is the newest shipped. */
  kubernetesVersion?: string | undefined;
}

/** Enough of a definition to choose among many without holding their schemas. */
export type Heading = Pick<
  Definition,
  "group" | "version" | "kind" | "flavor" | "origin" | "needs" | "isKindGuessed"
> & {
  /** It stands for the paths of a plain document, and has no value or validator. */
  isOperations?: true;
  /** For a kind, a digest of each named type that it uses, by id. Only what emits has a use for them. */
  namedTypes?: Record<string, string>;
};

export function headingOf(definition: Definition): Heading {
  const { group, version, kind, flavor, origin, needs, operations, isKindGuessed } = definition;
  return {
    group,
    version,
    kind,
    flavor,
    origin,
    ...(needs && { needs }),
    ...(operations && { isOperations: true }),
    ...(isKindGuessed && { isKindGuessed }),
  };
}

/** A CRD says more than what a server publishes of it, and OpenAPI 3 more than OpenAPI 2. */
const FIDELITY: Origin["format"][] = ["crd", "openapi3", "openapi2", "json-schema"];

/** One entry per kind and version, sorted, whatever order they came in. Repeats must agree. */
export function withoutRepeats<Entry extends Heading>(
  entries: Entry[],
  agree: (a: Entry, b: Entry) => boolean,
): Entry[] {
  const rank = (entry: Entry): number => FIDELITY.indexOf(entry.origin.format);
  const sorted = entries
    .map((entry) => ({ entry, id: definitionId(entry) }))
    .sort(
      (a, b) =>
        compareText(a.id, b.id) ||
        rank(a.entry) - rank(b.entry) ||
        compareText(a.entry.origin.file, b.entry.origin.file),
    );
  const chosen = new Map<string, Entry>();
  for (const { entry, id } of sorted) {
    const first = chosen.get(id);
    if (!first) chosen.set(id, entry);
    else if (rank(first) === rank(entry) && !agree(first, entry)) {
      const where = first.origin.file === entry.origin.file ? "twice in this file" : `here and in ${first.origin.file}`;
      throw new InputError(`${id} is defined ${where}, and the definitions differ`, {
        file: entry.origin.file,
        hint: `Keep one of them, or leave the kind out with --exclude ${id}.`,
      });
    }
  }
  return [...chosen.values()];
}

/** Documents with one title and version share a folder. Where their operations differ, each is named for its file. */
export function withOperationsApart<Entry extends Heading>(
  entries: Entry[],
  agree: (a: Entry, b: Entry) => boolean,
): Entry[] {
  const all = entries.filter(({ isOperations }) => isOperations);
  const renamed = new Map<Entry, Entry>();
  for (const entry of all) {
    const peers = all.filter(
      (other) => definitionId(other) === definitionId(entry) && other.origin.format === entry.origin.format,
    );
    if (peers.every((other) => other === entry || agree(other, entry))) continue;
    const paths = peers.map(({ origin }) =>
      origin.file
        .replace(/\.\w+$/, "")
        .toLowerCase()
        .split(/[/\\:]/),
    );
    const own = paths[peers.indexOf(entry)] ?? [];
    // As much of the path's end as tells the files apart.
    const endings = (length: number): number => new Set(paths.map((path) => path.slice(-length).join("/"))).size;
    const length = own.findIndex((_, index) => endings(index + 1) === peers.length) + 1 || 1;
    const words =
      own
        .slice(-length)
        .join("-")
        .match(/[a-z\d]+/g) ?? [];
    renamed.set(entry, { ...entry, kind: [entry.kind, ...words].join("-").slice(0, 120) });
  }
  return renamed.size === 0 ? entries : entries.map((entry) => renamed.get(entry) ?? entry);
}

/** Applies `include` and `exclude`, but keeps what a chosen schema refers to. */
export function selected<Entry extends Heading>(
  entries: Entry[],
  { include = [], exclude = [] }: LoadOptions,
): Entry[] {
  if (include.length + exclude.length === 0) return entries;
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)];
  const matching = entries.filter((entry) => (include.length === 0 || isIncluded(entry)) && !isExcluded(entry));
  const ids = new Set(matching.map(definitionId));
  const byId = new Map(entries.map((entry) => [definitionId(entry), entry]));
  for (const id of ids) {
    const entry = byId.get(id);
    entry?.needs?.forEach((kind) => ids.add(definitionId({ ...entry, kind })));
  }
  return entries.filter((entry) => ids.has(definitionId(entry)));
}

/** The `include` globs that match nothing, which are most likely typos. */
export function idleGlobs(entries: Heading[], { include = [] }: LoadOptions): string[] {
  return include.filter((glob) => !entries.some(matcher([glob])));
}

function matcher(globs: string[]): (entry: Heading) => boolean {
  const matches = picomatch()(globs.filter(Boolean).flatMap(spelledOut));
  // A JSON Schema has no version, so any stands for it, and its id is spelt like an `apiVersion`.
  const isNamed = picomatch()(globs.filter(Boolean));
  return (entry) =>
    matches(definitionId({ ...entry, version: entry.version || "_" })) ||
    (!entry.version && isNamed(definitionId(entry)));
}

/** A glob may also be just a group, a kind or an `apiVersion`. */
function spelledOut(glob: string): string[] {
  if (/^![^(/][^/]*$/.test(glob)) {
    throw new InputError(`the glob ${glob} starts with "!"`, { hint: "Leave kinds out with --exclude instead." });
  }
  if (!glob.includes("/")) return [`${glob}/*/*`, `*/*/${glob}`];
  return /^[^/]+\/[^/]+$/.test(glob) && !glob.includes("**") ? [`${glob}/*`] : [glob];
}

/** Says why a run has nothing to work on. `skipped` is what the files held instead. */
export function nothingSelected(all: Heading[], files: string[], skipped: string[]): InputError {
  const [example] = all;
  if (example) {
    return new InputError(`--include and --exclude leave none of the ${all.length} kinds in ${nameFiles(files)}`, {
      hint: `The globs match <group>/<version>/<Kind>, such as ${definitionId(example)}.`,
    });
  }
  const found = [...new Set(skipped)];
  const content = found.length > 0 ? `only ${found.slice(0, 4).join(", ")}` : "as there is no document at all";
  return new InputError(`found no CustomResourceDefinition or OpenAPI schema, ${content}`, {
    file: nameFiles(files),
    hint: "Give the files that define the kinds. `kubectl get crd -o yaml` prints those of a cluster.",
  });
}

function nameFiles(files: string[]): string {
  return files.length > 3 ? `${files[0]} and ${files.length - 1} other files` : files.join(", ");
}
