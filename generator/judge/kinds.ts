// Which schema judges a manifest, and what is said when there is none.
import { InputError } from "../base/errors.js";
import { append, cached } from "../base/lists.js";
import { mayShareCluster } from "../manifests/clusters.js";
import { isDefinitionKind, readDefinitions, type Defined } from "../manifests/definitions.js";
import { headerIssues } from "../manifests/header.js";
import type { Manifest } from "../manifests/types.js";
import { sameDefinition } from "../model/equality.js";
import { apiVersionOf } from "../model/query.js";
import type { Definition } from "../model/types.js";
import { builtinDefinition, builtinKinds } from "../pipeline/builtin-kinds.js";
import type { SchemaSet } from "../pipeline/schema-set.js";
import { releaseNamed } from "../sources/kubernetes/data.js";
import { issueAt, warningAt } from "./faults.js";
import { explainMissing, isCertainlyUnserved } from "./missing-kind.js";
import type { Fault, Subject } from "./types.js";
import { isOptional } from "./unserved.js";

/** The kinds of some schemas, and of the CRDs among the manifests, which come first. */
export class KindRegistry {
  readonly schemas: SchemaSet;
  private readonly defined = new Map<string, Defined[]>();
  /** By kind and apiVersion. */
  private readonly fromSchemas = new Map<string, Map<string, Definition[]>>();
  private readonly firstAlike = new Map<Definition, Definition>();

  constructor(schemas: SchemaSet, defined: Defined[]) {
    this.schemas = schemas;
    for (const each of defined) append(this.defined, `${apiVersionOf(each.definition)} ${each.definition.kind}`, each);
  }

  /** There are several only where a cluster is given differing CRDs for one kind, as nothing says which it will keep. */
  definitionsOf(manifest: Manifest): Definition[] {
    const { apiVersion, kind, build } = manifest;
    if (!apiVersion || !kind) return [];
    const known = this.fromSchemas.get(kind)?.get(apiVersion);
    if (known) return known;
    const namesakes = this.defined.get(`${apiVersion} ${kind}`);
    if (!namesakes) {
      const definition = this.schemas.find(apiVersion, kind) ?? this.optionalPolicy(apiVersion, kind);
      const found = definition?.resource ? [definition] : [];
      cached(this.fromSchemas, kind, () => new Map<string, Definition[]>()).set(apiVersion, found);
      return found;
    }
    const nearest = [
      namesakes.filter((each) => build && each.manifest?.build === build),
      namesakes.filter((each) => mayShareCluster(each.manifest ?? {}, manifest)),
    ].find((some) => some.length > 0);
    const firstAlike = ({ definition }: Defined): Definition =>
      cached(
        this.firstAlike,
        definition,
        () => namesakes.find((other) => sameDefinition(other.definition, definition))?.definition ?? definition,
      );
    return [...new Set((nearest ?? namesakes).map(firstAlike))];
  }

  /** A mutating policy has had the same fields since its first version, so one that is off by default has a schema too. */
  private optionalPolicy(apiVersion: string, kind: string): Definition | undefined {
    if (!kind.startsWith("MutatingAdmissionPolicy") || !isOptional(this.schemas, apiVersion, kind)) return undefined;
    const release = releaseNamed(undefined);
    const known = builtinKinds(release).find((other) => other.kind === kind);
    const stable = known && builtinDefinition(release, known);
    const deprecated = `Kubernetes ${this.schemas.release()} serves ${apiVersion} ${kind} only where it is switched on; v1 is served from 1.36`;
    return (
      stable?.resource && {
        ...stable,
        version: apiVersion.replace(/^.*\//, ""),
        resource: { ...stable.resource, deprecated },
      }
    );
  }

  /** For a manifest with no definition. Nothing when it is to be skipped. */
  faultsOfUnknown(manifest: Manifest, skipsUnknownKinds: boolean): Fault[] | undefined {
    const { apiVersion, kind, object } = manifest;
    if (!apiVersion || !kind) {
      const isForOtherData = !apiVersion && !kind && this.schemas.known().some(({ flavor }) => flavor === "plain");
      const advice =
        ", as `validate` judges only Kubernetes objects; for other data, generate a validator from the schema";
      return headerIssues(object).map(({ reason, path, message }) =>
        issueAt("kind", reason, path, isForOtherData ? message + advice : message),
      );
    }
    if (!isCertainlyUnserved(this.schemas, apiVersion, kind)) {
      if (isDefinitionKind(manifest)) return [];
      if (skipsUnknownKinds) return undefined;
    }
    return [explainMissing(this.schemas, apiVersion, kind)];
  }
}

/** What keeps crd-gen from reading a definition, and so from judging objects by it. */
export function definitionFaults({ manifest }: Subject): Fault[] {
  try {
    readDefinitions(manifest);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { steps = [], hint } = error.details;
    const message = hint ? `${error.problem}. ${hint}` : error.problem;
    // The server installs this CRD, but crd-gen cannot judge its objects by it.
    return manifest.kind === "CustomResourceDefinition"
      ? [warningAt("definition", "Unchecked", steps, message)]
      : [issueAt("definition", "Invalid", steps, message)];
  }
}
