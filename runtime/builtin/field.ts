import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";
import type { Path, Warning } from "../result.js";
import type { Demand, RunFinding, Run } from "../validate/run.js";

/**
 * What a value must be. A function is called whether the value is there or not, a list applies its rules in order,
 * and an object gives the rules of a value's fields, if the value is there. `undefined` is what the compiler infers for
 * the keys that only some objects of a list have.
 */
export type FieldRule = ((field: Field) => void) | FieldRule[] | { [key: string]: FieldRule | undefined };

/** What the fields of one object share. */
export interface FieldSubject {
  /** A copy of the object, which rules fill with defaults as they go. */
  value: unknown;
  run: Run;
  /** The minor number of the Kubernetes release that judges. */
  release: number;
  /** In an update, the stored object with its defaults filled in. */
  old?: Field | undefined;
}

/** A place in a built-in object, which may be empty. Like Go, it reads what is missing as its type's zero. */
export class Field {
  // A run makes millions of these, and `declare` spares each a second pass that would define its members.
  declare readonly subject: FieldSubject;
  declare readonly step: string | number;
  declare private readonly holder: Field | undefined;
  declare private readonly isEntry: boolean;
  declare private container: object | undefined;

  constructor(subject: FieldSubject, parent?: Field, step: string | number = "", isEntry: boolean = false) {
    this.subject = subject;
    this.step = step;
    this.holder = parent;
    this.isEntry = isEntry;
    this.container = undefined;
  }

  get value(): unknown {
    if (this.container) return this.container;
    const value = this.holder ? getOwn(this.holder.value, this.step) : this.subject.value;
    if (typeof value === "object" && value) this.container = value;
    return value ?? undefined;
  }

  get parent(): Field {
    return this.holder ?? this;
  }

  get root(): Field {
    return this.holder?.root ?? this;
  }

  get release(): number {
    return this.subject.release;
  }

  get path(): Path {
    return this.holder ? [...this.holder.path, this.step] : [];
  }

  /** The same place in the stored object. Only an update has one. */
  get old(): Field | undefined {
    return this.holder ? this.holder.old?.child(this.step) : this.subject.old;
  }

  get isSet(): boolean {
    return this.value !== undefined;
  }

  /** Set to more than `""`, `0`, `false` or `[]`. */
  get isGiven(): boolean {
    const { value } = this;
    return Array.isArray(value) ? value.length > 0 : Boolean(value);
  }

  get text(): string {
    const { value } = this;
    return typeof value === "string" ? value : "";
  }

  get number(): number {
    const { value } = this;
    return typeof value === "number" || typeof value === "bigint" ? Number(value) : 0;
  }

  get items(): Field[] {
    const { value } = this;
    return Array.isArray(value) ? value.map((_, index) => this.child(index)) : [];
  }

  /** The items of a list of strings, or one field of each item. */
  texts(key?: string): string[] {
    return this.items.map((item) => (key ? item.at(key) : item).text);
  }

  get keys(): string[] {
    const { value } = this;
    return isObject(value) ? Object.keys(value) : [];
  }

  get entries(): Field[] {
    return this.keys.map((key) => this.child(key));
  }

  /** A field, or with dots, a field of a field. */
  at(path: string): Field {
    const dot = path.indexOf(".");
    return dot < 0 ? this.child(path) : this.child(path.slice(0, dot)).at(path.slice(dot + 1));
  }

  child(step: string | number): Field {
    return new Field(this.subject, this, step);
  }

  /** This place, for a fault that the server names by the map or list that holds it. The path stays exact. */
  get within(): Field {
    return new Field(this.subject, this.holder, this.step, true);
  }

  is(...values: unknown[]): boolean {
    return values.includes(this.value);
  }

  /** Writes to the copy, making any objects on the way. `undefined` removes. */
  set(value: unknown): void {
    if (value === undefined && !this.isSet) return;
    if (!this.parent.isSet) this.parent.set({});
    this.container = undefined;
    const object = this.parent.value as PlainObject;
    if (value === undefined) Reflect.deleteProperty(object, this.step);
    else setOwn(object, this.step, value);
  }

  check(...rules: FieldRule[]): void {
    apply(rules, this);
  }

  /** Applies rules, and gives what they found. */
  findings(...rules: FieldRule[]): RunFinding[] {
    const { findings } = this.subject.run;
    const start = findings.length;
    apply(rules, this);
    return findings.slice(start).filter(({ stage }) => stage !== "warning");
  }

  fail(message: string, reason: Warning["reason"] = "Invalid", demand?: Demand): void {
    const finding = { stage: "object", reason, message, path: this.path, below: 0, demand } as const;
    this.subject.run.findings.push(this.isEntry ? { ...finding, unnamedStep: 1 } : finding);
  }

  /** Fails, and shows the value. */
  reject(message: string, reason?: Warning["reason"], demand?: Demand): void {
    this.fail(message + (this.isSet ? this.subject.run.got(this.value) : ""), reason, demand);
  }

  /** Withdraws what has been found here, for a value that the server supplies or ignores. */
  excuse(): void {
    const { run } = this.subject;
    const own = this.path.join("\n");
    run.findings = run.findings.filter(({ stage, path }) => stage === "decoding" || path.join("\n") !== own);
  }

  warn(reason: Warning["reason"], message: string): void {
    this.subject.run.report("warning", reason, message, ...this.path);
  }
}

export function apply(rule: FieldRule, field: Field): void {
  if (typeof rule === "function") rule(field);
  else if (Array.isArray(rule))
    for (let index = 0; index < rule.length; index++) apply(rule[index] as FieldRule, field);
  else if (field.isSet) {
    for (const key in rule) {
      if (Object.prototype.hasOwnProperty.call(rule, key)) apply(rule[key] as FieldRule, field.child(key));
    }
  }
}
