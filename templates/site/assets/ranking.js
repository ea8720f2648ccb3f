// Finds and orders the results of a search. The index is described in generator/emitters/docs/search-index.ts.
(() => {
  "use strict";

  const MOST_RESULTS = 40;
  const MOST_TERMS = 12;
  /** Shared shapes can lead to more paths than anyone could walk. */
  const MOST_VISITS_PER_KIND = 20_000;

  // How well a term fits a name.
  const WHOLE = 100;
  const START = 70;
  const WORD = 55;
  const INSIDE = 30;
  const IN_GROUP = 25;

  // What moves a result up or down.
  const IS_KIND = 85;
  const ENDS_WITH_LAST_TERM = 40;
  const IS_WHOLE_PATH = 30;
  const ON_THIS_PAGE = 25;
  const OLDER_VERSION = -20;
  const UNDER_STATUS = -12;
  const PER_LEVEL = -3;
  const NAME_SEEN_IN_KIND = -15;

  /** The field name that a step of an anchor stands for. */
  function nameOf(step) {
    if (step.startsWith(":")) return step === ":other" ? "*" : `(${step.slice(1)})`;
    return step.replace(/~([\da-f]+)~/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  }

  function termsOf(query) {
    // A pasted path brings its indexes and keys, and the punctuation around it.
    const words = query.toLowerCase().replace(/\[[^\]]*\]?/g, " ");
    return (words.match(/[^\s./:,"'`*]+/g) ?? []).slice(0, MOST_TERMS);
  }

  /** Zero when the term is not in the name. Otherwise, the less else the name holds, the higher. */
  function fit(name, term, phrase) {
    const position = name.toLowerCase().indexOf(term);
    if (position < 0) return 0;
    // The words of "machine type" together are the whole of `machineType`.
    if (phrase.includes(name.toLowerCase())) return WHOLE;
    const startsWord = /[A-Z]/.test(name[position]) || /[\W_]/.test(name[position - 1]);
    return (position === 0 ? START : startsWord ? WORD : INSIDE) + (10 * term.length) / name.length;
  }

  function kindFit({ kind, aliases, group, version }, term, phrase) {
    if (aliases.includes(term)) return Math.max(fit(kind, term, phrase), WHOLE - 5);
    return fit(kind, term, phrase) || (group.includes(term) || version === term ? IN_GROUP : 0);
  }

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  /** A bit for each term that fits. */
  const maskOf = (fits) => fits.reduce((mask, value, term) => (value > 0 ? mask | (1 << term) : mask), 0);

  /** For each shape, the terms that fit some name in it or below it. */
  function termsWithin(shapes, stepMasks) {
    const masks = [];
    for (const pairs of shapes) {
      let mask = 0;
      for (let at = 0; at < pairs.length; at += 2) mask |= stepMasks[pairs[at]] | masks[pairs[at + 1]];
      masks.push(mask);
    }
    return masks;
  }

  /** Keeps the best results, and of equal ones the earliest. */
  function leaderboard() {
    const results = [];
    return {
      results,
      admits: (score) => results.length < MOST_RESULTS || score > results.at(-1).score,
      add(result) {
        results.splice(results.findLastIndex(({ score }) => score >= result.score) + 1, 0, result);
        results.length = Math.min(results.length, MOST_RESULTS);
      },
    };
  }

  /**
   * The best kinds and fields for a query. Every term must fit the kind or a step of the path,
   * and the last step must fit one, or all that lies under a match would be listed too.
   */
  function rank(index, query, currentPage) {
    const terms = termsOf(query);
    if (terms.length === 0) return [];
    const phrase = terms.join("");
    const everyTerm = 2 ** terms.length - 1;
    const names = (index.names ??= index.steps.map(nameOf));
    const stepFits = names.map((name) => terms.map((term) => fit(name, term, phrase)));
    const stepMasks = stepFits.map(maskOf);
    const shapeMasks = termsWithin(index.shapes, stepMasks);
    const board = leaderboard();

    for (const kind of index.kinds) {
      const kindFits = terms.map((term) => kindFit(kind, term, phrase));
      const standing = kind.older ? OLDER_VERSION : 0;
      const kindScore = sum(kindFits) + IS_KIND + standing;
      if (maskOf(kindFits) === everyTerm && board.admits(kindScore)) board.add({ kind, path: [], score: kindScore });

      // Breadth first, so that a name counts as seen where it is nearest the root.
      const seen = new Set();
      const bonus = kind.page === currentPage ? ON_THIS_PAGE : standing;
      // A lone term has to fit the field, which is no better a match for being in a kind of that name.
      const rootFits = terms.length === 1 ? [0] : kindFits;
      const queue = [{ shape: kind.shape, fits: rootFits, mask: maskOf(kindFits), path: [], bonus }];
      for (const parent of queue) {
        const pairs = index.shapes[parent.shape];
        for (let at = 0; at < pairs.length; at += 2) {
          const step = pairs[at];
          const shape = pairs[at + 1];
          const mask = parent.mask | stepMasks[step];
          const isMatch = stepMasks[step] !== 0 && mask === everyTerm;
          const leadsToMatch = shapeMasks[shape] !== 0 && (mask | shapeMasks[shape]) === everyTerm;
          if (!isMatch && !leadsToMatch) continue;

          const path = [...parent.path, step];
          const fits = parent.fits.map((value, term) => Math.max(value, stepFits[step][term]));
          const bonus = parent.bonus + PER_LEVEL + (path.length === 1 && names[step] === "status" ? UNDER_STATUS : 0);
          if (leadsToMatch && queue.length < MOST_VISITS_PER_KIND) queue.push({ shape, fits, mask, path, bonus });
          if (!isMatch) continue;

          const ending = (ENDS_WITH_LAST_TERM * stepFits[step].at(-1)) / WHOLE;
          const isWholePath =
            terms.length > 1 && terms.length === path.length && path.every((each, at) => stepFits[each][at] === WHOLE);
          const score =
            sum(fits) + bonus + ending + (isWholePath ? IS_WHOLE_PATH : 0) + (seen.has(step) ? NAME_SEEN_IN_KIND : 0);
          seen.add(step);
          if (board.admits(score)) board.add({ kind, path, score });
        }
      }
    }
    return board.results.map(({ kind, path }) => ({
      kind,
      field: path.map((step) => names[step]).join("."),
      anchor: path.map((step) => index.steps[step]).join("."),
    }));
  }

  globalThis.ranking = { rank, termsOf };
})();
