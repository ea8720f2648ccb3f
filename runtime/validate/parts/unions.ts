import { getOwn, isObject } from "../../objects.js";
import type { Path } from "../../result.js";
import { type Json, nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import type { Check } from "../part.js";
import { adopt, type PlainJudge, type PlainPart, remembered } from "../plain/judge.js";
import { lacksImpliedType } from "../plain/typing.js";
import { type RunFinding, type Run, suggestion } from "../run.js";

/** A `oneOf` or `anyOf` of whole schemas, which only plain schemas have. The member that fits gives the defaults. */
export const unions: PlainPart = {
  judge: (node, judge) => node.union && unionCheck(node, judge),
};

function unionCheck(node: SchemaNode, judge: PlainJudge): Check {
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
  judge: PlainJudge,
  run: Run,
): false {
  const demand = `must fit ${isExclusive ? "exactly" : "at least"} one of ${String(members.length)} alternatives`;
  if (fitting > 0) return run.report("schema", "Invalid", `${demand}, but fits ${String(fitting)}`);
  const tag = wrongTag(members, value);
  if (tag) {
    const { path, tags, given } = tag;
    const words = tags.filter((each): each is string => typeof each === "string");
    const listed = `one of ${tags.map((each) => JSON.stringify(each)).join(", ")}`;
    if (given === undefined) return run.report("schema", "Required", `is required, as ${listed}`, ...path);
    return run.report(
      "schema",
      "NotSupported",
      `must be ${listed}${run.got(given)}${suggestion(given, words, run)}`,
      ...path,
    );
  }
  const findings = judge.findingsOf(closest(members, value, judge), value);
  if (hasWrongType(findings)) {
    const types = new Set(members.map((member) => nodeOf(member).type ?? "another alternative"));
    return run.reject("TypeInvalid", `must be of type ${[...types].join(" or ")}`, value);
  }
  run.report("schema", "Invalid", `${demand}, but fits none; the faults of the closest follow`);
  adopt(findings, run);
  return false;
}

/** The place, in the value or a field of it, whose listed values tell the members apart, if it has none of them. */
function wrongTag(members: Schema[], value: unknown): { path: Path; tags: Json[]; given: unknown } | undefined {
  const all = new Set(members.map(nodeOf));
  for (const node of all)
    for (const inner of node.union ? (node.oneOf ?? node.anyOf ?? []) : []) all.add(nodeOf(inner));
  const nodes = [...all].filter(({ union, type = "object" }) => !union && (type === "object" || !isObject(value)));
  const paths: Path[] = isObject(value) ? Object.keys(nodes[0]?.properties ?? {}).map((key) => [key]) : [[]];
  for (const path of nodes.length > 1 ? paths : []) {
    const [key] = path;
    const given = key === undefined ? value : getOwn(value, key);
    const lists = nodes.map((node) => {
      if (given === undefined && !node.required?.includes(String(key))) return undefined;
      return nodeOf(key === undefined ? node : (getOwn(node.properties ?? {}, String(key)) ?? {})).enum;
    });
    if (lists.includes(undefined) || (typeof given === "object" && given !== null)) continue;
    const tags = [...new Set((lists as unknown[][]).flat())] as Json[];
    if (tags.length > 1 && !tags.includes(given as Json)) return { path, tags, given };
  }
  return undefined;
}

/** The member of the right type, and then of the right tag, with the fewest faults, and then the fewest warnings. */
function closest(members: Schema[], value: unknown, judge: PlainJudge): Schema {
  const ranked = members.map((member) => {
    const findings = judge.findingsOf(member, value);
    const faults = findings.filter(({ stage }) => stage !== "warning");
    const wrongTags = faults.filter(({ reason, path }) => reason === "NotSupported" && path.length === 1);
    return {
      member,
      rank: [
        Number(hasWrongType(faults) || lacksImpliedType(nodeOf(member), value)),
        wrongTags.length,
        faults.length,
        findings.length,
      ],
    };
  });
  const leadOf = (a: number[], b: number[]): number => a.map((score, at) => score - (b[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.reduce((best, next) => (leadOf(next.rank, best.rank) < 0 ? next : best)).member;
}

function hasWrongType(findings: RunFinding[]): boolean {
  return findings.some(({ reason, path }) => reason === "TypeInvalid" && path.length === 0);
}
