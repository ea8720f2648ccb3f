import { nearest } from "../../../runtime/suggest.js";
import { applyDialects, kindIndex } from "../../dialects/index.js";
import { loadFiles } from "../../pipeline/load.js";
import { apiVersionOf } from "../../model/query.js";
import type { Definition } from "../../model/types.js";
import type { LoadOptions } from "../../model/selection.js";
import type { SourceFile } from "../../sources/types.js";
import { Mentions } from "./mentions.js";
import { groupOf } from "./read.js";

export interface CatalogOptions extends LoadOptions {
  /** Loads every file at once. References have targets only among kinds that were loaded together. */
  whole?: boolean | undefined;
  /** Definitions that replace those of the files, such as the CRDs among the manifests. */
  overrides?: Definition[] | undefined;
}

/** Why a kind has no definition, and the key that most likely needs the change. */
export interface Missing {
  field: "apiVersion" | "kind";
  message: string;
}

const BUILT_IN_GROUP = /^[a-z]*$|^(?!gateway\.|snapshot\.).*\.k8s\.io$/;

/** Finds the definition of a manifest, parsing only the schema files that it takes. Bad ones throw `InputError`. */
export class Catalog {
  private readonly files: SourceFile[];
  private readonly options: CatalogOptions;
  private readonly unread: Set<SourceFile>;
  private readonly definitions = new Map<string, Definition>();
  private readonly explanations = new Map<string, Missing>();
  private readonly mentions: Mentions;

  constructor(files: SourceFile[], options: CatalogOptions = {}) {
    const { whole, overrides = [], references = [] } = options;
    this.files = files;
    this.options = options;
    this.unread = new Set(files);
    this.mentions = new Mentions(whole || files.every((file) => file.explicit) ? [] : files);
    overrides.forEach((definition) => this.add(definition));
    // A file that the user named is always read, so that a fault in it never goes unnoticed.
    this.load(files.filter((file) => whole || file.explicit));
    const context = { kinds: kindIndex(this.loaded()), references };
    for (const definition of overrides) applyDialects(definition, context);
  }

  find(apiVersion: string, kind: string): Definition | undefined {
    const key = `${apiVersion} ${kind}`;
    if (!this.definitions.has(key)) this.load(this.mentions.filesOf(kind));
    if (!this.definitions.has(key)) this.load(/^[A-Z]/.test(kind) ? this.mentions.unclear : this.files);
    // A kind is merely unknown only if the files define some other.
    for (const file of this.definitions.size === 0 ? this.files : []) {
      if (this.definitions.size === 0) this.load([file]);
    }
    return this.definitions.get(key);
  }

  /** For a kind that `find` does not know. It reads every file, to name the nearest match. */
  explainMissing(apiVersion: string, kind: string): Missing {
    const key = `${apiVersion} ${kind}`;
    let missing = this.explanations.get(key);
    if (!missing) {
      this.load(this.files);
      missing = explain(apiVersion, kind, this.loaded());
      this.explanations.set(key, missing);
    }
    return missing;
  }

  /** The kinds that have been read so far. */
  loaded(): Definition[] {
    return [...this.definitions.values()];
  }

  private load(wanted: SourceFile[]): void {
    const take = (files: SourceFile[]): SourceFile[] => files.filter((file) => this.unread.delete(file));
    const files: SourceFile[] = [];
    let definitions: Definition[] = [];
    // Which definition of a kind counts shows only when all the files that define it are loaded together.
    for (let more = take(wanted); more.length > 0;) {
      files.push(...more);
      ({ definitions } = loadFiles(files, { ...this.options, allowEmpty: true }));
      more = definitions.flatMap(({ kind }) => take(this.mentions.filesOf(kind)));
    }
    if (files.length === 0) return;
    definitions.forEach((definition) => this.add(definition));
    // Without `allowEmpty`, this throws the error that says what the files hold instead.
    if (this.unread.size === 0 && this.definitions.size === 0) loadFiles(this.files, this.options);
  }

  private add(definition: Definition): void {
    const key = `${apiVersionOf(definition)} ${definition.kind}`;
    if (!this.definitions.has(key)) this.definitions.set(key, definition);
  }
}

function explain(apiVersion: string, kind: string, known: Definition[]): Missing {
  const group = groupOf(apiVersion);
  const problem = `no schema for ${kind} in ${apiVersion}`;
  const namesakes = known.filter((definition) => definition.kind === kind);
  const versions = namesakes.filter((definition) => definition.group === group).map(apiVersionOf);
  if (versions.length > 0)
    return { field: "apiVersion", message: `${problem}; it is served as ${versions.join(", ")}` };

  const nearestOf = (definitions: Definition[]): Definition | undefined => {
    const guess = nearest(kind, new Set(definitions.map((definition) => definition.kind)));
    const matches = definitions.filter((definition) => definition.kind === guess);
    const closest = nearest(apiVersion, matches.map(apiVersionOf));
    return matches.find((definition) => apiVersionOf(definition) === closest) ?? matches[0];
  };
  const suggest = (match: Definition): Missing => ({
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
