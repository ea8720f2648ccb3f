// Differences become changes here and nowhere else, so no reporter is ever handed a Secret's value.
import { fieldName } from "../../runtime/objects.js";
import { once } from "../../runtime/once.js";
import type { Path } from "../../runtime/result.js";
import { distinctBy } from "../base/lists.js";
import { leavesOf, listAt, mapLeaves, textAt } from "../base/values.js";
import { holdsSecret, shownName, shownPath } from "../judge/secrets.js";
import { titleOf } from "../manifests/origins.js";
import { marksOf, masked, privateTextsOf } from "../manifests/secrets.js";
import type { Manifest } from "../manifests/types.js";
import type { FieldDifference } from "./fields.js";
import type { FieldChange } from "./types.js";

const HIDDEN = "(hidden)";
/** The fields by which an installer, or a ConfigMap that it names, puts values into its build. */
const FEEDS_BUILD = /^(values|valuesObject|parameters|patches|postRenderers|substitute|generators|templatePatch|data)$/;
const INSTALLER_KINDS = ["HelmRelease", "Application", "ApplicationSet"];
const CREDENTIAL_KEY = /(password|passwd|token|(secret|access|api|private)[_-]?key|client[_-]?secret)["']?$/i;
/** A line of YAML or the like, as what leads up to its value, its key and that value. */
const LINE = /^([ \t]*(?:- +)*(?:(\S+?)(?:: +|=))?)(\S.*)/gm;
/** A word of a value. One that a colon ends is a key. */
const WORD = /[^\s"',[\]{}]+/g;

/**
 * `all` are the objects of both sides. A value that one has in a Secret is hidden in every other, such as its release.
 * `changed` are the Secrets whose data differs. A chart may hash a value, so none that may have led to those is shown.
 * That a Secret stays the same clears only the values that changed. The others may still be what it was hashed from.
 */
export function redactor(
  all: Manifest[],
  changed: Manifest[],
): (difference: FieldDifference, versions: Manifest[]) => FieldChange {
  const marks = once(() => marksOf(privateTextsOf(all)));
  const joined = once(() => [...marks().keys()].join("\0"));
  const built = distinctBy(all, ({ build }) => build);
  const above = (manifests: Manifest[]): string[] => manifests.flatMap(({ build }) => feedersOf(build?.installer));
  const feeders = new Set(above([...changed, ...built.filter(({ build }) => build?.saltsValues)]));
  const seen = new Set(above(built));
  const unseen = all.filter((each) => INSTALLER_KINDS.includes(each.kind) && !seen.has(titleOf(each)));
  const mayFeed = new Set([
    ...above(all.filter(({ kind, template }) => kind === "Secret" && template)),
    ...unseen.flatMap(feedersOf),
  ]);
  // A chart may build a Secret's value, such as a URL, around one that it was given.
  const isPart = (text: string): boolean =>
    marksOf([text]).size > 0 &&
    !/^(true|false)$/.test(text) &&
    [text, encodeURIComponent(text.toWellFormed())].some((form) => joined().includes(form));
  const shownText = (text: string): string =>
    masked(text, marks())
      .replace(LINE, (line, lead: string, key = "", value: string) =>
        CREDENTIAL_KEY.test(key as string) || isPart(value.replace(/^["']|["']?,?\s*$/g, "")) ? lead + HIDDEN : line,
      )
      .replace(/(?<=[:=] *["']?)[^\s"',]{6,}/g, (word) => (isPart(word) ? HIDDEN : word));
  const shownLeaf = (leaf: unknown, path: Path): unknown => {
    if (leaf === null || typeof leaf === "boolean") return leaf;
    if (CREDENTIAL_KEY.test(String(path.at(-1))) || isPart(`${leaf as string}`)) return HIDDEN;
    return typeof leaf === "string" ? shownText(leaf) : leaf;
  };

  return ({ path, before, after }, versions) => {
    const holders = versions.filter(holdsSecret);
    const isAmong = (titles: Set<string>): boolean => versions.some((each) => titles.has(titleOf(each)));
    const isFeeder = isAmong(feeders);
    const isOneWordForAnother = [before, after].every(
      (value) => /^(string|number)$/.test(typeof value) && !/[\s{[]/.test(String(value)),
    );
    const kept = isAmong(mayFeed) && !isOneWordForAnother ? wordsOfAll(versions) : new Set();
    const shownAt = (leaf: unknown, at: Path): unknown => {
      if (!isFed(at)) return shownLeaf(leaf, at);
      if (isFeeder || kept.has(String(leaf))) return HIDDEN;
      const value = shownLeaf(leaf, at);
      return typeof value === "string" ? value.replace(WORD, (word) => (kept.has(word) ? HIDDEN : word)) : value;
    };
    const shown = (value: unknown): unknown => (holders.length > 0 ? HIDDEN : mapLeaves(value, shownAt, path));
    // A key that has a value in both versions is no stray line of another value.
    const isKey = (holder: Manifest): boolean =>
      Boolean(before && after) &&
      path.length === 2 &&
      path.every((step) => /^[-./\w]+$/.test(shownName(holder, String(step))));
    return {
      field: fieldName(
        holders.reduce((steps, holder) => (isKey(holder) ? steps : shownPath(holder, { path: steps })), path),
      ),
      ...(before !== undefined && { before: shown(before) }),
      ...(after !== undefined && { after: shown(after) }),
    };
  };
}

function isFed(path: Path): boolean {
  return path.some((step) => FEEDS_BUILD.test(String(step)));
}

/** The words that every version of an installer puts into its build, and that are long enough to be a secret. */
function wordsOfAll(versions: Manifest[]): Set<string> {
  const [first = [], ...others] = versions.map(({ object }) =>
    [...leavesOf(object)].flatMap(([path, leaf]) => (isFed(path) && String(leaf).match(WORD)) || []),
  );
  const sets = others.map((words) => new Set(words));
  const shared = first.filter((word) => !/:$|^(true|false|null)$/.test(word) && sets.every((set) => set.has(word)));
  return new Set(marksOf(shared).keys());
}

/** The titles of an installer and those above it, and of the ConfigMaps that they take values from. */
function feedersOf(installer: Manifest | undefined): string[] {
  if (!installer) return [];
  const { object } = installer;
  const maps = [...listAt(object, "spec", "valuesFrom"), ...listAt(object, "spec", "postBuild", "substituteFrom")].map(
    (reference) => titleOf({ ...installer, kind: "ConfigMap", name: textAt(reference, "name") }),
  );
  return [titleOf(installer), ...maps, ...feedersOf(installer.build?.installer)];
}
