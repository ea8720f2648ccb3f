import { nodeOf, type SchemaNode } from "../../schema.js";
import { requiredCheck } from "../keywords.js";
import type { Part, Read } from "../part.js";
import type { Compiler, Reader } from "../reader.js";
import { Run, type Finding } from "../run.js";

/** A `oneOf` or `anyOf` of whole schemas, which only plain OpenAPI has. The member that fits prunes and defaults. */
export const unions: Part = { read: unionRead };

interface Attempt {
  copy: unknown;
  findings: Finding[];
  faults: number;
}

type Attempts = Map<unknown, Map<Reader, Attempt>>;

/** What each member made of each value during one call. Without it, nested unions would take exponential time. */
const attemptsByRun = /* @__PURE__ */ new WeakMap<Run, Attempts>();

function unionRead(node: SchemaNode, compiler: Compiler): Read | undefined {
  const schemas = node.oneOf ?? node.anyOf;
  if (!node.union || !schemas?.length) return undefined;
  const members = schemas.map((schema) => compiler.readerOf(schema));
  const checks = [requiredCheck(node) ?? [], compiler.checksOf(node)].flat();
  const types = [...new Set(schemas.map((schema) => nodeOf(schema).type ?? "another alternative"))];
  return (value, run) => {
    if (value === null && node.nullable) return value;
    const attempts = members.map((member) => attempt(member, value, run)).sort(byCloseness);
    const fitting = attempts.filter(({ faults }) => faults === 0).length;
    const { copy, findings } = attempts[0]!;
    if (attempts.every(hasWrongType)) {
      run.reject("TypeInvalid", `must be of type ${types.join(" or ")}`, value);
      return copy;
    }
    if (node.oneOf ? fitting !== 1 : fitting === 0) {
      const demand = `must fit ${node.oneOf ? "exactly" : "at least"} one of ${members.length} alternatives`;
      run.report("schema", "Invalid", `${demand}, but fits ${fitting || "none; the faults of the closest follow"}`);
    }
    for (const finding of findings) run.findings.push({ ...finding, path: [...finding.path] });
    for (const check of checks) check(copy, run);
    return copy;
  };
}

function attempt(member: Reader, value: unknown, run: Run): Attempt {
  const attempts = attemptsByRun.get(run) ?? new Map<unknown, Map<Reader, Attempt>>();
  const known = attempts.get(value) ?? new Map<Reader, Attempt>();
  attemptsByRun.set(run, attempts.set(value, known));
  let result = known.get(member);
  if (!result) {
    const trial = new Run(run.unknownFields, run.hidesValues);
    attemptsByRun.set(trial, attempts);
    const copy = member.read(value, trial);
    const { findings } = trial;
    known.set(
      member,
      (result = { copy, findings, faults: findings.filter(({ stage }) => stage !== "warning").length }),
    );
  }
  return result;
}

function hasWrongType({ findings }: Attempt): boolean {
  return findings.some(({ reason, path }) => reason === "TypeInvalid" && path.length === 0);
}

function byCloseness(a: Attempt, b: Attempt): number {
  const byType = Number(hasWrongType(a)) - Number(hasWrongType(b));
  return byType || a.faults - b.faults || a.findings.length - b.findings.length;
}
