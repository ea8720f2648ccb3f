// Finds an API's operations by their requests, such as `GET /files/12`, and by their summaries.
/* global ranking */
(() => {
  "use strict";

  const REQUEST = 30_000;
  const SUMMARY = 6000;
  /** Above the parts of a schema's names. */
  const IN_SUMMARY = 400;
  const PER_OTHER_WORD = -10;

  /**
   * How many of a template's segments are filled in, or -1 if the path is not of that template.
   * @type {(template: string, path: string) => number}
   */
  function filledIn(template, path) {
    const [wanted, given] = [template, path].map((text) => text.toLowerCase().split("/").filter(Boolean));
    // A whole URL has a host and a base path before the template's own.
    const own = /^https?:/i.test(path) ? given.slice(-wanted.length) : given;
    const differing = wanted.filter((segment, at) => segment !== own[at]);
    return wanted.length === own.length && differing.every((segment) => segment.includes("{")) ? differing.length : -1;
  }

  /** @param {Search} search */
  function findOperations({ index, query, words, names, add }) {
    const [, method = "", path] = /^(?:([a-z]+)\s+)?((?:https?:\/)?\/[^\s?]*)(?:\?\S*)?$/i.exec(query) ?? [];
    const wanted = words.map(ranking.singular);
    for (const kind of index.kinds.filter(({ operations }) => operations)) {
      for (const [step, , text] of index.shapes[kind.shape]) {
        const [own, template] = names[step].split(" ");
        const [summary] = index.texts[text].split("\n\n");
        /** @param {number} score */
        const found = (score) => add({ kind, path: [step], score, note: summary });
        if (path) {
          const filled = method && method.toUpperCase() !== own ? -1 : filledIn(template, path);
          if (filled >= 0) found(REQUEST + template.split("/").length - filled - (template.includes("#") ? 0.5 : 0));
          continue;
        }
        const said = ranking.wordsAmong(ranking.termsOf(summary)).map(ranking.singular);
        if (wanted.length < 2 || !wanted.every((word) => said.includes(word) || word === own.toLowerCase())) continue;
        const others = said.filter((word) => !wanted.includes(word)).length;
        // The method may stand for the summary's verb, as in "delete comment" for "Remove comment".
        found((said.length === wanted.length ? SUMMARY : IN_SUMMARY) + PER_OTHER_WORD * others);
      }
    }
  }

  (globalThis.finders ??= []).push(findOperations);
})();
