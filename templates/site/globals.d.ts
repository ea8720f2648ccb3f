// What the scripts share. They are not modules, as a page opened from a file may not load those.

type SearchIndex = import("../../generator/emitters/site/search-format.js").SearchIndex;
type IndexedKind = import("../../generator/emitters/site/search-format.js").IndexedKind;
type IndexedField = import("../../generator/emitters/site/search-format.js").IndexedField;

/** A kind, or the field at a path of steps in it. `note` says why it was found, when its name does not. */
interface Match {
  kind: IndexedKind;
  path: number[];
  score: number;
  note?: string;
}

interface Result {
  kind: IndexedKind;
  field: string;
  anchor: string;
  note: string;
}

/** One search, as each finder is given it. */
interface Search {
  index: SearchIndex;
  query: string;
  terms: string[];
  /** The terms without "a", "the" and their like. */
  words: string[];
  /** For each step of the index, the field's name. */
  names: string[];
  /** What a result gains or loses by the page that it is on. */
  standing(kind: IndexedKind): number;
  /** What a result gains or loses by one more step of its path. */
  stepBonus(step: number, depth: number): number;
  admits(score: number): boolean;
  add(match: Match): void;
}

interface Shared {
  searchIndex?: SearchIndex;
  preferences: { get(name: string): string | null; set(name: string, value: string): void };
  finders?: ((search: Search) => void)[];
  ranking: {
    rank(index: SearchIndex, query: string, currentPage?: string): Result[];
    termsOf(query: string): string[];
    wordsAmong(terms: string[]): string[];
    singular(word: string): string;
    visitFields(
      search: Search,
      isWanted: (field: IndexedField) => boolean,
      visit: (kind: IndexedKind, field: IndexedField, path: number[], bonus: number) => void,
    ): void;
    nameOf(step: string): string;
  };
  tree: {
    fill(details: Element | null | undefined): void;
    fieldsAlong(anchor: string): HTMLElement[];
    reveal(options: { moves: boolean }): void;
  };
}

/* eslint-disable no-var -- Only a `var` is a property of `globalThis`. */
declare var searchIndex: Shared["searchIndex"];
declare var preferences: Shared["preferences"];
declare var finders: Shared["finders"];
declare var ranking: Shared["ranking"];
declare var tree: Shared["tree"];
