// Finds kinds, fields and annotations by parts of their names.
/* global ranking */
(() => {
  "use strict";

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
  const NAME_SEEN_IN_KIND = -15;

  /** @typedef {{ typed: string, singular: string, phrase: string, singularPhrase: string }} Term */

  /**
   * Zero when the term is not in the name. Otherwise, the less else the name holds, the higher.
   * @type {(name: string, forms: Term) => number}
   */
  function fit(name, { typed, singular, phrase, singularPhrase }) {
    const lower = name.toLowerCase();
    const term = lower.includes(typed) ? typed : singular;
    const position = lower.indexOf(term);
    if (position < 0) return 0;
    // The words of "machine type" together are the whole of `machineType`.
    if (phrase.includes(lower)) return term === typed ? WHOLE : WHOLE - 1;
    if (singularPhrase.includes(lower)) return WHOLE - 1;
    const startsWord = /[A-Z]/.test(name[position]) || /[\W_]/.test(name[position - 1]);
    return (position === 0 ? START : startsWord ? WORD : INSIDE) + (10 * term.length) / name.length;
  }

  /** @type {(kind: IndexedKind, term: Term) => number} */
  function kindFit({ kind, aliases, group, version }, term) {
    if (aliases.includes(term.typed)) return Math.max(fit(kind, term), WHOLE - 1);
    return fit(kind, term) || (group.includes(term.typed) || version === term.typed ? IN_GROUP : 0);
  }

  /** @param {number[]} numbers */
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  /**
   * A bit for each term that fits.
   * @param {number[]} fits
   */
  const maskOf = (fits) => fits.reduce((mask, value, term) => (value > 0 ? mask | (1 << term) : mask), 0);

  /**
   * For each shape, the terms that fit some name in it or below it.
   * @type {(shapes: IndexedField[][], stepMasks: number[]) => number[]}
   */
  function termsWithin(shapes, stepMasks) {
    /** @type {number[]} */
    const masks = [];
    for (const fields of shapes)
      masks.push(fields.reduce((mask, [step, shape]) => mask | stepMasks[step] | masks[shape], 0));
    return masks;
  }

  /**
   * Every term must fit the kind or a step of the path, and the last step must fit one, or all that lies under a
   * match would be listed too.
   * @param {Search} search
   */
  function findNames({ index, terms: all, words, names, standing, stepBonus, admits, add }) {
    const [phrase, singularPhrase] = [all.join(""), all.map(ranking.singular).join("")];
    const terms = words.map((typed) => ({ typed, singular: ranking.singular(typed), phrase, singularPhrase }));
    const everyTerm = 2 ** terms.length - 1;
    const stepFits = names.map((name) => terms.map((term) => fit(name, term)));
    const stepMasks = stepFits.map(maskOf);
    const shapeMasks = termsWithin(index.shapes, stepMasks);

    for (const kind of index.kinds) {
      const kindFits = terms.map((term) => kindFit(kind, term));
      const kindScore = sum(kindFits) + IS_KIND + Math.min(standing(kind), 0);
      if (maskOf(kindFits) === everyTerm) add({ kind, path: [], score: kindScore });

      // Breadth first, so that a name counts as seen where it is nearest the root.
      const seen = new Set();
      // A lone term has to fit the field, which is no better a match for being in a kind of that name.
      const rootFits = terms.length === 1 ? [0] : kindFits;
      /** @type {{ shape: number, fits: number[], mask: number, path: number[], bonus: number }[]} */
      const queue = [{ shape: kind.shape, fits: rootFits, mask: maskOf(kindFits), path: [], bonus: standing(kind) }];
      for (const parent of queue) {
        for (const [step, shape] of index.shapes[parent.shape]) {
          const mask = parent.mask | stepMasks[step];
          const isMatch = stepMasks[step] !== 0 && mask === everyTerm;
          const leadsToMatch = shapeMasks[shape] !== 0 && (mask | shapeMasks[shape]) === everyTerm;
          if (!isMatch && !leadsToMatch) continue;

          const path = [...parent.path, step];
          const fits = parent.fits.map((value, term) => Math.max(value, stepFits[step][term]));
          const bonus = parent.bonus + stepBonus(step, path.length);
          if (leadsToMatch && queue.length < MOST_VISITS_PER_KIND) queue.push({ shape, fits, mask, path, bonus });
          if (!isMatch) continue;

          const ending = (ENDS_WITH_LAST_TERM * stepFits[step][terms.length - 1]) / WHOLE;
          const isWholePath =
            terms.length > 1 && terms.length === path.length && path.every((each, at) => stepFits[each][at] === WHOLE);
          const score =
            sum(fits) + bonus + ending + (isWholePath ? IS_WHOLE_PATH : 0) + (seen.has(step) ? NAME_SEEN_IN_KIND : 0);
          seen.add(step);
          if (admits(score)) add({ kind, path, score });
        }
      }
    }
  }

  (globalThis.finders ??= []).push(findNames);
})();
