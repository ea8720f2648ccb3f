import { fieldName } from "../../runtime/objects.js";
import type { KindTable } from "../../runtime/table.js";
import { validateKind } from "../../runtime/validate/index.js";
import { InputError } from "../base/errors.js";
import { SchemaSet } from "../pipeline/schema-set.js";
import {
  definitionsAmong,
  explainMissing,
  headerProblems,
  isDefinitionKind,
  objectsOf,
  readManifests,
  repeatedKeys,
  readDefinitions,
  type Manifest,
  whyUnserved,
} from "../manifests/index.js";
import { minorOf } from "../model/releases.js";
import type { Definition } from "../model/types.js";
import { allowingFeatureGates, isAboutWholeKind } from "./caveats.js";
import { judgeBases } from "./composition.js";
import { checkedTable, embeddedProblems, loadAllChecks, loadChecksOf } from "./checks.js";
import { repeatedVariables, SeenObjects } from "./duplicates.js";
import { findingOf, resultOf } from "./findings.js";
import { ReferenceChecker } from "./references/index.js";
import { holdsSecret, shownName } from "./secrets.js";
import { kindSkipper } from "./skips.js";
import { StoredObjects } from "./stored.js";
import type { CheckOptions, ManifestResult, ValidationFiles, Verdict } from "./types.js";
import { judgeKnown } from "./unknowns.js";

/** Holds what the manifests of one run are judged against. */
export class Judge {
  /** Whether any manifest so far had a stored object. */
  hasMetUpdate = false;
  private readonly options: CheckOptions;
  private readonly schemas: SchemaSet;
  private readonly stored: StoredObjects;
  private readonly references: ReferenceChecker | undefined;
  private readonly tables = new Map<Definition, KindTable>();
  private readonly release: number | undefined;
  private readonly seen = new SeenObjects();
  private readonly isSkipped: (manifest: Manifest) => boolean;

  constructor({ deployed, schemas, old }: ValidationFiles, options: CheckOptions) {
    const overrides = definitionsAmong(deployed.files, deployed.built);
    this.options = options;
    this.isSkipped = kindSkipper(options.skip ?? []);
    this.schemas = new SchemaSet(schemas, { ...options, overrides });
    // A reference has a target only among the kinds that have been read.
    if (options.checkReferences) this.schemas.known();
    this.schemas.prepareToFind();
    this.release = options.kubernetesVersion === undefined ? undefined : minorOf(this.schemas.release());
    this.stored = new StoredObjects(old);
    const isPartial = deployed.failures.length + deployed.unbuilt.length > 0;
    this.references = options.checkReferences
      ? new ReferenceChecker(everyObject(deployed, old), isPartial, options.onUnchecked)
      : undefined;
  }

  /** Starts to load what judging a manifest takes. Nothing when that is at hand. */
  prepare(manifest: Manifest): Promise<unknown> | undefined {
    const { apiVersion, kind } = manifest;
    // A Composition holds objects of any kind.
    if (kind === "Composition") return loadAllChecks();
    const definition =
      apiVersion && kind && !this.isSkipped(manifest) ? this.schemas.find(apiVersion, kind) : undefined;
    return definition && !this.tables.has(definition) ? loadChecksOf(definition) : undefined;
  }

  /** Nothing for a manifest that is skipped, or whose kind is not known until it is deployed. */
  judge(manifest: Manifest): ManifestResult | undefined {
    const { unknowns = [] } = manifest;
    if (unknowns.some(({ path }) => path[0] === "apiVersion" || path[0] === "kind")) {
      return void this.options.onUnchecked?.("object whose kind is encrypted or a variable");
    }
    const verdict = this.isSkipped(manifest) ? undefined : this.verdictInContext(manifest);
    if (!verdict) return void this.options.onSkip?.(shownName(manifest, manifest.kind));
    const { issues, warnings } = joined(verdict, this.seen.check(manifest));
    warnings.push(...repeatedKeys(manifest.document), ...repeatedVariables(manifest));
    const located = resultOf(manifest, { issues, warnings });
    const result = isDefinitionKind(manifest) && located.valid ? withDefinitionFaults(manifest, located) : located;
    if (this.options.strict && !result.warnings.every(isAboutWholeKind)) result.valid = false;
    for (const { variable } of unknowns) {
      this.options.onUnchecked?.(variable ? "value with an unknown variable" : "encrypted value");
    }
    const depth = unknowns.length > 0 && holdsSecret(manifest) ? 1 : undefined;
    const unchecked = unknowns.map(({ path }) => fieldName(path.slice(0, depth)));
    return unchecked.length > 0 ? { ...result, unchecked: [...new Set(unchecked)] } : result;
  }

