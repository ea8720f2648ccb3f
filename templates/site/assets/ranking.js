// Runs the finders, which are the scripts named find-*.js, and orders what they find.
(() => {
  "use strict";

  const MOST_RESULTS = 40;
  const MOST_TERMS = 12;
  const LONGEST_QUERY = 10_000;
  const ANNOTATIONS = ".annotations";
  const FILLERS = new Set(
    "a an and are be by can do does for from how i in is it of on or the to what which with".split(" "),
  );

  // What moves a result up or down.
  const ON_THIS_PAGE = 25;
  const OLDER_VERSION = -20;
  const OUTSIDE_SPEC = -12;
  const PER_LEVEL = -3;

  /** @type {WeakMap<SearchIndex, string[]>} */
  const namesByIndex = new WeakMap();

  /**
   * The field name that a step of an anchor stands for.
   * @param {string} step
   */
  function nameOf(step) {
    if (step === ANNOTATIONS) return "annotations";
    if (step.startsWith(":")) return step === ":other" ? "*" : `(${step.slice(1)})`;
    return step.replace(/~([\da-f]+)~/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  }

  /** @param {string} query */
  function termsOf(query) {
    // A pasted path brings its indexes and keys, and the punctuation around it.
    const words = query
      .slice(0, LONGEST_QUERY)
      .toLowerCase()
      .replace(/(?<=\w)\[[^\]\s]*\]?/g, " ");
    return (words.match(/[^\s./:,"'`*?()[\]]+/g) ?? []).slice(0, MOST_TERMS);
  }

  /** @param {string[]} terms */
  function wordsAmong(terms) {
    const words = terms.filter((term) => !FILLERS.has(term));
    return words.length > 0 ? words : terms;
  }

  /** @param {string} word */
  function singular(word) {
    return word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|us)es$|(?<![su])s$/, "") : word;
  }

  /**
   * Keeps the best matches, each place once, and of equal ones the earliest.
   * @param {Match[]} matches
   * @returns {Pick<Search, "admits" | "add">}
   */
  function leaderboard(matches) {
    /** @param {number} score */
    const admits = (score) => matches.length < MOST_RESULTS || score > matches[MOST_RESULTS - 1].score;
    return {
      admits,
      add(match) {
        if (!admits(match.score)) return;
        const twin = matches.findIndex(({ kind, path }) => kind === match.kind && `${path}` === `${match.path}`);
        if (twin >= 0 && matches[twin].score >= match.score) return;
        if (twin >= 0) matches.splice(twin, 1);
        matches.splice(matches.findLastIndex(({ score }) => score >= match.score) + 1, 0, match);
        matches.length = Math.min(matches.length, MOST_RESULTS);
      },
    };
  }

  /**
   * Visits the wanted fields of each kind, and a shape that a kind repeats only where it is nearest the root.
   * @type {Shared["ranking"]["visitFields"]}
   */
  function visitFields({ index, standing, stepBonus }, isWanted, visit) {
    /** @type {boolean[]} */
    const holds = [];
    for (const fields of index.shapes) holds.push(fields.some((field) => holds[field[1]] || isWanted(field)));
    for (const kind of index.kinds.filter(({ shape }) => holds[shape])) {
      const seen = new Set();
      const queue = [{ shape: kind.shape, path: /** @type {number[]} */ ([]), bonus: standing(kind) }];
      for (const parent of queue) {
        for (const field of index.shapes[parent.shape]) {
          const [step, shape] = field;
          const enters = holds[shape] && !seen.has(shape);
          if (!enters && !isWanted(field)) continue;
          const path = [...parent.path, step];
          const bonus = parent.bonus + stepBonus(step, path.length);
          if (isWanted(field)) visit(kind, field, path, bonus);
          if (enters) queue.push({ shape, path, bonus });
          seen.add(shape);
        }
      }
    }
  }

  /** @type {Shared["ranking"]["rank"]} */
  function rank(index, query, currentPage) {
    const terms = termsOf(query);
    if (terms.length === 0) return [];
    const names = namesByIndex.get(index) ?? index.steps.map(nameOf);
    namesByIndex.set(index, names);
    /** @type {Match[]} */
    const matches = [];
    /** @type {Search} */
    const search = {
      index,
      query: query.slice(0, LONGEST_QUERY).trim(),
      terms,
      words: wordsAmong(terms),
      names,
      standing: (kind) => (kind.page === currentPage ? ON_THIS_PAGE : kind.older ? OLDER_VERSION : 0),
      stepBonus: (step, depth) =>
        PER_LEVEL + (depth === 1 && (names[step] === "status" || names[step] === "metadata") ? OUTSIDE_SPEC : 0),
      ...leaderboard(matches),
    };
    for (const find of globalThis.finders ?? []) find(search);

    return matches.map(({ kind, path, note = "" }) => {
      const isAnnotation = path.length === 2 && index.steps[path[0]] === ANNOTATIONS;
      return {
        kind,
        field: isAnnotation ? names[path[1]] : path.map((step) => names[step]).join("."),
        anchor: path.map((step) => index.steps[step]).join("."),
        note: note || (isAnnotation ? "An annotation" : ""),
      };
    });
  }

  globalThis.ranking = { rank, termsOf, wordsAmong, singular, nameOf, visitFields };
})();
