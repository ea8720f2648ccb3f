import {
  applyDialects,
  checkReferenceFacts,
  checkKindsExist,
  checkOpenFields,
  kindIndex,
  type KindIndex,
} from "../dialects/index.js";
import { InputError } from "../base/errors.js";
import { append } from "../base/lists.js";
import { sameDefinition } from "../model/equality.js";
import type { FieldDescription, GroupKind } from "../model/facts.js";
import { compareText } from "../base/order.js";
import { apiVersionOf, formatGroupKind } from "../model/query.js";
import { judgeBy, mayBeBuiltin } from "../model/releases.js";
import {
  idleGlobs,
  type LoadOptions,
  nothingSelected,
  selected,
  withOperationsApart,
  withoutRepeats,
} from "../model/selection.js";
import type { Definition, Model } from "../model/types.js";
import { releaseNamed } from "../sources/kubernetes/data.js";
import type { SourceFile } from "../sources/types.js";
import { builtinDefinition, builtinKinds, type KnownKind } from "./builtin-kinds.js";
import { readFieldSchemas } from "./field-schemas.js";
import { KindSearch } from "./kind-search.js";
import { faultOf, otherLayouts, unusableFiles, withoutClashes } from "./left-out.js";
import { type ScannedKind, entriesOf, parsedDefinitions, scanHere, type ScannedPiece } from "./scan.js";

export interface SchemaSetOptions extends LoadOptions {
  /** The files may lack every kind that the other options name, as one side of a comparison may. */
  allowEmpty?: boolean | undefined;
  /** Definitions that `find` prefers to those of the files, such as the CRDs among some manifests. */
  overrides?: Definition[] | undefined;
}

/**
 * The kinds that some files define. Every command and library function gets its schemas here, so they cannot disagree.
 * A file is parsed only once something in it is asked for. Bad input throws `InputError`.
 */
export class SchemaSet {
  /** The schemas that the options give to open fields. */
  readonly fields: FieldDescription[];
  private readonly files: SourceFile[];
  private readonly options: SchemaSetOptions;
  private readonly pieces = new Map<SourceFile, ScannedPiece[]>();
  private readonly entriesByKind = new Map<string, ScannedKind[]>();
  private readonly withFacts = new WeakMap<ScannedPiece, Definition[]>();
  private readonly found = new Map<string, Definition | undefined>();
  private chosen: ScannedKind[] | undefined;
  private omissions: string[] = [];
  private search: KindSearch | undefined;
  private index: KindIndex | undefined;
  private definesSome = false;
  private judgingRelease: string | undefined;

  /** `scanned` are pieces of the files that a build has already scanned, on its threads or in an earlier run. */
  constructor(files: SourceFile[], options: SchemaSetOptions = {}, scanned: ScannedPiece[] = []) {
    this.files = files;
    this.options = options;
    this.fields = readFieldSchemas(options.fields ?? []);
    if (options.kubernetesVersion !== undefined) this.judgingRelease = releaseNamed(options.kubernetesVersion);
    for (const piece of scanned) this.add(piece);
  }

  /** Every selected kind, once, sorted by `definitionId`. It reads all the files. */
  entries(): ScannedKind[] {
    if (this.chosen) return this.chosen;
    this.read(this.files);
    const pieces = [...this.pieces.values()].flat();
    const unusable = unusableFiles(pieces, this.options);
    const { kept: chosen, leftOut } = withoutClashes(this.choose(this.scannedEntries()), this.options);
    this.omissions = [...unusable, ...leftOut, ...otherLayouts(pieces, this.options)].sort(compareText);
    if (chosen.length === 0 && !this.mayBeEmpty()) throw this.emptyError();
    this.checkFacts(this.scannedEntries());
    return (this.chosen = chosen);
  }

  model(): Model {
    return { definitions: this.entries().map((entry) => this.definitionOf(entry)) };
  }

  /**
   * The definition of a manifest's kind, from as few files as it takes, or else from the shipped built-in kinds. Its
   * references point only at kinds that have been read, so call `entries` first where they matter.
   */
  find(apiVersion: string, kind: string): Definition | undefined {
    this.prepareToFind();
    const key = `${apiVersion} ${kind}`;
    if (!this.found.has(key))
      this.found.set(key, this.findInFiles(apiVersion, kind) ?? this.findShipped(apiVersion, kind));
    const definition = this.found.get(key);
    if (definition?.flavor === "custom" && this.holdsCoreKinds()) definition.kubernetesVersion ??= this.release();
    return definition;
  }

  /** Whether nothing has named a release, so that the user's own may be another. */
  usesDefaultRelease(): boolean {
    return this.options.kubernetesVersion === undefined && !this.holdsCoreKinds();
  }

