import { posix } from "node:path";
import { definitionId, groupName } from "../../model/query.js";
import type { Definition } from "../../model/types.js";

// Pages are named by their path from the site's root, without an extension. The parser admits only names that
// are safe in a URL.

export const HOME_PAGE = "index";
/** The site's own anchors start with a dot, which no field's does. */
export const ANNOTATIONS_ANCHOR = ".annotations";

/** The URL of a page, or of a place in it, from the page being written. */
export type Linker = (page: string, anchor?: string) => string;

/** It is not beside the kinds, one of which may be called Index. */
export function groupPage(group: string): string {
  return `${groupName(group)}/index`;
}

export function kindPage(definition: Definition): string {
  return definitionId(definition);
}

/** The way from a page up to the site's root. */
export function rootFrom(page: string): string {
  return "../".repeat(page.split("/").length - 1);
}

/** Every link is relative, so that the site works from a folder and under any base path. */
export function linkerFrom(from: string, extension: string): Linker {
  return (page, anchor) => {
    const fragment = anchor === undefined ? "" : `#${anchor}`;
    if (page === from && fragment) return fragment;
    return posix.relative(posix.dirname(`/${from}`), `/${page}${extension}`) + fragment;
  };
}

/**
 * A field's step in an anchor, where dots separate the steps. Any other character than a letter, digit, `_` or `-`
 * is its code between tildes, which keeps anchors distinct and safe in a URL. `assets/ranking.js` reads this back.
 */
export function anchorStep(name: string): string {
  return name.replace(/[^\w-]/g, (character) => `~${character.charCodeAt(0).toString(16)}~`) || "~";
}

/** An anchor as a reader would write it. */
export function pathOfAnchor(anchor: string): string {
  return anchor.replace(/~([\da-f]+)~/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}
