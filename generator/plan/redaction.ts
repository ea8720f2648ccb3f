// Differences become changes here and nowhere else, so no reporter is ever handed a Secret's value.
import { fieldName } from "../../runtime/objects.js";
import { once } from "../../runtime/once.js";
import { mapLeaves } from "../base/values.js";
import { holdsSecret, shownPath } from "../judge/secrets.js";
import { marksOf, masked, privateTextsOf } from "../manifests/secrets.js";
import type { Manifest } from "../manifests/types.js";
import type { FieldDifference } from "./fields.js";
import type { FieldChange } from "./types.js";

const HIDDEN = "(hidden)";

/** `all` are the objects of both sides. A value that one has in a Secret is hidden in every other, such as its release. */
export function redactor(all: Manifest[]): (difference: FieldDifference, versions: Manifest[]) => FieldChange {
  const marks = once(() => marksOf(privateTextsOf(all)));
  const joined = once(() => [...marks().keys()].join("\0"));
  // A chart may build a Secret's value, such as a URL, around one that it was given.
  const isPart = (text: string): boolean =>
    marksOf([text]).size > 0 && !/^(true|false)$/.test(text) && joined().includes(text);
  const shownText = (text: string): string =>
    isPart(text)
      ? HIDDEN
      : masked(text, marks()).replace(/(?<=[:=] *["']?)[^\s"',]{6,}/g, (word) => (isPart(word) ? HIDDEN : word));
  const shownLeaf = (leaf: unknown): unknown =>
    typeof leaf === "string" ? shownText(leaf) : isPart(String(leaf)) && leaf !== null ? HIDDEN : leaf;

  return ({ path, before, after }, versions) => {
    const holders = versions.filter(holdsSecret);
    const shown = (value: unknown): unknown => (holders.length > 0 ? HIDDEN : mapLeaves(value, shownLeaf));
    return {
      field: fieldName(holders.reduce((steps, holder) => shownPath(holder, { path: steps }), path)),
      ...(before !== undefined && { before: shown(before) }),
      ...(after !== undefined && { after: shown(after) }),
    };
  };
}
