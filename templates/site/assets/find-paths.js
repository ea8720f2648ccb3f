// Finds what was pasted: a field's path within an error message, or a TypeScript type named after its path.
/* global ranking */
(() => {
  "use strict";

  const MOST_PATHS = 12;
  /** A path and what the API server says of it, or a field that it does not know. */
  const CAUSE =
    /(?<![\w./-])([\w./-]+): (?:Required value|Invalid value|Unsupported value|Duplicate value|Forbidden|Not found|Too (?:long|many|short|few)|Internal error)|unknown field \\?"([\w./-]+\.[\w./-]+)/g;
  /** The kind that such an error is about. */
  const SUBJECT = /\b([A-Z]\w*)(?:\.[\w.-]+)? (?:\\?"[^"]*" is invalid|in version \\?")/;
  const BLAMED = 20_000;
  const GROUP_IS_NAMED = 100;
  const FROM_WITHIN = 5000;
  const NAME_AND_KEY = 150;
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
   * Follows names down from a kind. A name that is no field is passed over.
   * @type {(search: Search, kind: IndexedKind, wanted: string[]) => number[]}
   */
  function follow({ index, names }, kind, wanted) {
    const path = [];
    let { shape } = kind;
    for (const name of wanted) {
      const field = index.shapes[shape].find(([step]) => bare(names[step]) === name);
      if (!field) continue;
      path.push(field[0]);
      shape = field[1];
    }
    return path;
  }

  /**
   * The paths that a server's error blames, or else all that `a.b[0].c`, `.a.b.0.c` or `/a/b/0/c` could be.
   * @param {string} query
   */
  function pathsIn(query) {
    const text = query.replace(/(?<=[\w\]])\[[^\]\s]*\]?/g, "");
    const blamed = Array.from(text.matchAll(CAUSE), ([, cause, unknown]) => cause ?? unknown);
    const tokens = new Set(blamed.length > 0 ? blamed : text.match(/[\w./-]+/g));
    const paths = [...tokens].map((token) =>
      token
        .toLowerCase()
        .split(/[./]/)
        .filter((name) => /\D/.test(name)),
    );
    return { isError: blamed.length > 0, paths: paths.filter((path) => blamed.length > 0 || path.length > 1) };
  }

  /**
   * Follows a path down from a shape. The server leaves `metadata` out of some, as in `spec.template.labels`, and adds
   * steps to others. All that comes after a field with no fields is a key of a map.
   * @type {(search: Search, shape: number, wanted: string[]) => { path: number[], lacking: number }}
   */
  function trace({ index, names }, start, wanted) {
    /** @type {(shape: number, name: string) => IndexedField | undefined} */
    const fieldIn = (shape, name) => index.shapes[shape].find(([step]) => names[step].toLowerCase() === name);
    const path = [];
    let [shape, lacking] = [start, 0];
    for (const name of wanted) {
      if (shape === 0) break;
      /** @type {IndexedField | undefined} */
      const metadata = fieldIn(shape, name) || path.length === 0 ? undefined : fieldIn(shape, "metadata");
      const field = fieldIn(metadata ? metadata[1] : shape, name);
      if (field) path.push(...(metadata ? [metadata[0]] : []), field[0]);
      if (field) shape = field[1];
      else lacking++;
    }
    return { path, lacking };
  }

  /** @param {Search} search */
  function findPaths(search) {
    const { index, query, standing, add } = search;
    const { isError, paths } = pathsIn(query);
    const named = SUBJECT.exec(query)?.[1].toLowerCase();
    const words = new Set(named ? [named] : query.toLowerCase().split(/[^\w-]+/));
    for (const [position, steps] of paths.slice(0, MOST_PATHS).entries()) {
      for (const kind of index.kinds) {
        const isNamed = words.has(kind.kind.toLowerCase()) || words.has(kind.aliases[0]);
        // kubectl's messages put the kind before the path.
        const wanted = steps[0] === kind.kind.toLowerCase() ? steps.slice(1) : steps;
        const { path, lacking } = trace(search, kind.shape, wanted);
        if (path.length < (isError && isNamed ? 1 : 2)) continue;
        const note = lacking > 0 ? "The nearest field to that path" : undefined;
        const inGroup = isNamed && query.includes(kind.group) ? GROUP_IS_NAMED : 0;
        // The causes of an error come in its own order, before anything of another kind.
        if (isError && isNamed) add({ kind, path, note, score: BLAMED + inGroup + standing(kind) - position });
        else {
          const score = path.length * PER_STEP + standing(kind) + (isNamed ? KIND_IS_NAMED : 0);
          add({ kind, path, note, score: (lacking > 0 ? NEAREST : EXACT) + score });
        }
      }
    }
    if (paths.length === 1 && !isError) findPathsFromWithin(search, paths[0]);
  }

  /**
   * Reads a path that does not start at the top, such as `containers[0].resources.limits.cpu`.
   * @type {(search: Search, wanted: string[]) => void}
   */
  function findPathsFromWithin(search, [first, ...rest]) {
    const isFirst = search.names.map((name) => name.toLowerCase() === first);
    ranking.visitFields(
      search,
      ([step]) => isFirst[step],
      (kind, [, shape], start, bonus) => {
        const { path, lacking } = trace(search, shape, rest);
        // One name and a key could as well be two words.
        const score = path.length > 0 ? FROM_WITHIN : NAME_AND_KEY;
        if (lacking === 0) search.add({ kind, path: [...start, ...path], score: score + bonus });
      },
    );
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
      const path = follow(search, kind, segments);
      const fields = segments.filter((segment) => !/^(item|value|rest|option)\d*$/.test(segment));
      // A kind that is itself called so, such as AccessList, comes before this.
      const score = (segments.length > 0 ? EXACT : PER_STEP) + standing(kind);
      if (path.length >= fields.length) add({ kind, path, score, note: `The type ${typeName}` });
    }
  }

  (globalThis.finders ??= []).push(findPaths, findTypesByPath);
})();