  /** It parses no file to find out. */
  private holdsCoreKinds(): boolean {
    return this.entriesByKind.has("PodTemplate") || Boolean(this.search?.filesOf("PodTemplate").length);
  }

  /** Whether a definition that `find` gave is from the files, rather than a shipped one. */
  supplies(definition: Definition): boolean {
    return this.findInFiles(apiVersionOf(definition), definition.kind) !== undefined;
  }

  /** The Kubernetes release to judge by: the one asked for, or that of the files' core kinds, or the newest shipped. */
  release(): string {
    this.prepareToFind();
    return (this.judgingRelease ??=
      this.findInFiles("v1", "PodTemplate")?.kubernetesVersion ?? releaseNamed(undefined));
  }

  private findShipped(apiVersion: string, kind: string): Definition | undefined {
    if (!mayBeBuiltin(apiVersion)) return undefined;
    const known = this.shippedKinds().find((other) => other.kind === kind && apiVersionOf(other) === apiVersion);
    const definition = known && builtinDefinition(this.release(), known);
    return definition && this.addFacts(definition);
  }

  /** None when the files hold the kinds of a release that is not shipped. */
  private shippedKinds(): KnownKind[] {
    return selected(builtinKinds(this.release()), this.options);
  }

  private findInFiles(apiVersion: string, kind: string): Definition | undefined {
    const search = this.search as KindSearch;
    const among = (files: SourceFile[]): ScannedKind | undefined => {
      this.read(files);
      return this.choose(this.entriesByKind.get(kind)?.filter((entry) => apiVersionOf(entry) === apiVersion) ?? [])[0];
    };
    const entry = among(search.filesOf(kind)) ?? among(/^[A-Z]/.test(kind) ? search.unclear : this.files);
    if (entry) return this.definitionOf(entry);
    const listed = this.findInCatalog(apiVersion, kind);
    if (!listed) this.refuseIfEmpty();
    return listed;
  }

  /** A catalog cannot always say how a kind is capitalised, so a manifest's own spelling is taken. */
  private findInCatalog(apiVersion: string, kind: string): Definition | undefined {
    const listed = this.search?.filesOf(kind).filter(({ catalog }) => catalog) ?? [];
    const pieces = listed.flatMap((file) => this.piecesOf(file));
    const entries = pieces.flatMap(entriesOf);
    const [entry] = this.choose(
      entries.filter((each) => apiVersionOf(each) === apiVersion).map((each) => ({ ...each, kind })),
    );
    const faulty = pieces.find(
      ({ file, scan }) => scan.fault && file.catalog && apiVersionOf(file.catalog) === apiVersion,
    );
    if (!entry && faulty) throw faultOf(faulty) as InputError;
    return entry && /^[A-Z]/.test(kind) ? { ...this.definitionOf(entry), kind } : undefined;
  }

  /** Every kind that `find` could give. It reads all the files. */
  known(): KnownKind[] {
    return [...(this.options.overrides ?? []), ...this.entries(), ...this.shippedKinds()];
  }

