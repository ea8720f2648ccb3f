// The server's steps for one object, in its order.
import { getOwn, isObject, serialized, without, type PlainObject } from "../objects.js";
import type { ValidateOptions, ValidationResult } from "../result.js";
import { nodeOf, type SchemaNode } from "../schema.js";
import type { KindTable } from "../table.js";
import { requiredCheck } from "./keywords.js";
import { checkMetadata, checkMetadataUpdate, pathSegmentRule, refuse, subdomainRule } from "./metadata.js";
import type { NameRule } from "./metadata.js";
import type { BuiltinChecks, Check, Part } from "./part.js";
import { ANYTHING, Compiler, type Reader } from "./reader.js";
import { breaksType, quote, Run, type RunFinding } from "./run.js";
import { isRatcheted, markChanged, type Pair } from "./updates.js";

/** The root fields that have checks of their own, or that the server may discard before it looks for them. */
const JUDGED_APART = ["apiVersion", "kind", "metadata", "status"];

/** An update keeps its name, so the prefix that the name came from no longer has to make a good one. */
function updatedNameRule(rule: NameRule): NameRule {
  return (name, isPrefix) => (isPrefix ? pathSegmentRule : rule)(name, isPrefix);
}

/** A kind's table, made ready. It copies what the hot path needs, because tables differ in shape. */
export class KindValidator {
  readonly #root: SchemaNode;
  readonly #parts: Part[];
  readonly #reader: Reader;
  readonly #checks: Check[];
  readonly #metadataConstraints: Reader | undefined;
  readonly #checkRules: Part["checkRules"];
  readonly #apiVersion: string;
  readonly #kind: string;
  readonly #builtin: BuiltinChecks | undefined;
  readonly #release: number | undefined;
  readonly #isNamespaced: boolean;
  readonly #discardsStatus: boolean;
  readonly #checkScale: Part["checkScale"];
  readonly #scale: KindTable["scale"];
  readonly #deprecation: string | undefined;

