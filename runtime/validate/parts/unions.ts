import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import type { Check } from "../part.js";
import { adopt, type Judge, type PlainPart, remembered } from "../plain/judge.js";
import type { Finding, Run } from "../run.js";

/** A `oneOf` or `anyOf` of whole schemas, which only plain schemas have. The member that fits gives the defaults. */
export const unions: PlainPart = {
  judge: (node, judge) => node.union && unionCheck(node, judge),
};

function unionCheck(node: SchemaNode, judge: Judge): Check {
  const members = node.oneOf ?? node.anyOf ?? [];
  const isExclusive = node.oneOf !== undefined;
  return (value, run) => {
    const fitting = members.filter((member) => judge.fits(member, value));
    const passes = isExclusive ? fitting.length === 1 : fitting.length > 0;
    if (!run) return passes;
    if (!passes) return reportMisfit(members, isExclusive, fitting.length, value, judge, run);
    const member = remembered(judge.trial.members, node, value, () => closest(fitting, value, judge));
    adopt(judge.findingsOf(member, value), run);
    return true;
  };
}

/** Says why a value fits too few or too many alternatives. */
export function reportMisfit(
  members: Schema[],
  isExclusive: boolean,
  fitting: number,
  value: unknown,
  judge: Judge,
  run: Run,
): false {
  const demand = `must fit ${isExclusive ? "exactly" : "at least"} one of ${String(members.length)} alternatives`;
  if (fitting > 0) return run.report("schema", "Invalid", `${demand}, but fits ${String(fitting)}`);
  const findings = judge.findingsOf(closest(members, value, judge), value);
  if (hasWrongType(findings)) {
    const types = new Set(members.map((member) => nodeOf(member).type ?? "another alternative"));
    return run.reject("TypeInvalid", `must be of type ${[...types].join(" or ")}`, value);
  }
  run.report("schema", "Invalid", `${demand}, but fits none; the faults of the closest follow`);
  adopt(findings, run);
  return false;
}

/** The member of the right type, and then of the right tag, with the fewest faults, and then the fewest warnings. */
function closest(members: Schema[], value: unknown, judge: Judge): Schema {
  const ranked = members.map((member) => {
    const findings = judge.findingsOf(member, value);
    const faults = findings.filter(({ stage }) => stage !== "warning");
    const wrongTags = faults.filter(({ reason, path }) => reason === "NotSupported" && path.length === 1);
    return { member, rank: [Number(hasWrongType(faults)), wrongTags.length, faults.length, findings.length] };
  });
  const leadOf = (a: number[], b: number[]): number => a.map((score, at) => score - (b[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.reduce((best, next) => (leadOf(next.rank, best.rank) < 0 ? next : best)).member;
}

function hasWrongType(findings: Finding[]): boolean {
  return findings.some(({ reason, path }) => reason === "TypeInvalid" && path.length === 0);
}
