import type { FieldView } from "./field-view.js";
import type { PageFormat } from "./format.js";
import { pathOfAnchor } from "./links.js";
import { outlineText } from "./outline.js";
import type { GroupPage, HomePage, KindPage, Link } from "./pages.js";
import { code, joined, plain, type Fact, type TextSpan } from "./spans.js";

export const MARKDOWN_FORMAT: PageFormat = { extension: ".md", home, group, kind, assets: () => [] };

/** What could start markup, a template tag, an entity, a table cell, math or a link that we did not make. */
const MARKUP = /[\\`*[\]<>&|~#${}@]|(?<![a-z\d])_|_(?![a-z\d])|(?<=www)\.|(?<=\w):(?=\S)|(?<=\/)\/|!$/gi;
const BLOCK_MARKER = /^(\s*(?=[-+=])|\s*\d+(?=[.)]))/;

function home({ title, summary, sources, groups }: HomePage): string {
  return document([
    `# ${escape(title)}`,
    inline([plain(summary), ...(sources.length > 0 ? [plain(", from "), ...sources] : [])]),
    ...groups.flatMap(({ link, families, kinds, operations }) => [
      `## ${inline([link])}`,
      escape(families),
      inline(joined(operations)),
      kinds.map((each) => `- ${inline([each])}`).join("\n"),
    ]),
  ]);
}

function group({ title, trail, summary, kinds, operations }: GroupPage): string {
  const rows = kinds.map((row) => [[row.link], row.versions, [plain(row.scope)], row.summary]);
  return document([
    breadcrumbs(trail),
    `# ${escape(title)}`,
    escape(summary),
    table(["Kind", "Versions", "Scope", "Description"], rows),
    ...section(
      '<a id=".operations"></a>Operations',
      table(
        ["Request", "Id", "Summary"],
        operations.map((row) => [[row.link], [plain(row.id)], row.summary]),
      ),
    ),
  ]);
}

function kind(page: KindPage): string {
  const { root, outline, annotations, referrers, deprecation } = page;
  const annotationRows = annotations.map(({ key, description, values }) => [[code(key)], description, values]);
  const referrerRows = referrers.map((referrer) => [referrer.kind, referrer.fields]);
  return document([
    breadcrumbs(page.trail),
    `# ${escape(page.title)}`,
    deprecation.length > 0 ? `> **Deprecated.** ${inline(deprecation)}` : "",
    ...root.description.map(inline),
    factList([...page.facts, ...root.facts]),
    "## Example",
    escape(page.exampleNote),
    ...page.snippets.flatMap(({ title, language, text }) => [`### ${title}`, fenced(language, text)]),
    ...section("At a glance", outline.length > 0 ? fenced("yaml", outline.map(outlineText).join("\n")) : ""),
    ...section(page.treeTitle, root.children.flatMap((child) => field(child, 3)).join("\n\n")),
    ...section("What the marks mean", factList(page.legend)),
    ...section("Annotations", table(["Key", "Meaning", "Values"], annotationRows)),
    ...section("Referenced by", table(["Kind", "Fields"], referrerRows)),
  ]);
}

/** Markdown has no tree to fold, so each field is a heading with its whole path. */
function field(view: FieldView, level: number): string[] {
  const { anchor, sameAs, methods, example } = view;
  const facts = [...view.facts];
  if (methods.length > 0) facts.push({ label: "Builder", value: [code(methods.join(", "))] });
  if (sameAs) facts.push({ label: "Fields", value: [plain("The same as "), code(pathOfAnchor(sameAs), `#${sameAs}`)] });
  const badges = view.badges.map((badge) => (badge === "optional" ? badge : `**${badge}**`));
  return [
    `${"#".repeat(level)} <a id="${anchor}"></a>${inline([code(view.path, `#${anchor}`)])}`,
    [inline(view.type), ...badges].filter(Boolean).join(" · "),
    ...view.description.map(inline),
    factList(facts),
    example ? fenced(example.language, example.text) : "",
    ...view.children.flatMap((child) => field(child, 4)),
  ].filter(Boolean);
}

function document(blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function section(title: string, body: string): string[] {
  return body ? [`## ${title}`, body] : [];
}

function breadcrumbs(trail: Link[]): string {
  return trail.map((link) => inline([link])).join(" / ");
}

function factList(facts: Fact[]): string {
  return facts
    .map(({ label, value, detail }) => `- **${label}:** ${inline(detail ? [...value, plain("\n"), ...detail] : value)}`)
    .join("\n");
}

function table(headings: string[], rows: TextSpan[][][]): string {
  if (rows.length === 0) return "";
  // A table is split into cells before code spans are read, so a bar needs its backslash there too.
  const cell = (spans: TextSpan[]): string =>
    inline(spans.map((span) => (span.code ? { ...span, text: span.text.replaceAll("|", "\\|") } : span)));
  const lines = [headings, headings.map(() => "---"), ...rows.map((row) => row.map(cell))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function fenced(language: string, text: string): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Spans on one line, so that no text can start a block of its own. */
function inline(spans: TextSpan[]): string {
  const printed = spans.map(({ text, href, code: isCode }) => {
    if (href === text) return `<${href}>`;
    const content = isCode ? codeSpan(text) : escape(text);
    return href === undefined ? content : `[${content}](${href})`;
  });
  return printed.join("");
}

function escape(text: string): string {
  return text
    .replace(MARKUP, "\\$&")
    .replace(BLOCK_MARKER, "$1\\")
    .replace(/(?:\r\n?|\n)([ \t]*)/g, (_break, indent: string) => `<br>${"&nbsp;".repeat(indent.length)}`);
}

function codeSpan(text: string): string {
  const content = text.replace(/[\r\n]\s*/g, " ") || " ";
  const ticks = "`".repeat(longestBacktickRun(content) + 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : `\`${content}\``;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
