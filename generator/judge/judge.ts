import { fieldName, type PlainObject } from "../../runtime/objects.js";
import { distinctBy } from "../base/lists.js";
import type { Deployed } from "../manifests/deployed.js";
import { isDefinitionKind } from "../manifests/definitions.js";
import type { Manifest, Unchecked } from "../manifests/types.js";
import { Acceptances } from "./accept.js";
import { judgedAsApplied } from "./apply/index.js";
import { applyFaults } from "./applying.js";
import { compositionFaults } from "./crossplane/composition.js";
import { xrdFaults } from "./crossplane/xrd.js";
import { deployerFaults, isReplaceable } from "./deployer.js";
import { repeatedKeyFaults, repeatedVariables, SeenObjects } from "./duplicates.js";
import { identityOf, isAboutWholeKind, isIssue } from "./faults.js";
import { definitionFaults, type KindRegistry } from "./kinds.js";
import { ReferenceChecker } from "./references/index.js";
import { ResultWriter } from "./results.js";
import { schemaFaults } from "./schema.js";
import { holdsSecret, shownName } from "./secrets.js";
import { kindSkipper } from "./skips.js";
import type { StoredObjects } from "./stored.js";
import { stopsChecks } from "./unknowns.js";
import { releaseNote } from "./unserved.js";
import type { Fault, Judgement, JudgeOptions, JudgeStep, Subject } from "./types.js";

/** What the manifests of one run are judged against. */
export interface Surroundings {
  kinds: KindRegistry;
  /** Everything that is deployed beside them. Without it, no reference is checked. */
  deployed?: Deployed;
  stored: StoredObjects;
  /** Absent where nothing sets up admission. */
  admission?: Admission | undefined;
}

/** Gives an object's faults once it has been through admission, from those that it has as it is written. */
export type Admission = (subject: Subject, own: Fault[], revalidate: (mutated: PlainObject) => Fault[]) => Fault[];

/** Gives the verdict on each manifest of a run, in their order. Every command that judges an object asks it. */
export class Judge {
  readonly kinds: KindRegistry;
  readonly stored: StoredObjects;
  readonly acceptances: Acceptances;
  private readonly options: JudgeOptions;
  readonly isSkipped: (manifest: Manifest) => boolean;
  /** What is checked after the schema. A kind without one goes through these too. */
  private readonly steps: JudgeStep[];
  private readonly admission: Admission | undefined;
  private readonly seen = new SeenObjects();
  readonly results = new ResultWriter();

  constructor({ kinds, deployed, stored, admission }: Surroundings, options: JudgeOptions) {
    this.kinds = kinds;
    this.stored = stored;
    this.admission = admission;
    this.options = { ...options, kubernetesVersion: options.kubernetesVersion && kinds.schemas.release() };
    this.acceptances = new Acceptances(options.accept ?? []);
    this.isSkipped = kindSkipper(options.skip ?? []);
    const references =
      deployed && options.checkReferences ? new ReferenceChecker(deployed, stored.manifests) : undefined;
    this.steps = [
      (subject) =>
        compositionFaults(subject, {
          definitionOf: (part) => kinds.definitionsOf(part)[0],
          faultsOf: (part) => this.faultsOfPart(part, subject),
        }),
      (subject) =>
        xrdFaults(subject, (crd) => this.ownFaults({ ...crd, definition: kinds.definitionsOf(crd.manifest)[0] }) ?? []),
      ...(references ? [(subject: Subject) => references.check(subject)] : []),
      deployerFaults,
    ];
  }

  judge(given: Manifest): Judgement {
    const unchecked: Unchecked[] = [];
    const leaveUnchecked = (cause: string): void => void unchecked.push({ status: "unknowable", cause });
    const { unknowns = [] } = given;
    if (unknowns.some(({ path }) => path[0] === "apiVersion" || path[0] === "kind")) {
      leaveUnchecked("object whose kind is encrypted or a variable");
      return { unchecked };
    }
    const skipped = (): Judgement => ({ unchecked: [{ status: "skipped", cause: shownName(given, given.kind) }] });
    if (this.isSkipped(given)) return skipped();

    const manifest = this.placed(given);
    const { faults, isReplaced = false } = this.examine(manifest, leaveUnchecked) ?? {};
    if (!faults) return { unchecked: [...unchecked, ...skipped().unchecked] };

    const standing = faults.filter((fault) => !this.acceptances.accepts(manifest, fault));
    const result = this.results.resultOf(manifest, standing);
    if (this.options.strict && !standing.every(isAboutWholeKind)) result.valid = false;
    if (standing.length < faults.length) result.accepted = faults.length - standing.length;
    for (const { cause } of unknowns) leaveUnchecked(cause);
    if (unknowns.length > 0) {
      const depth = holdsSecret(manifest) ? 1 : undefined;
      result.unchecked = [...new Set(unknowns.map(({ path }) => shownName(manifest, fieldName(path.slice(0, depth)))))];
    }
    return { result, unchecked, isReplaced: isReplaced && result.valid };
  }

