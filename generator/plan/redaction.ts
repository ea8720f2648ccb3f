// Differences become changes here and nowhere else, so no reporter is ever handed a Secret's value.
import { fieldName } from "../../runtime/objects.js";
import { once } from "../../runtime/once.js";
import type { Path } from "../../runtime/result.js";
import { listAt, mapLeaves, textAt } from "../base/values.js";
import { holdsSecret, shownName, shownPath } from "../judge/secrets.js";
import { titleOf } from "../manifests/origins.js";
import { marksOf, masked, privateTextsOf } from "../manifests/secrets.js";
import type { Manifest } from "../manifests/types.js";
import type { FieldDifference } from "./fields.js";
import type { FieldChange } from "./types.js";

const HIDDEN = "(hidden)";
/** The fields by which an installer, or a ConfigMap that it names, puts values into its build. */
const FEEDS_BUILD = /^(values|valuesObject|parameters|patches|postRenderers|substitute|generators|templatePatch|data)$/;
const CREDENTIAL_KEY = /(password|passwd|token|(secret|access|api|private)[_-]?key|client[_-]?secret)["']?$/i;
/** A line of YAML or the like, as what leads up to its value, its key and that value. */
const LINE = /^([ \t]*(?:- +)*(?:(\S+?)(?:: +|=))?)(\S.*)/gm;

/**
 * `all` are the objects of both sides. A value that one has in a Secret is hidden in every other, such as its release.
 * `changed` are the Secrets whose data differs. A chart may hash a value, so none that may have led to those is shown.
 */
export function redactor(
  all: Manifest[],
  changed: Manifest[],
): (difference: FieldDifference, versions: Manifest[]) => FieldChange {
  const marks = once(() => marksOf(privateTextsOf(all)));
  const joined = once(() => [...marks().keys()].join("\0"));
  const feeders = new Set(changed.flatMap(feedersOf));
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
    const isFeeder = versions.some((each) => feeders.has(titleOf(each)));
    const isFed = (steps: Path): boolean => isFeeder && steps.some((step) => FEEDS_BUILD.test(String(step)));
    const shown = (value: unknown): unknown =>
      holders.length > 0 ? HIDDEN : mapLeaves(value, (leaf, at) => (isFed(at) ? HIDDEN : shownLeaf(leaf, at)), path);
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

/** The titles of the installers above an object, and of the ConfigMaps that they take values from. */
function feedersOf({ build: { installer } = { name: "" } }: Manifest): string[] {
  if (!installer) return [];
  const { object } = installer;
  const maps = [...listAt(object, "spec", "valuesFrom"), ...listAt(object, "spec", "postBuild", "substituteFrom")].map(
    (reference) => titleOf({ ...installer, kind: "ConfigMap", name: textAt(reference, "name") }),
  );
  return [titleOf(installer), ...maps, ...feedersOf(installer)];
}