  /** What needs no schema of the kind is checked without one too, and then only a finding makes a verdict. */
  private verdictInContext(manifest: Manifest): Verdict | undefined {
    const own = this.verdictOn(manifest);
    const definition =
      own && manifest.apiVersion && manifest.kind ? this.schemas.find(manifest.apiVersion, manifest.kind) : undefined;
    const bases = judgeBases(manifest, (base) => {
      const verdict = this.isSkipped(base) ? undefined : this.verdictOn(base);
      if (!verdict) this.options.onUnchecked?.("object in a Composition whose kind is skipped");
      return verdict;
    });
    const all = joined(own, ...bases, this.references?.check(manifest, definition));
    return own || bases.length + all.issues.length + all.warnings.length > 0 ? all : undefined;
  }

  /** Nothing for a kind with no schema, when those are skipped. */
  private verdictOn(manifest: Manifest): Verdict | undefined {
    const { apiVersion, kind } = manifest;
    if (!apiVersion && !kind && this.schemas.known().some(({ flavor }) => flavor === "plain")) {
      const message =
        "is required, as `validate` judges only Kubernetes objects; for other data, generate a validator from the schema";
      return { issues: headerProblems(manifest.object).map((issue) => ({ ...issue, message })), warnings: [] };
    }
    if (!apiVersion || !kind) return { issues: headerProblems(manifest.object), warnings: [] };
    const definition = this.schemas.find(apiVersion, kind);
    if (definition?.resource) return allowingFeatureGates(manifest, this.validate(manifest, definition));
    const isRemoved = whyUnserved(this.schemas, apiVersion, kind) !== undefined;
    if (isDefinitionKind(manifest) && !isRemoved) return { issues: [], warnings: [] };
    if (this.options.skipUnknownKinds && !isRemoved) return undefined;
    const { field, message } = explainMissing(this.schemas, apiVersion, kind);
    return { issues: [{ field, path: [field], reason: "UnknownKind", message }], warnings: [] };
  }

  private validate(manifest: Manifest, definition: Definition): Verdict {
    const table = this.tables.get(definition) ?? checkedTable(definition);
    this.tables.set(definition, table);
    const old = this.stored.find(manifest, definition);
    if (old) this.hasMetUpdate = true;
    const { unknownFields } = this.options;
    return judgeKnown(manifest, (object) => {
      const { issues, warnings } = validateKind(table, object, { old, unknownFields });
      return { issues, warnings: [...warnings, ...embeddedProblems(definition, object, this.release)] };
    });
  }
}

function joined(...verdicts: (Verdict | undefined)[]): Verdict {
  return {
    issues: verdicts.flatMap((verdict) => verdict?.issues ?? []),
    warnings: verdicts.flatMap((verdict) => verdict?.warnings ?? []),
  };
}

function* everyObject(deployed: ValidationFiles["deployed"], old: ValidationFiles["old"]): Generator<Manifest, void> {
  for (const objects of [objectsOf(deployed), readManifests(old)]) {
    for (const manifest of objects) if ("object" in manifest) yield manifest;
  }
}

/** An XRD has no schema here, so it is held to what crd-gen demands of any definition that it reads. */
function withDefinitionFaults(manifest: Manifest, result: ManifestResult): ManifestResult {
  try {
    readDefinitions(manifest);
    return result;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (manifest.kind !== "CustomResourceDefinition")
      return { ...result, valid: false, issues: [findingOf(error, "Invalid")] };
    // The server installs this CRD, but crd-gen cannot judge its objects by it.
    return { ...result, warnings: [...result.warnings, findingOf(error, "Unchecked")] };
  }
}