  /** The faults behind a verdict, for a caller that compares or repairs. They may quote a Secret, so only `results` words them. */
  faultsOf(manifest: Manifest): Fault[] {
    return this.examine(this.placed(manifest), () => {})?.faults ?? [];
  }

  /** Nothing for a kind with no schema, when those are skipped and no step has anything to say. */
  private examine(
    manifest: Manifest,
    leaveUnchecked: Subject["leaveUnchecked"],
  ): { faults: Fault[]; isReplaced: boolean } | undefined {
    const [definition] = this.kinds.definitionsOf(manifest);
    const subject = { manifest, definition, old: this.stored.objectFor(manifest, definition), leaveUnchecked };
    const asUpdate = judgedAsApplied(subject, (applied) => this.admitted(applied));
    const isReplaced = subject.old !== undefined && asUpdate?.some(isIssue) === true && isReplaceable(manifest);
    const own = isReplaced ? this.admitted({ ...subject, old: undefined }) : asUpdate;
    const others = this.steps.flatMap((step) => step(subject));
    if (!own && others.length === 0) return undefined;
    const faults = [
      ...(own ?? []),
      ...this.behindAccepted(subject, own ?? []),
      ...others,
      ...applyFaults(subject, own ?? []),
      ...[(each: Subject) => this.seen.check(each), repeatedKeyFaults, repeatedVariables].flatMap((step) =>
        step(subject),
      ),
    ];
    if (isDefinitionKind(manifest) && !faults.some(isIssue)) faults.push(...definitionFaults(subject));
    return { faults, isReplaced };
  }

  /** A manifest without the namespace that its deployer gives to objects, where its kind has none. */
  placed(manifest: Manifest): Manifest {
    const isOutside = manifest.build && this.kinds.definitionsOf(manifest)[0]?.resource?.scope === "Cluster";
    return isOutside ? { ...manifest, namespace: "" } : manifest;
  }

  /** The faults that accepted ones hide, by stopping the server's later checks. */
  private behindAccepted(subject: Subject, own: Fault[]): Fault[] {
    const { manifest } = subject;
    const stops = own.filter((fault) => stopsChecks(fault) && this.acceptances.accepts(manifest, fault));
    if (stops.length === 0) return [];
    const unknowns = [
      ...(manifest.unknowns ?? []),
      ...stops.map(({ path }) => ({ path, cause: "accepted value" as const })),
    ];
    const known = new Set(own.map(identityOf));
    return (this.ownFaults({ ...subject, manifest: { ...manifest, unknowns } }) ?? []).filter(
      (fault) => !known.has(identityOf(fault)),
    );
  }

  private admitted(subject: Subject): Fault[] | undefined {
    const own = this.ownFaults(subject);
    if (!own || !this.admission) return own;
    const revalidate = (object: PlainObject): Fault[] =>
      this.ownFaults({ ...subject, manifest: { ...subject.manifest, object } }) ?? [];
    return this.admission(subject, own, revalidate);
  }

  /** What the server finds in the object itself. Nothing for a kind with no schema, when those are skipped. */
  private ownFaults(subject: Subject): Fault[] | undefined {
    const definitions = this.kinds.definitionsOf(subject.manifest);
    if (definitions.length === 0) return this.kinds.faultsOfUnknown(subject.manifest, !!this.options.skipUnknownKinds);
    if (definitions.length === 1) {
      const isShipped = subject.definition?.origin.source.name === "kubernetes";
      return schemaFaults(subject, this.options).map((fault) =>
        isShipped && fault.reason === "UnknownField"
          ? { ...fault, message: fault.message + releaseNote(this.kinds.schemas) }
          : fault,
      );
    }
    const faults = definitions.flatMap((definition) =>
      schemaFaults({ ...subject, definition }, this.options).map((fault) => ({
        ...fault,
        message: `${fault.message} (by the CRD in ${definition.origin.file}, one of ${definitions.length} that differ)`,
      })),
    );
    return distinctBy(faults, identityOf);
  }

  /** For an object that is held inside another. */
  private faultsOfPart(manifest: Manifest, { leaveUnchecked }: Subject): Fault[] | undefined {
    if (this.isSkipped(manifest)) return undefined;
    const [definition] = this.kinds.definitionsOf(manifest);
    return this.ownFaults({ manifest, definition, old: undefined, leaveUnchecked });
  }
}
