import { fieldName, getOwn } from "../../runtime/objects.js";
import type { Issue, Path } from "../../runtime/result.js";
import type { Span } from "./outline.js";
import type { Document } from "./index.js";

/** Keys that are written twice. kubectl keeps the last without a word, and the server never learns of the first. */
export function repeatedKeys(document: Document): Issue[] {
  if (!document.mayRepeatKeys) return [];
  const outline = document.outline();
  const problems: Issue[] = [];
  const visit = (place: Span, value: unknown, path: Path): void => {
    if (place.replaces !== undefined) {
      const { line } = outline.position(place.replaces);
      const aside = path.length === 1 && path[0] === "kind" ? "; is a `---` missing between two objects?" : "";
      const message = `is given twice, so kubectl drops the one on line ${line}${aside}`;
      problems.push({ field: fieldName(path), path, reason: "Duplicate", message });
    }
    for (const [key, child] of place.children ?? []) {
      visit(child, getOwn(value, key), [...path, Array.isArray(value) ? Number(key) : key]);
    }
  };
  visit(outline.find(document.prefix).place, document.value, []);
  return problems;
}
