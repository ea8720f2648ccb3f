// Finds kinds and fields by their descriptions, by the names of their types, and operations by their ids.
(() => {
  "use strict";

  const SHORTEST_QUERY = 3;
  const EXCERPT_LENGTH = 150;
  const FILLERS = new Set(
    "a an and are be by can do does for how i in is it of on or the to what which with".split(" "),
  );

  // A description ranks below a name, unless it quotes a long query word for word.
  const ALL_WORDS = 20;
  const PHRASE = 40;
  const LONG_PHRASE = 5000;
  const PER_WORD_IN_NAME = 6;
  const BREVITY = 10;
  const PER_REPEAT = -4;
  const TYPE_NAME = 120;
  const TYPE_NAME_IN_ITS_CASE = 160;

  /** @param {string} text */
  const quoted = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  /**
   * Lets "instances" find "instance", and "policies" "policy".
   * @param {string} term
   */
  const stemOf = (term) => (term.length > 3 ? term.replace(/(?:ies|(?<=ss|x)es|(?<!s)s|y)$/, "") : term);

  /**
   * Visits the wanted fields of each kind, and a shape that a kind repeats only where it is nearest the root.
   * @param {Search} search
   * @param {(field: IndexedField) => boolean} isWanted
   * @param {(kind: IndexedKind, field: IndexedField, path: number[], bonus: number) => void} visit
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

  /** @type {(text: string, position: number) => string} */
  function excerpt(text, position) {
    const start = position < EXCERPT_LENGTH / 2 ? 0 : text.indexOf(" ", position - EXCERPT_LENGTH / 3) + 1;
    const end = start + EXCERPT_LENGTH;
    return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  }

  /**
   * At least half of the words must begin words of the description, and the rest be in the kind or the path.
   * @param {Search} search
   */
  function findDescriptions(search) {
    const { index, terms, names, standing, admits, add } = search;
    const stems = terms.filter((term) => !FILLERS.has(term)).map(stemOf);
    if (stems.join("").length < SHORTEST_QUERY) return;
    const words = stems.map((stem) => new RegExp((/^\w/.test(stem) ? "\\b" : "") + quoted(stem), "i"));
    const phrase = new RegExp(terms.map(quoted).join("\\W{1,9}"), "i");
    const masks = index.texts.map((text) => {
      let mask = 0;
      for (let at = 0, missing = 0; at < words.length; at++) {
        if (words[at].test(text)) mask |= 1 << at;
        else if (++missing > words.length / 2) return 0;
      }
      return mask;
    });
    /** @type {Map<number, { kind: IndexedKind, times: number }>} */
    const listed = new Map();

    /** @type {(kind: IndexedKind, text: number, path: number[], bonus: number) => void} */
    const consider = (kind, text, path, bonus) => {
      const earlier = listed.get(text);
      if (!masks[text] || earlier?.kind === kind) return;
      const place = `${kind.kind} ${path.map((step) => names[step])}`.toLowerCase();
      const missing = stems.filter((_, at) => !(masks[text] & (1 << at)));
      if (!missing.every((stem) => place.includes(stem))) return;
      const times = earlier?.times ?? 0;
      listed.set(text, { kind, times: times + 1 });

      const description = index.texts[text];
      const quote = description.search(phrase);
      const score =
        (quote >= 0 ? (terms.length > 2 ? LONG_PHRASE : PHRASE) : missing.length === 0 ? ALL_WORDS : 0) +
        PER_WORD_IN_NAME * stems.filter((stem) => place.includes(stem)).length +
        BREVITY / (1 + description.length / 100) +
        PER_REPEAT * Math.min(times, 4) +
        bonus;
      if (!admits(score)) return;
      const position = quote >= 0 ? quote : Math.min(...words.map((word) => description.search(word) >>> 0));
      add({ kind, path, score, note: excerpt(description, position) });
    };
    for (const kind of index.kinds) consider(kind, kind.text, [], standing(kind));
    visitFields(
      search,
      (field) => masks[field[2]] !== 0,
      (kind, field, path, bonus) => consider(kind, field[2], path, bonus),
    );
  }

  /** @param {Search} search */
  function findTypeNames(search) {
    const { index, query, add } = search;
    const wanted = [query.toLowerCase(), query.toLowerCase().replace(/(?<=.)builder$/, "")];
    const fits = index.types.map((name) => wanted.includes(name.toLowerCase()));
    if (!fits.includes(true)) return;
    visitFields(
      search,
      (field) => fits[field[3]],
      (kind, field, path, bonus) => {
        const name = index.types[field[3]];
        add({ kind, path, score: (query.startsWith(name) ? TYPE_NAME_IN_ITS_CASE : TYPE_NAME) + bonus, note: name });
      },
    );
  }

  (globalThis.finders ??= []).push(findDescriptions, findTypeNames);
})();
