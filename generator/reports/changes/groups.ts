// Upgrades repeat themselves: across the versions of a kind, and across all the kinds of a provider.

import { cached, groupBy } from "../../base/lists.js";
import { compareText } from "../../base/order.js";
import type { Change, DiffResult } from "../../diff/types.js";
import { count } from "../../base/wording.js";

/** A change that this many kinds share is listed once, for all of them. */
const WIDESPREAD = 4;
const FEW = 5;

export interface ChangedKind {
  kind: string;
  /** Empty for the core group. */
  group: string;
  versions: string[];
}

/** Changes, and the kinds that have every one of them. */
export interface ChangeGroup {
  subjects: ChangedKind[];
  changes: Change[];
}

export interface Section {
  title: string;
  breaking: boolean;
  groups: ChangeGroup[];
}

const SECTIONS = [
  { title: "Breaking changes", breaking: true, holds: (change: Change) => change.breaking && !change.uncertain },
  { title: "Possibly breaking changes", breaking: true, holds: (change: Change) => change.uncertain },
  { title: "Compatible changes", breaking: false, holds: (change: Change) => change.bump === "minor" },
  { title: "Changes to documentation only", breaking: false, holds: (change: Change) => change.bump === "patch" },
];

/** The sections that have something in them, the gravest first. */
export function sectionsOf({ changes }: DiffResult): Section[] {
  return SECTIONS.map(({ title, breaking, holds }) => ({
    title,
    breaking,
    groups: grouped(changes.filter(holds)),
  })).filter(({ groups }) => groups.length > 0);
}

export function summaryOf({ changes }: DiffResult): string {
  if (changes.length === 0) return "No changes.";
  const breaking = changes.filter((change) => change.breaking);
  const uncertain = breaking.filter((change) => change.uncertain).length;
  const kinds = count(subjectsOf(changes).length, "kind");
  const doubt = uncertain ? `, ${uncertain.toLocaleString("en-US")} of them because crd-gen cannot tell` : "";
  const verdict = breaking.length ? `${breaking.length.toLocaleString("en-US")} breaking${doubt}` : "none breaking";
  return `${count(changes.length, "change")} in ${kinds}: ${verdict}.`;
}

/** Whom a change breaks, as the end of its line. */
export function audienceOf({ breaks }: Change): string {
  return breaks.length ? ` [${breaks.join(", ")}]` : "";
}

function grouped(changes: Change[]): ChangeGroup[] {
  const groups = new Map<string, ChangeGroup>();
  for (const repeats of groupBy(changes, ({ field, message, breaks }) =>
    JSON.stringify([field, message, breaks]),
  ).values()) {
    const subjects = subjectsOf(repeats);
    for (const together of subjects.length >= WIDESPREAD ? [subjects] : subjects.map((subject) => [subject])) {
      const group = cached(groups, JSON.stringify(together), () => ({ subjects: together, changes: [] }));
      group.changes.push(...repeats.slice(0, 1));
    }
  }
  for (const group of groups.values()) group.changes.sort((first, second) => compareText(first.field, second.field));
  const nameOf = ({ subjects }: ChangeGroup): string => subjects.map(({ group, kind }) => `${group} ${kind}`).join();
  return [...groups.values()].sort(
    (first, second) => second.subjects.length - first.subjects.length || compareText(nameOf(first), nameOf(second)),
  );
}

function subjectsOf(changes: Change[]): ChangedKind[] {
  const subjects = new Map<string, ChangedKind>();
  for (const { apiVersion, kind } of changes) {
    const slash = apiVersion.lastIndexOf("/");
    const [group, version] = [apiVersion.slice(0, Math.max(slash, 0)), apiVersion.slice(slash + 1)];
    const subject = cached(subjects, `${group}/${kind}`, (): ChangedKind => ({ kind, group, versions: [] }));
    if (!subject.versions.includes(version)) subject.versions.push(version);
  }
  return [...subjects].sort(([first], [second]) => compareText(first, second)).map(([, subject]) => subject);
}

/** `example.com/v1, v2`. */
export function versionsOf({ group, versions }: ChangedKind): string {
  return `${group && `${group}/`}${versions.join(", ")}`;
}

/**
 * The kinds of a group, by API group and versions. It names up to `most` where the reader will look for a kind,
 * and only a few for a field that a whole provider gained.
 */
export function listKinds({ subjects, changes }: ChangeGroup, most: number, quote: (text: string) => string): string {
  const matters = changes.some(({ breaking, field, bump }) => breaking || (field === "" && bump === "minor"));
  const named = subjects.slice(0, matters ? most : subjects.length > 2 * FEW ? FEW : undefined);
  const entries = Array.from(
    groupBy(named, versionsOf),
    ([versions, kinds]) => `${kinds.map(({ kind }) => quote(kind)).join(", ")} (${quote(versions)})`,
  );
  if (named.length < subjects.length) entries.push(`and ${subjects.length - named.length} more`);
  return entries.join("; ");
}
