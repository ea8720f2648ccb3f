import { Eta } from "eta";
import { readTemplate } from "../../base/installation.js";
import type { PageFormat } from "./format.js";
import { highlight } from "./highlight.js";
import { pathOfAnchor, rootFrom } from "./links.js";
import { MARKS } from "./marks.js";
import { searchIndex } from "./search-index.js";
import type { TextSpan } from "./spans.js";

const TEMPLATES = ["layout", "home", "group", "kind", "fields", "facts", "example", "code", "outline"];
/** In the order of the cascade. They are served as one file. */
const STYLES = ["base", "bar", "pages", "panels", "tree", "widths"];
/** In the order in which they run, once a page is read. */
const SCRIPTS = [
  "ranking.js",
  "find-names.js",
  "find-operations.js",
  "find-paths.js",
  "find-texts.js",
  "search.js",
  "tree.js",
  "page.js",
  "place.js",
];
const ASSETS = ["icon.svg", "theme.js", ...SCRIPTS];
const LONG_NAME = 22;

export function htmlFormat(): PageFormat {
  // Templates escape what they print with `<%=`. They use `<%~` only for other templates, `spans` and `breakable`.
  const eta = new Eta({ rmWhitespace: true, functionHeader: "const { spans, breakable, highlight } = it;" });
  for (const name of TEMPLATES) eta.loadTemplate(`@${name}`, readTemplate(`site/${name}.eta`));

  const escape = eta.config.escapeFunction;
  const span = ({ text, href, code }: TextSpan): string => {
    const content = code ? `<code>${escape(text)}</code>` : escape(text);
    return href === undefined ? content : `<a href="${escape(href)}">${content}</a>`;
  };
  // Gives a long name somewhere better to wrap than the middle of a word.
  const breakable = (name: string): string =>
    name.length > LONG_NAME
      ? name
          .split(/(?=\.)|(?<=[a-z])(?=[A-Z])/)
          .map(escape)
          .join("<wbr>")
      : escape(name);
  const helpers = {
    spans: (all: TextSpan[]): string => all.map(span).join(""),
    breakable,
    highlight,
    pathOfAnchor,
    scripts: SCRIPTS,
    marks: MARKS,
  };
  const printer = (template: string) => (content: object, page: string) =>
    eta.render(`@${template}`, { ...helpers, page: content, root: rootFrom(page), path: page });

  return {
    extension: ".html",
    home: printer("home"),
    group: printer("group"),
    kind: printer("kind"),
    assets: (site) => [
      ...ASSETS.map((name) => ({ path: `assets/${name}`, content: readTemplate(`site/assets/${name}`) })),
      { path: "assets/site.css", content: STYLES.map((name) => readTemplate(`site/styles/${name}.css`)).join("\n") },
      // A script, because a page opened from a file may not fetch data.
      { path: "assets/search-index.js", content: `globalThis.searchIndex = ${JSON.stringify(searchIndex(site))};\n` },
    ],
  };
}
