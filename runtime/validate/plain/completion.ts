// Fills in the defaults of a valid value, and drops the keys that a closed object has no place for. It stays valid.
import { isObject, type PlainObject, setOwn, toPlain } from "../../objects.js";
import { nodeOf, type Schema } from "../../schema.js";
import type { Run } from "../run.js";
import { type PlainJudge, newTrial, schemaOfItem, type Trial } from "./judge.js";

/** Where more defaults than this break a value together, none is kept, as each one tried costs a whole check. */
const MOST_TRIED = 32;

interface Fill {
  object: PlainObject;
  key: string;
  value: unknown;
}

export class Completion {
  readonly #judge: PlainJudge;
  readonly #members: Trial["members"];
  readonly #fills: Fill[] = [];
  #hasDropped = false;

  constructor(judge: PlainJudge) {
    this.#judge = judge;
    this.#members = judge.trial.members;
  }

  apply(schema: Schema, value: unknown, run: Run): void {
    this.#complete(schema, value, false);
    // Nearly always the defaults break nothing, which one check shows.
    if ((this.#fills.length === 0 && !this.#hasDropped) || this.#fits(schema, value)) return;
    this.undo();
    if (this.#fits(schema, value)) this.#complete(schema, value, true);
    else this.#judge.check(schema, value, run);
  }

  /** Takes the defaults out again. False when there were none. */
  undo(): boolean {
    return this.#takeBack(0).length > 0;
  }

  #complete(schema: Schema, value: unknown, isCareful: boolean): void {
    const node = nodeOf(schema);
    const start = this.#fills.length;
    if (node.union) {
      const member = this.#members.get(node)?.get(value);
      if (member) this.#complete(member, value, isCareful);
    } else if (Array.isArray(value)) {
      value.forEach((item, index) => {
        const inner = schemaOfItem(node, index);
        if (inner) this.#complete(inner, item, isCareful);
      });
    } else if (isObject(value)) {
      for (const [key, field] of Object.entries(node.properties ?? {})) {
        const fallback = nodeOf(field).default;
        if (fallback === undefined || Object.hasOwn(value, key) || node.conditional?.includes(key)) continue;
        this.#fill({ object: value, key, value: toPlain(fallback) });
      }
      for (const [key, child] of Object.entries(value)) {
        const [inner] = this.#judge.schemasOfKey(node, key);
        if (inner) this.#complete(inner, child, isCareful);
        else if (node.closed) this.#hasDropped = Reflect.deleteProperty(value, key);
      }
    }
    if (!isCareful || this.#fills.length === start || this.#fits(schema, value)) return;
    const suspects = this.#takeBack(start);
    for (const fill of suspects.length > MOST_TRIED ? [] : suspects) {
      this.#fill(fill);
      if (!this.#fits(schema, value)) this.#takeBack(this.#fills.length - 1);
    }
  }

  #fill(fill: Fill): void {
    setOwn(fill.object, fill.key, fill.value);
    this.#fills.push(fill);
  }

  #takeBack(start: number): Fill[] {
    const fills = this.#fills.splice(start);
    for (const { object, key } of fills) Reflect.deleteProperty(object, key);
    return fills;
  }

  /** The value has changed in place, so what is remembered of it no longer holds. */
  #fits(schema: Schema, value: unknown): boolean {
    this.#judge.trial = newTrial(this.#judge.trial.unknownFields);
    return this.#judge.check(schema, value);
  }
}
