// Joins the judging half: from settings and what some inputs deploy, to results and an account of every document.
import { InputError } from "../base/errors.js";
import { Account } from "../judge/account.js";
import { ADMISSION_WORDS, setsUpAdmission } from "../judge/admission/kinds.js";
import { Judge } from "../judge/judge.js";
import { KindRegistry } from "../judge/kinds.js";
import { NO_OBJECT } from "../judge/results.js";
import { StoredObjects } from "../judge/stored.js";
import type { Acceptance, Judged, Judgement, ManifestResult } from "../judge/types.js";
import { DEFINITION_KINDS, definitionsAmong, isDefinitionKind } from "../manifests/definitions.js";
import type { Deployed } from "../manifests/deployed.js";
import { isManifest, type Manifest, type Outcome, type Unchecked } from "../manifests/types.js";
import { SchemaSet } from "../pipeline/schema-set.js";
import { totalSize } from "../sources/read.js";
import { openAdmission, openPolicies } from "./admission.js";
import { withCatalogs } from "./catalogs.js";
import type { Settings } from "./settings.js";
import type { Validation } from "./types.js";

export class ValidationRun implements Validation {
  readonly account = new Account();
  readonly reporter: Settings["reporter"];
  readonly size: number;
  readonly judge: Judge;
  /** What has been met so far whose objects could not be seen. */
  readonly gaps: Unchecked[] = [];
  private readonly deployed: Deployed;
  private readonly settings: Settings;

  /** `old` is what is deployed now. `schemas` takes the place of the settings' files. */
  static async open(
    deployed: Deployed,
    settings: Settings,
    old: Outcome[] = [],
    { schemas, isLeftOver }: { schemas?: SchemaSet | undefined; isLeftOver?: StoredObjects["isLeftOver"] } = {},
  ): Promise<ValidationRun> {
    const elsewhere = await openPolicies(settings);
    // One scan of the files finds both.
    const found = deployed.select(
      [...DEFINITION_KINDS, ...ADMISSION_WORDS],
      (each) => isDefinitionKind(each) || setsUpAdmission(each),
    );
    const defined = definitionsAmong([...found, ...elsewhere.filter(isManifest)].filter(isDefinitionKind));
    const overrides = defined.map(({ definition }) => definition);
    schemas ??= new SchemaSet(await withCatalogs(deployed, overrides, settings), { ...settings, overrides });
    // A reference has a target only among the kinds that have been read.
    if (settings.checkReferences) schemas.known();
    schemas.prepareToFind();
    const stored = new StoredObjects(old.filter(isManifest), old.length > 0 ? deployed.manifests() : [], isLeftOver);
    const kinds = new KindRegistry(schemas, defined);
    const admission = await openAdmission(found.filter(setsUpAdmission), elsewhere, deployed, kinds);
    const judge = new Judge({ kinds, deployed, stored, admission }, settings);
    const run = new ValidationRun(judge, deployed, settings);
    for (const outcome of old) if ("status" in outcome) run.enter(outcome);
    for (const outcome of elsewhere) if ("status" in outcome && outcome.status !== "skipped") run.enter(outcome);
    return run;
  }

  private constructor(judge: Judge, deployed: Deployed, settings: Settings) {
    this.judge = judge;
    this.deployed = deployed;
    this.settings = settings;
    this.reporter = settings.reporter;
    this.size = totalSize(deployed.files);
    this.account.builds = deployed.builds;
    this.account.builtFiles = deployed.builtFiles;
  }

  *[Symbol.iterator](): Generator<ManifestResult, void> {
    for (const { result } of this.judged()) if (result) yield result;
    const { stored } = this.judge;
    // A failed `kubectl get` leaves an empty file, and no transition rule would run.
    if (this.settings.old?.length && stored.paired.size === 0) {
      this.settings.log?.("warning: no manifest has a stored object in --old, so all were judged as creates");
    }
    yield* this.unusedAcceptances();
  }

  /** A warning for each entry of `accept` that has matched nothing. */
  unusedAcceptances(): ManifestResult[] {
    return [...this.judge.acceptances.unused].map((entry) => this.counted(this.resultOfUnused(entry)));
  }

  /** Each manifest, with its result unless it is skipped, and a result for each failure. `prepare` may change a manifest first. */
  *judged({ prepare = (manifest: Manifest): Manifest => manifest, allowEmpty = false } = {}): Generator<Judged, void> {
    let isEmpty = !allowEmpty;
    for (const outcome of this.deployed.outcomes()) {
      if ("status" in outcome) {
        isEmpty &&= outcome.file === undefined;
        if (outcome.status !== "skipped") this.gaps.push(outcome);
        this.enter(outcome);
        continue;
      }
      isEmpty = false;
      if (!isManifest(outcome)) {
        yield { result: this.counted(this.judge.results.resultOfFailure(outcome)) };
        continue;
      }
      const manifest = prepare(outcome);
      yield this.entered(this.judge.judge(manifest), manifest);
    }
    if (isEmpty) throw noManifests(this.deployed);
  }

  private entered({ result, unchecked, isReplaced }: Judgement, manifest?: Manifest): Judged {
    for (const each of unchecked) this.enter(each);
    return { manifest, result: result && this.counted(result), isReplaced };
  }

  private counted(result: ManifestResult): ManifestResult {
    this.account.add(result);
    return result;
  }

  private enter(unchecked: Unchecked): void {
    this.account.addUnchecked(unchecked);
    const { status, file, cause, advice } = unchecked;
    if (status !== "unsupported") return;
    this.account.failsStrictly ||= this.settings.strict === true;
    this.settings.log?.(`warning: ${file}: not checked: ${cause}${advice ? `; ${advice}` : ""}`);
  }

  private resultOfUnused(entry: Acceptance): ManifestResult {
    const { file, ...position } = this.settings.acceptPlaces?.get(entry) ?? { file: "accept", line: 1, column: 1 };
    const message = `this entry of accept matches no finding, so it can go: ${JSON.stringify(entry.why)}`;
    const warning = {
      check: "accept" as const,
      reason: "UnusedAcceptance" as const,
      field: "",
      path: [],
      message,
      ...position,
    };
    return { file, ...NO_OBJECT, valid: !this.settings.strict, issues: [], warnings: [warning] };
  }
}

function noManifests({ files: [first, ...rest] }: Deployed): InputError {
  return new InputError("found no manifests", {
    file: first && rest.length > 0 ? `${first.name} and ${rest.length} more` : first?.name,
    hint: "A manifest has apiVersion, kind and metadata. If they come through a pipe, check the command before it.",
  });
}
