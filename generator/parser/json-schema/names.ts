import { pascalCase } from "../../../runtime/builder-names.js";
import { compareText } from "../../base/order.js";

/** Hands out names that work as identifiers and as files, even where case is ignored. */
export class KindNamer {
  private readonly taken = new Set<string>();

  /** Names a document's own schemas. An id that will do as it is goes first, and is kept. */
  claimAll(ids: string[]): Map<string, string> {
    const ordered = ids.toSorted((a, b) => Number(isUsable(b)) - Number(isUsable(a)) || compareText(a, b));
    return new Map(ordered.map((id) => [id, this.claim([id])]));
  }

  /** The first name, after as many of the others as make it free, or else with a number. */
  claim([own = "", ...qualifiers]: string[]): string {
    let base = identifier(own);
    for (const qualifier of qualifiers) if (!this.isFree(base)) base = identifier(`${qualifier} ${base}`);
    let name = base;
    for (let count = 2; !this.isFree(name); count++) name = `${base}${count}`;
    this.taken.add(name.toLowerCase());
    return name;
  }

  isFree(name: string): boolean {
    return !this.taken.has(name.toLowerCase());
  }
}

function isUsable(id: string): boolean {
  return /^[A-Z]\w{0,126}$/.test(id);
}

function identifier(text: string): string {
  const words = pascalCase(text).replace(/\W/g, "").slice(0, 120);
  return isUsable(text) ? text : /^[A-Z]/.test(words) ? words : `Schema${words}`;
}

export function slug(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, 63).replace(/-$/, "");
}
