import type { KindTable } from "../../../runtime/table.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { liveTable } from "../../tables/index.js";
import { InputError } from "../../base/errors.js";
import { SchemaSet } from "../../pipeline/schema-set.js";
import {
  definitionsAmong,
  explainMissing,
  isDefinitionKind,
  readDefinitions,
  type Manifest,
  whyUnserved,
} from "../manifests/index.js";
import type { Definition } from "../../model/types.js";
import { findingOf, locateIssues } from "./findings.js";
import { headerProblems } from "./header.js";
import { ObjectNames } from "./references.js";
import { repeatedKeys } from "./repeats.js";
import { StoredObjects } from "./stored.js";
import type { CheckOptions, ManifestResult, Problem, ValidationFiles } from "./types.js";

/** Holds what the manifests of one run are judged against. */
export class Judge {
  /** Whether any manifest so far had a stored object. */
  hasMetUpdate = false;
  private readonly options: CheckOptions;
  private readonly schemas: SchemaSet;
  private readonly stored: StoredObjects;
  private readonly names: ObjectNames | undefined;
  private readonly tables = new Map<Definition, KindTable>();

  constructor({ manifests, schemas, old }: ValidationFiles, options: CheckOptions) {
    const overrides = definitionsAmong(manifests);
    this.options = options;
    this.schemas = new SchemaSet(schemas, { ...options, overrides });
    // A reference has a target only among the kinds that have been read.
    if (options.checkReferences) this.schemas.known();
    this.schemas.prepareToFind();
    this.stored = new StoredObjects(old);
    this.names = options.checkReferences ? new ObjectNames([...manifests, ...old]) : undefined;
  }

  /** Nothing for a kind that is skipped. */
  judge(manifest: Manifest): ManifestResult | undefined {
    const { apiVersion, kind } = manifest;
    if (!apiVersion || !kind) return resultOf(manifest, headerProblems(manifest.object));
    const definition = this.schemas.find(apiVersion, kind);
    const result = definition?.resource ? this.validate(manifest, definition) : undefined;
    if (isDefinitionKind(manifest) && !whyUnserved(this.schemas, apiVersion, kind))
      return withDefinitionFaults(manifest, result ?? resultOf(manifest, []));
    if (result || (this.options.skipUnknownKinds && !whyUnserved(this.schemas, apiVersion, kind))) return result;
    const { field, message } = explainMissing(this.schemas, apiVersion, kind);
    return resultOf(manifest, [{ field, path: [field], reason: "UnknownKind", message }]);
  }

  private validate(manifest: Manifest, definition: Definition): ManifestResult {
    const table = this.tables.get(definition) ?? liveTable(definition);
    this.tables.set(definition, table);
    const old = this.stored.find(manifest, definition);
    if (old) this.hasMetUpdate = true;
    const { issues, warnings } = validateKind(table, manifest.object, {
      old,
      unknownFields: this.options.unknownFields,
    });
    const missing = this.names?.missingFrom(manifest, definition) ?? { issues: [], warnings: [] };
    return resultOf(manifest, [...issues, ...missing.issues], [...warnings, ...missing.warnings]);
  }
}

function resultOf(manifest: Manifest, issues: Problem[], warnings: Problem[] = []): ManifestResult {
  const { document, apiVersion, kind, name, namespace } = manifest;
  return {
    file: document.file,
    apiVersion,
    kind,
    name,
    namespace,
    valid: issues.length === 0,
    issues: locateIssues(manifest, issues),
    warnings: locateIssues(manifest, [...warnings, ...repeatedKeys(document)]),
  };
}

/** A CRD among the manifests needs no schema: it is held to what crd-gen demands of any CRD that it reads. */
function withDefinitionFaults(manifest: Manifest, result: ManifestResult): ManifestResult {
  try {
    readDefinitions(manifest);
    return result;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...result, valid: false, issues: [...result.issues, findingOf(error, "Invalid")] };
  }
}