  /** The kinds that references may point at. Filters do not narrow them, so a filter changes no definition. */
  referenceTargets(): GroupKind[] {
    const { otherKinds = [], overrides = [] } = this.options;
    const kinds = [...this.scannedEntries(), ...otherKinds, ...overrides].map(({ group, kind }) => ({ group, kind }));
    const distinct = new Map(kinds.map((kind) => [formatGroupKind(kind), kind]));
    return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, kind]) => kind);
  }

  /** The files of catalogs that cannot be used, a sentence each. */
  leftOut(): string[] {
    this.entries();
    return this.omissions;
  }

  /** What is most likely a mistake in the inputs: a glob that matches nothing, or a named file that defines nothing. */
  warnings(): string[] {
    const isIdle = (file: SourceFile): boolean => this.piecesOf(file).every(({ scan }) => scan.headings.length === 0);
    return [
      ...this.leftOut(),
      ...idleGlobs(this.scannedEntries(), this.options).map((glob) => `--include ${glob} matches no kind`),
      ...this.files
        .filter((file) => file.explicit && isIdle(file))
        .map((file) => `${file.name} holds no CustomResourceDefinition or OpenAPI schema`),
    ];
  }

  private definitionOf({ piece, position, kind, isOperations }: ScannedKind): Definition {
    let definitions = this.withFacts.get(piece);
    if (!definitions) {
      this.withFacts.set(piece, (definitions = parsedDefinitions(piece)));
      // Facts are added in place, so what was parsed is no longer what the file says.
      delete piece.parsed;
    }
    const definition = this.addFacts(definitions[position] as Definition);
    return isOperations ? { ...definition, kind } : definition;
  }

  private addFacts(definition: Definition): Definition {
    if (this.options.kubernetesVersion !== undefined) judgeBy(definition, this.release());
    this.index ??= kindIndex(this.referenceTargets());
    applyDialects(definition, { kinds: this.index, references: this.options.references ?? [], fields: this.fields });
    return definition;
  }

  private choose(entries: ScannedKind[]): ScannedKind[] {
    const definitionOf = parsedReader();
    const agree = (a: ScannedKind, b: ScannedKind): boolean =>
      (a.piece.digest !== undefined && a.piece.digest === b.piece.digest && a.position === b.position) ||
      sameDefinition(definitionOf(a), definitionOf(b));
    return withoutRepeats(withOperationsApart(selected(entries, this.options), agree), agree);
  }

  private checkFacts(all: ScannedKind[]): void {
    const { references = [], allowEmpty } = this.options;
    if (!allowEmpty) {
      checkKindsExist(all, references, "references");
      checkKindsExist(all, this.fields, "fields");
    }
    const named = new Set([...references, ...this.fields].map(({ kind }) => kind));
    const definitions = all.filter((entry) => named.has(formatGroupKind(entry))).map(parsedReader());
    checkReferenceFacts(definitions, references);
    checkOpenFields(definitions, this.fields);
  }

  /** Reads what must be right whichever kinds are looked for: the files that the user named, and those with facts. */
  prepareToFind(): void {
    if (this.search) return;
    const { references = [], overrides = [] } = this.options;
    this.read(this.files.filter((file) => file.explicit));
    const search = (this.search = new KindSearch(this.files.filter((file) => !this.pieces.has(file))));
    for (const { kind } of [...references, ...this.fields]) {
      this.read(search.filesOf(kind.slice(kind.lastIndexOf("/") + 1)));
      if (!this.scannedEntries().some((entry) => formatGroupKind(entry) === kind)) this.read(this.files);
    }
    this.choose(this.scannedEntries());
    this.checkFacts(this.scannedEntries());
    for (const definition of overrides.toReversed()) {
      this.found.set(`${apiVersionOf(definition)} ${definition.kind}`, this.addFacts(definition));
    }
  }

  /** A kind is merely unknown only if the files define some other. */
  private refuseIfEmpty(): void {
    if (this.mayBeEmpty()) return;
    this.definesSome ||= this.files.some((file) => {
      this.read([file]);
      return selected(this.piecesOf(file).flatMap(entriesOf), this.options).length > 0;
    });
    if (!this.definesSome) throw this.emptyError();
  }

  private mayBeEmpty(): boolean {
    const { allowEmpty, overrides } = this.options;
    const isLookedUp = this.files.length === 0 || this.files.some(({ template }) => template !== undefined);
    return allowEmpty === true || (overrides !== undefined && (overrides.length > 0 || isLookedUp));
  }

  private emptyError(): Error {
    const catalog = this.files.every(({ template }) => template !== undefined) ? this.files[0] : undefined;
    if (catalog) {
      const hint = "A template cannot be listed. Name each kind in full, as in --include example.com/v1/Widget.";
      return new InputError("gives no kind", { file: catalog.name, hint });
    }
    const pieces = this.files.flatMap((file) => this.piecesOf(file));
    const fault = this.scannedEntries().length === 0 && pieces.map(faultOf).find(Boolean);
    if (fault) return fault;
    const skipped = pieces.flatMap(({ scan }) => scan.skipped);
    return nothingSelected(this.scannedEntries(), [...new Set(this.files.map(({ name }) => name))], skipped);
  }

  private read(files: SourceFile[]): void {
    for (const file of files) if (!this.pieces.has(file)) for (const piece of scanHere(file)) this.add(piece);
  }

  private add(piece: ScannedPiece): void {
    this.index = undefined;
    append(this.pieces, piece.file, piece);
    for (const entry of entriesOf(piece)) {
      append(this.entriesByKind, entry.kind, entry);
    }
  }

  private piecesOf(file: SourceFile): ScannedPiece[] {
    return this.pieces.get(file) ?? [];
  }

  private scannedEntries(): ScannedKind[] {
    return [...this.entriesByKind.values()].flat();
  }
}

/** Gives the definition behind an entry as its file has it, with no facts. Each piece is fetched once. */
function parsedReader(): (entry: ScannedKind) => Definition {
  const fetched = new Map<ScannedPiece, Definition[]>();
  return ({ piece, position }) => {
    const definitions = fetched.get(piece) ?? parsedDefinitions(piece);
    fetched.set(piece, definitions);
    return definitions[position] as Definition;
  };
}
