// JSON Schema's walk over a value. Unlike the API server's, it prunes nothing, and no default counts towards a verdict.
import { getOwn, isBlob, isObject, type PlainObject } from "../../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import { requiredCheck, typeCheck } from "../keywords.js";
import type { Check, Part } from "../part.js";
import { ANYTHING, Compiler } from "../reader.js";
import { quote, Run, suggestion } from "../run.js";

export interface PlainPart extends Part {
  /** The check for the keywords that hold other whole schemas, where a node has any. */
  judge?: (node: SchemaNode, judge: PlainJudge) => Check | undefined;
}

/** A table of results, by the node and the value that gave each. */
export type Memo<Result> = Map<SchemaNode, Map<unknown, Result>>;

/** What lasts for one call of `validate`. Without the memos, nested alternatives would take exponential time. */
export interface Trial {
  unknownFields: Run["unknownFields"];
  verdicts: Memo<boolean>;
  reports: Memo<Run["findings"]>;
  /** The member of each union that a value is taken for. */
  members: Memo<Schema>;
}

export function newTrial(unknownFields: Run["unknownFields"]): Trial {
  return { unknownFields, verdicts: new Map(), reports: new Map(), members: new Map() };
}

export function remembered<Result>(memo: Memo<Result>, node: SchemaNode, value: unknown, find: () => Result): Result {
  let results = memo.get(node);
  if (!results) memo.set(node, (results = new Map<unknown, Result>()));
  let result = results.get(value);
  if (result === undefined) results.set(value, (result = find()));
  return result;
}

/** Turns the nodes of a plain schema's table into checks, each when it is first needed. */
export class PlainJudge extends Compiler {
  trial: Trial = newTrial(undefined);
  readonly #checks = new Map<SchemaNode, Check>();

  constructor(parts: Part[]) {
    super("plain", parts, "kept with a warning");
  }

  /** Whether a value passes. With a run, its faults are reported too. */
  check(schema: Schema, value: unknown, run?: Run): boolean {
    const node = nodeOf(schema);
    let check = this.#checks.get(node);
    if (!check) this.#checks.set(node, (check = this.#compile(node)));
    return check(value, run) ?? false;
  }

  /** Checks a child, and places what it finds under the child's key or index. */
  checkAt(step: string | number, schema: Schema, value: unknown, run: Run | undefined): boolean {
    const start = run?.findings.length ?? 0;
    const passes = this.check(schema, value, run);
    run?.nest(start, step);
    return passes;
  }

  fits(schema: Schema, value: unknown): boolean {
    return remembered(this.trial.verdicts, nodeOf(schema), value, () => this.check(schema, value));
  }

  /** What checking a value finds. The findings are shared, so a run takes them through `adopt`. */
  findingsOf(schema: Schema, value: unknown): Run["findings"] {
    return remembered(this.trial.reports, nodeOf(schema), value, () => {
      const run = new Run(this.trial.unknownFields, false);
      this.check(schema, value, run);
      return run.findings;
    });
  }

  /** The schemas that an object's own keywords hold a key's value to. None when the key is undeclared. */
  schemasOfKey(node: SchemaNode, key: string): Schema[] {
    const declared = node.properties && !node.conditional?.includes(key) && getOwn(node.properties, key);
    const schemas = declared ? [declared] : [];
    for (const { keys, values } of node.patternProperties ?? []) if (this.check(keys, key)) schemas.push(values);
    return schemas.length === 0 && node.additionalProperties ? [node.additionalProperties] : schemas;
  }

  /** Whether `additionalProperties: false` fails a value. The caller may ask for such keys to be dropped instead. */
  get refusesUnknown(): boolean {
    return (this.trial.unknownFields ?? "error") === "error";
  }

  #compile(node: SchemaNode): Check {
    if (node.metadata) return (value, run) => this.#checkMetadata(node, value, run);
    const hasType = typeCheck(node, this);
    const own = this.parts.flatMap<Check>((part: PlainPart) => part.judge?.(node, this) ?? []);
    const checks = [requiredCheck(node) ?? [], own, this.checksOf(node)].flat();
    return (value, run) => {
      if (value === null ? node.nullable : node.binary && isBlob(value)) return true;
      if (node.never) return run?.report("schema", "Forbidden", "is not allowed here");
      if (!hasType(value, run)) return false;
      // A union's members look inside the value.
      let passes = node.union || this.#checkChildren(node, value, run);
      for (const check of checks) if ((passes || run) && !check(value, run)) passes = false;
      return passes;
    };
  }

  #checkChildren(node: SchemaNode, value: unknown, run: Run | undefined): boolean {
    if (isObject(value)) return this.#checkFields(node, value, run);
    if (!Array.isArray(value)) return true;
    let passes = true;
    for (let index = 0; index < value.length && (passes || run); index++) {
      if (!this.checkAt(index, schemaOfItem(node, index) ?? ANYTHING, value[index], run)) passes = false;
    }
    return passes;
  }

  #checkFields(node: SchemaNode, object: PlainObject, run: Run | undefined): boolean {
    let passes = true;
    for (const key of Object.keys(object)) {
      const schemas = this.schemasOfKey(node, key);
      if (schemas.length === 0 && !this.#meetUnknown(node, key, object[key], run)) passes = false;
      for (const schema of schemas) if (!this.checkAt(key, schema, object[key], run)) passes = false;
      if (!passes && !run) break;
    }
    return passes;
  }

  #meetUnknown(node: SchemaNode, key: string, value: unknown, run: Run | undefined): boolean {
    const isRefused = node.closed && this.refusesUnknown;
    const isExpected = !node.closed && (node.preserveUnknown || !node.properties || node.conditional?.includes(key));
    if (run && !isExpected && run.unknownFields !== "ignore") {
      const message = `unknown field ${quote(key)}${suggestion(key, keysOf(node.properties), run)}`;
      run.report(isRefused ? "schema" : "warning", "UnknownField", message, key);
    }
    // It must still be JSON, which only the pass that reports need ask.
    return !isRefused && (!run || this.checkAt(key, ANYTHING, value, run));
  }

  /** The metadata of an embedded Kubernetes object means what it does to the server. */
  #checkMetadata(node: SchemaNode, value: unknown, run: Run | undefined): boolean {
    const own = new Run(this.trial.unknownFields, false);
    this.readerOf(node).read(value, own);
    if (run) adopt(own.findings, run);
    return own.findings.every(({ stage }) => stage === "warning");
  }
}

export function schemaOfItem({ tuple, items }: SchemaNode, index: number): Schema | undefined {
  return tuple ? (tuple.prefix[index] ?? tuple.rest) : items;
}

/** Adds copies of findings to a run, which goes on to lengthen their paths. */
export function adopt(findings: Run["findings"], run: Run): void {
  for (const finding of findings) run.findings.push({ ...finding, path: [...finding.path] });
}

/** They are listed only if a suggestion is still sought, which it is not for most of many faults. */
function* keysOf(object: object = {}): Iterable<string> {
  yield* Object.keys(object);
}
