import fc from "fast-check";

/** YAML for a key `v`, and the value that kubectl gives it. The tools suite asks the real kubectl about each. */
export const READINGS = [
  [
    "v: [y, Yes, ON, n, no, Off, yEs, ~, null, nULL]",
    [true, true, true, false, false, false, "yEs", null, null, "nULL"],
  ],
  [
    "v: [0755, 0o755, 089, 0x1F, -0b11, 1_000, 1e3, 1.0, .5, +1., -0]",
    [493, 493, 89, 31, -3, 1000, 1000, 1, 0.5, 1, 0],
  ],
  ["v: [1e400, _1, ._5, 1.2.3, 0x]", ["1e400", "_1", "._5", "1.2.3", "0x"]],
  ["v:\n- 2001-01-01\n- 2001-01-01T10:00:00Z\n- 1:30\n- =", ["2001-01-01", "2001-01-01T10:00:00Z", "1:30", "="]],
  ["v: ['no', \"1\", !!str 1, !custom 1, !!int '1', !!binary aMOp]", ["no", "1", "1", "1", 1, "hé"]],
  ["v: {on: 1, 010: 2, 1.10: 3, 1e7: 4, 0.00001: 5}", { true: 1, 8: 2, 1.1: 3, "1e+07": 4, "1e-05": 5 }],
  ["v: {a: 1, a: 2}", { a: 2 }],
  ["x: &x {a: 1, b: 1}\nv: {a: 2, <<: *x, b: 2}", { a: 1, b: 2 }],
  ["x: &x {a: 1}\nz: &z {a: 2, b: 2}\nv: {<<: [*x, *z]}", { a: 1, b: 2 }],
  ['v: {"<<": {a: 1}}', { "<<": { a: 1 } }],
  ["x: &x key\nv:\n  *x: 1", { key: 1 }],
  ["v: |\r\n  a\r\n  b\r\nw: 1", "a\nb\n"],
  // js-yaml alone refuses or misreads all of these.
  ["v:\n  a: \"one\ntwo\"\n  b: 'it''s\n\nthree'", { a: "one two", b: "it's\nthree" }],
  ["v:\n  a: [\n    1, # it's\n2\n  ]\n  b: {\n  c: d\n  }", { a: [1, 2], b: { c: "d" } }],
  ["v:\n  a: |\n    \"text\n  b: it's\n    [more\n  c: [\n1]", { a: '"text\n', b: "it's [more", c: [1] }],
  ['v:\n- "a"#comment\n- [b,#comment\n  c]#comment\n- |#comment\n  d', ["a", ["b", "c"], "d\n"]],
  [String.raw`v: "it\'s"`, "it's"],
  ["v: [apply, -f, -]", ["apply", "-f", "-"]],
  ["v: [C:, D:]", ["C:", "D:"]],
  ["v:\n  a:\t[1,\tb\tc]", { a: [1, "b\tc"] }],
  ["v:\n|\n text", "text\n"],
];

/** YAML that kubectl refuses, the line at fault, and the cause that crd-gen gives. */
export const REFUSALS = [
  ["v: .inf", 1, /infinity/],
  ["v:\n  ~: 1", 2, /key is empty, null/],
  ["v: {[a]: 1}", 1, /key is empty, null, a list/],
  ["v: &x [*x]", 1, /alias of itself/],
  ["v: *nowhere", 1, /no earlier anchor/],
  ["x: &x [{a: 1}]\nv: {<<: *x}", 2, /merges only a map/],
  ["v: !!int 1.5", 1, /does not fit its tag/],
  ["v: 1\n--- w", 2, /only a comment may follow/],
  ["v:\n\ta: 1", 2, /tab is used for indentation/],
  ['v: "open\nw: "closed"', 1, /never closed/],
  ["v: [1,\n  2", 1, /never closed/],
  ["v: {{ .Values.name }}", 1, /Helm template/],
  ["v: 1\n{{- if .Values.w }}\nw: 1\n{{- end }}", 2, /Helm template/],
  ["v: 1\n<<<<<<< HEAD\nw: 1\n=======\nw: 2\n>>>>>>> main", 2, /merge conflict/],
  ["v: 1\nw:\u00A01\nx: 2", 2, /no-break space/],
  ["v: 1\n```", 2, /Markdown code fence/],
  ["v: a: b", 1, /invalid YAML/],
];

/** The same, for what is valid YAML 1.2, and so is refused only in manifests. */
export const STRICT_REFUSALS = [
  ["v: [--listen, :8080]", 1, /starts with `:`/],
  ["v: [http://example.com/?q]", 1, /holds `\?`/],
  [String.raw`v: "a\/b"`, 1, /escape/],
  [String.raw`v: "\ud83d\ude00"`, 1, /escape/],
  ["v: &a.b 1", 1, /anchor's name/],
  ["v: 1\n\t\nw: 2", 2, /tab/],
  ["v: 1\n\t# comment", 2, /tab/],
  ["v:\n-\ta", 2, /tab/],
];

const WORDS = "no on y N ~ null 1e3 0755 0o7 089 1_0 0x1F .5 -.inf 1:30 2001-01-01 << = --- ... - ? __proto__".split(
  " ",
);
const PIECES = [..." \n\t\r#:,'\"\\[]{}&*!|>%@`aé\0\x7F\x85\xA0\u2028\uFEFF😀", ": ", " #", "\n\n", "\n ", ...WORDS];

const text = fc.oneof(
  fc.constantFrom(...WORDS, "k".repeat(1100)),
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 5 }),
  fc.string({ unit: fc.constantFrom(..."019_.eExob+-"), maxLength: 5 }),
);
const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true })).map((value) => value + 0);

/** JSON objects, rich in the text that YAML is apt to misread. */
export const trickyObjects = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, text, text, number, fc.constantFrom(true, false, null), tie("list"), tie("object")),
  list: fc.array(tie("value"), { maxLength: 3 }),
  object: fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
})).object;
