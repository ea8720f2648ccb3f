// Finds kinds and fields by their descriptions, their values and the names of their types, and operations by their ids.
/* global ranking */
(() => {
  "use strict";

  const SHORTEST_QUERY = 3;
  const SHORTEST_LOOSE_QUERY = 3;
  const EXCERPT_LENGTH = 150;

  // A description ranks below a name, unless it quotes a long query word for word, or the query is its summary.
  const ALL_WORDS = 20;
  const PHRASE = 40;
  const LONG_PHRASE = 5000;
  const PER_WORD_IN_NAME = 6;
  const NAMED_BY_RAREST_WORD = 30;
  const PER_WORD_LACKING = -5;
  const BREVITY = 10;
  const PER_REPEAT = -4;
  const VALUE = 60;
  const VALUE_IN_ITS_CASE = 200;
  const TYPE_NAME = 120;
  const TYPE_NAME_IN_ITS_CASE = 160;

  /** @param {string} text */
  const quoted = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  /**
   * Lets "instances" find "instance", and "policies" "policy".
   * @param {string} term
   */
  const stemOf = (term) => ranking.singular(term).replace(/(?<=...)y$/, "");

  /** @type {(text: string, position: number) => string} */
  function excerpt(text, position) {
    const start = position < EXCERPT_LENGTH / 2 ? 0 : text.indexOf(" ", position - EXCERPT_LENGTH / 3) + 1;
    const end = start + EXCERPT_LENGTH;
    return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  }

  /**
   * For each text that holds at least half of the words, a bit for each. The word that fewest texts hold says most.
   * @type {(texts: string[], words: RegExp[]) => { masks: number[], rarest: number }}
   */
  function wordsIn(texts, words) {
    const counts = words.map(() => 0);
    const masks = texts.map((text) => {
      let mask = 0;
      let held = 0;
      for (let at = 0; at < words.length; at++) {
        if (!words[at].test(text)) continue;
        mask |= 1 << at;
        counts[at]++;
        held++;
      }
      return held >= words.length / 2 ? mask : 0;
    });
    return { masks, rarest: counts.indexOf(Math.min(...counts.filter((count) => count > 0))) };
  }

  /**
   * Words that the description lacks must be in the kind or the path. A long query may miss one, but not its rarest.
   * @param {Search} search
   */
  function findDescriptions(search) {
    const { index, terms, names, standing, admits, add } = search;
    const stems = search.words.map(stemOf);
    if (stems.join("").length < SHORTEST_QUERY) return;
    const words = stems.map((stem) => new RegExp((/^\w/.test(stem) ? "\\b" : "") + quoted(stem), "i"));
    const phrase = new RegExp(terms.map(quoted).join("\\W{1,9}"), "i");
    const summary = new RegExp(`^${phrase.source}\\.?(\\n\\n|$)`, "i");
    const { masks, rarest } = wordsIn(index.texts, words);
    const mayLack = stems.length >= SHORTEST_LOOSE_QUERY ? 1 : 0;
    /** @type {Map<number, { kind: IndexedKind, times: number }>} */
    const listed = new Map();

    /** @type {(kind: IndexedKind, text: number, path: number[], bonus: number) => void} */
    const consider = (kind, text, path, bonus) => {
      const earlier = listed.get(text);
      if (!masks[text] || earlier?.kind === kind) return;
      const place = `${kind.kind} ${path.map((step) => names[step])}`.toLowerCase();
      const missing = stems.filter((_, at) => !(masks[text] & (1 << at)));
      const lacking = missing.filter((stem) => !place.includes(stem));
      if (lacking.length > mayLack || lacking.includes(stems[rarest])) return;
      const times = earlier?.times ?? 0;
      listed.set(text, { kind, times: times + 1 });

      const description = index.texts[text];
      const quote = description.search(phrase);
      const isQuoted = terms.length > 2 || (terms.length > 1 && quote === 0 && summary.test(description));
      const name = path.length > 0 ? names[path[path.length - 1]] : kind.kind;
      const score =
        (quote >= 0 ? (isQuoted ? LONG_PHRASE : PHRASE) : missing.length === 0 ? ALL_WORDS : 0) +
        (stemOf(name.toLowerCase()) === stems[rarest] ? NAMED_BY_RAREST_WORD : 0) +
        PER_WORD_LACKING * lacking.length +
        PER_WORD_IN_NAME * stems.filter((stem) => place.includes(stem)).length +
        BREVITY / (1 + description.length / 100) +
        PER_REPEAT * Math.min(times, 4) +
        bonus;
      if (!admits(score)) return;
      const position = quote >= 0 ? quote : Math.min(...words.map((word) => description.search(word) >>> 0));
      add({ kind, path, score, note: excerpt(description, position) });
    };
    for (const kind of index.kinds) consider(kind, kind.text, [], standing(kind));
    ranking.visitFields(
      search,
      (field) => masks[field[2]] !== 0,
      (kind, field, path, bonus) => consider(kind, field[2], path, bonus),
    );
  }

  /**
   * One word is a value of the field, and any others are in its kind, path or description.
   * @param {Search} search
   */
  function findValues(search) {
    const { index, query, words, names, add } = search;
    const typed = query.split(/[\s"']+/);
    const found = index.values.map((values) =>
      values.find((value) => value === query || words.includes(value.toLowerCase())),
    );
    if (!found.some(Boolean)) return;
    ranking.visitFields(
      search,
      (field) => Boolean(found[field[4] ?? 0]),
      (kind, field, path, bonus) => {
        const value = found[field[4] ?? 0] ?? "";
        const around = `${kind.kind} ${kind.aliases} ${path.map((step) => names[step])} ${index.texts[field[2]]} ${value}`;
        if (!words.every((word) => around.toLowerCase().includes(stemOf(word)))) return;
        // A word in lower case is more likely meant as a name.
        const isExact = typed.includes(value) && value !== value.toLowerCase();
        add({ kind, path, score: (isExact ? VALUE_IN_ITS_CASE : VALUE) + bonus, note: `Takes the value ${value}` });
      },
    );
  }

  /** @param {Search} search */
  function findTypeNames(search) {
    const { index, add } = search;
    // kubectl's messages name a type with its package.
    const query = /\bio\.k8s\.[\w.-]+\.([A-Z]\w*)/.exec(search.query)?.[1] ?? search.query;
    const wanted = [query.toLowerCase(), query.toLowerCase().replace(/(?<=.)builder$/, "")];
    const fits = index.types.map((name) => wanted.includes(name.toLowerCase()));
    if (!fits.includes(true)) return;
    ranking.visitFields(
      search,
      (field) => fits[field[3]],
      (kind, field, path, bonus) => {
        const name = index.types[field[3]];
        add({ kind, path, score: (query.startsWith(name) ? TYPE_NAME_IN_ITS_CASE : TYPE_NAME) + bonus, note: name });
      },
    );
  }

  (globalThis.finders ??= []).push(findDescriptions, findValues, findTypeNames);
})();