  constructor(table: KindTable) {
    const { builtin, deprecated, parts = [] } = table;
    const undeclared = table.keepsUnknownFields ? "kept with a warning" : "pruned";
    const compiler = new Compiler(builtin ? "builtin" : "custom", parts, undeclared, table.release);
    const root = nodeOf(table.schema);
    const { properties = {}, required = [] } = root;
    const identity = { apiVersion: ANYTHING, kind: ANYTHING, metadata: { metadata: "object" } } as const;
    this.#root = root;
    this.#parts = parts;
    this.#reader = compiler.readerOf({
      ...root,
      properties: { ...properties, ...identity },
      required: required.filter((key) => !JUDGED_APART.includes(key)),
    });
    this.#checks = compiler.checksOf(root);
    if (required.includes("status")) this.#checks.push(requiredCheck({ required: ["status"] }) as Check);
    this.#metadataConstraints = compiler.metadataConstraints(nodeOf(properties["metadata"] ?? "object"));
    this.#checkRules = parts.find((part) => part.checkRules)?.checkRules;
    this.#apiVersion = apiVersionOf(table);
    this.#kind = table.kind;
    this.#builtin = parts.find((part) => part.builtin)?.builtin;
    this.#release = table.release;
    this.#isNamespaced = table.scope === "Namespaced";
    this.#discardsStatus = table.statusSubresource === true;
    this.#checkScale = parts.find((part) => part.checkScale)?.checkScale;
    this.#scale = builtin ? undefined : table.scale;
    this.#deprecation = deprecated;
  }

  validate(input: unknown, options: ValidateOptions | undefined, run: Run): ValidationResult<unknown> {
    const source = serialized(input);
    const stored = serialized(options?.old ?? undefined);
    if (!isObject(source) || (stored !== undefined && !isObject(stored))) {
      run.report("decoding", "TypeInvalid", `${isObject(source) ? "options.old " : ""}must be an object`);
      return run.result(source);
    }

    const value = this.decode(source, run);
    checkIdentity("apiVersion", value["apiVersion"], this.#apiVersion, run);
    checkIdentity("kind", value["kind"], this.#kind, run);
    const old = isObject(stored) ? stored : undefined;
    if (options?.subresource) this.#judgeStatus(value, old ?? without(source, "status"), run);
    else {
      const judged = this.#discardsStatus && value["status"] !== undefined ? discardStatus(value, run) : value;
      if (old) this.#judgeUpdate({ ...judged }, old, run);
      else this.#applyRules(this.#judge(judged, undefined, run, options?.unnamed), undefined, run);
    }
    if (this.#deprecation) run.report("warning", "Deprecated", this.#deprecation);
    return run.result(value);
  }

  decode(source: PlainObject, run: Run): PlainObject {
    const value = this.#reader.readFields(source, run);
    // The server ignores the namespace of a cluster-scoped object.
    if (!this.#isNamespaced && getOwn(value["metadata"], "namespace") !== undefined) {
      delete (value["metadata"] as PlainObject)["namespace"];
    }
    return value;
  }

  /** Checks the metadata and the root itself. Gives the object as rules see it, which always has a name. */
  #judge(value: PlainObject, old: PlainObject | undefined, run: Run, unnamed?: boolean): PlainObject {
    let judged = value;
    const given = value["metadata"] ?? {};
    const builtin = this.#builtin;
    const nameRule = builtin ? builtin.name : subdomainRule;
    if (isObject(given) && nameRule) {
      let metadata = given;
      const { name, generateName = unnamed && "unnamed-" } = given;
      if (!name && !old && generateName && typeof generateName === "string") {
        metadata = { ...given, name: `${generateName.slice(0, 58)}bcdfg` };
        judged = { ...value, metadata };
      } else if (name === undefined || name === "") {
        refuse(run, ["name"], old ? "is required" : "is required, unless generateName is given", "Required");
      }
      checkMetadata(metadata, old ? updatedNameRule(nameRule) : nameRule, run, true);
      this.#metadataConstraints?.readAt("metadata", metadata, run);
      if (old && isObject(old["metadata"])) checkMetadataUpdate(metadata, old["metadata"], run);
    }
    for (let index = 0; index < this.#checks.length; index++) (this.#checks[index] as Check)(judged, run);
    if (this.#scale) this.#checkScale?.(judged, this.#scale, run);
    builtin?.check(judged, old, this.#release, run);
    return judged;
  }

  #judgeUpdate(value: PlainObject, stored: PlainObject, run: Run): void {
    const oldRun = new Run("ignore", run.hidesValues);
    const old = this.decode(stored, oldRun);
    if (this.#discardsStatus && old["status"] !== undefined) {
      value["status"] = old["status"];
      run.findings.push(
        ...oldRun.findings.filter(
          (finding) =>
            isInStatus(finding) &&
            finding.stage !== "warning" &&
            finding.stage !== "decoding" &&
            !run.mustStand(finding),
        ),
      );
    }
    this.#judge(value, old, run);
    this.#compare(value, old, oldRun, run);
  }

  /** The server takes the status of what it is sent, and the rest from the stored object. */
  #judgeStatus(value: PlainObject, stored: PlainObject, run: Run): void {
    if (!this.#discardsStatus) run.report("object", "Forbidden", `${this.#kind} has no status subresource`);
    run.findings = run.findings.filter(
      (finding) =>
        finding.stage === "decoding" || finding.stage === "object" || isInStatus(finding) || run.mustStand(finding),
    );
    const oldRun = new Run("ignore", run.hidesValues);
    const old = this.decode(stored, oldRun);
    const merged = without(old, "status");
    if (value["status"] !== undefined) merged["status"] = value["status"];
    if (this.#scale) this.#checkScale?.(merged, without(this.#scale, "specReplicasPath"), run);
    this.#builtin?.checkStatus(run);
    this.#compare(merged, old, oldRun, run);
  }

  /** Forgives the faults that an update leaves alone, and runs what compares it with the stored object. */
  #compare(value: PlainObject, old: PlainObject, oldRun: Run, run: Run): void {
    // The server's own metadata has no schema, so neither it nor the root ever counts as unchanged.
    markChanged(value);
    if (isObject(value["metadata"])) markChanged(value["metadata"]);
    const root: Pair = [this.#root, value, old];
    const oldHasBadList = oldRun.findings.some(({ stage }) => stage === "lists");
    for (const finding of run.findings) {
      if (run.mustStand(finding)) continue;
      if (finding.stage === "lists" ? oldHasBadList : finding.stage === "schema" && isRatcheted(root, finding)) {
        finding.stage = "warning";
        finding.message += " (let through, as the stored object is at fault too)";
      }
    }
    this.#applyRules(value, old, run);
    for (const part of this.#parts) part.compare?.(this.#root, value, old, run);
  }

  #applyRules(value: PlainObject, old: PlainObject | undefined, run: Run): void {
    this.#checkRules?.({ schema: this.#root, value, old, parts: this.#parts, isResource: true }, run);
  }
}

export function apiVersionOf({ group, version }: KindTable): string {
  return group ? `${group}/${version}` : version;
}

export function checkIdentity(key: "apiVersion" | "kind", given: unknown, expected: string, run: Run): void {
  if (given === expected) return;
  if (given === undefined) run.report("object", "Required", `is required, and must be ${quote(expected)}`, key);
  else run.report("object", "Invalid", `must be ${quote(expected)}${run.got(given)}`, key);
}

/** Gives the object that the server judges. For `parse`, a status that lacks its type is taken out of `value` too. */
function discardStatus(value: PlainObject, run: Run): PlainObject {
  const faults = run.findings.filter((finding) => finding.stage !== "decoding" && isInStatus(finding));
  const discarded = new Set(faults);
  run.findings = run.findings.filter((finding) => !discarded.has(finding));
  const fault = faults.find(breaksType);
  if (fault) {
    const isEmpty = isObject(value["status"]) && Object.keys(value["status"]).length === 0;
    if (!isEmpty)
      run.report("warning", fault.reason, `${fault.message}, so parse leaves the status out`, ...fault.path);
    if (run.isTyped) delete value["status"];
  }
  return without(value, "status");
}

function isInStatus({ path }: RunFinding): boolean {
  return path[0] === "status";
}
