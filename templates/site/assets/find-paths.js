// Finds what was pasted: a field's path within an error message, or a TypeScript type named after its path.
(() => {
  "use strict";

  const MOST_PATHS = 8;
  /** Above any match by parts of names. */
  const EXACT = 10_000;
  const PER_STEP = 100;
  const KIND_IS_NAMED = 50;
  /** Below any other match. */
  const NEAREST = -10_000;
  /** What generated code adds to a kind's name. */
  const COMPANIONS = ["", "builder", "rootbuilder", "list", "annotations"];

  /** @param {string} name */
  const bare = (name) => name.toLowerCase().replace(/[^\p{L}\d]/gu, "");

  /**
   * Follows names down from a kind. A name that is no field is passed over, as it may be a key of a map.
   * @type {(search: Search, kind: IndexedKind, wanted: string[], spell: (name: string) => string) => number[]}
   */
  function follow({ index, names }, kind, wanted, spell) {
    const path = [];
    let { shape } = kind;
    for (const name of wanted) {
      const field = index.shapes[shape].find(([step]) => spell(names[step]) === name);
      if (!field) continue;
      path.push(field[0]);
      shape = field[1];
    }
    return path;
  }

  /**
   * Reads `a.b[0].c`, `.a.b.0.c` and `/a/b/0/c`, whatever text is around them.
   * @param {Search} search
   */
  function findPaths(search) {
    const { index, query, standing, add } = search;
    const text = query.toLowerCase().replace(/\[[^\]]*\]?/g, "");
    const words = new Set(text.split(/[^\w-]+/));
    const paths = (text.match(/[\w./-]+/g) ?? [])
      .map((token) => token.split(/[./]/).filter((name) => /\D/.test(name)))
      .filter((path) => path.length > 1)
      .slice(0, MOST_PATHS);
    for (const wanted of paths) {
      for (const kind of index.kinds) {
        const path = follow(search, kind, wanted, (name) => name.toLowerCase());
        if (path.length < 2) continue;
        const isNamed = words.has(kind.kind.toLowerCase()) || words.has(kind.aliases[0]);
        const score = path.length * PER_STEP + standing(kind) + (isNamed ? KIND_IS_NAMED : 0);
        // kubectl's messages put the kind before the path.
        const length = wanted.length - Number(wanted[0] === kind.kind.toLowerCase());
        if (path.length >= length) add({ kind, path, score: EXACT + score });
        else add({ kind, path, score: NEAREST + score, note: "The nearest field to that path" });
      }
    }
  }

  /**
   * Reads `Bucket_Spec_ForProvider`, `BucketBuilder_Spec` and `BucketList`.
   * @param {Search} search
   */
  function findTypesByPath(search) {
    const { index, query, standing, add } = search;
    // Within other text only a capital tells a type from a name such as `file_id`.
    const typeName = /\b[A-Z][A-Za-z\d]*(?:_[A-Za-z\d$]+)+/.exec(query)?.[0] ?? query;
    if (!/^[\w$]+$/.test(typeName)) return;
    const [head, ...segments] = typeName.split("_").map((segment) => bare(segment.split("$")[0]));
    for (const kind of index.kinds) {
      const name = bare(kind.kind);
      if (!head.startsWith(name) || !COMPANIONS.includes(head.slice(name.length))) continue;
      if (head === name && segments.length === 0) continue;
      const path = follow(search, kind, segments, bare);
      const fields = segments.filter((segment) => !/^(item|value|rest|option)\d*$/.test(segment));
      // A kind that is itself called so, such as AccessList, comes before this.
      const score = (segments.length > 0 ? EXACT : PER_STEP) + standing(kind);
      if (path.length >= fields.length) add({ kind, path, score, note: `The type ${typeName}` });
    }
  }

  (globalThis.finders ??= []).push(findPaths, findTypesByPath);
})();
