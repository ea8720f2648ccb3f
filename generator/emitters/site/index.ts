import { InputError } from "../../base/errors.js";
import type { Model } from "../../model/types.js";
import { type GeneratedFile, SITE_EMITTER } from "../../base/files.js";
import type { Emitter } from "../kit/emitter.js";
import { htmlFormat } from "./html.js";
import { groupPage, HOME_PAGE, kindPage, linkerFrom, type Linker } from "./links.js";
import { MARKDOWN_FORMAT } from "./markdown.js";
import { describeGroup, describeHome, describeKind } from "./pages.js";
import { siteOf } from "./site.js";

export interface DocsOptions {
  /** Markdown files instead of a static site. */
  markdown?: boolean | undefined;
  /** The package that examples import from. Without it they import from `./generated`. */
  packageName?: string | undefined;
}

/** The API reference. A page lists its neighbours and what refers to it, so all are made in the finishing step. */
export function siteEmitter(options: DocsOptions): Emitter {
  return { name: SITE_EMITTER, finish: (_kinds, context) => emitPages(context.model(), options) };
}

function* emitPages(model: Model, options: DocsOptions): Iterable<GeneratedFile> {
  const site = siteOf(model);
  const format = options.markdown ? MARKDOWN_FORMAT : htmlFormat();
  refuseGroupNamed(HOME_PAGE + format.extension, model);
  const file = (page: string, print: (link: Linker, page: string) => string): GeneratedFile => ({
    path: page + format.extension,
    content: print(linkerFrom(page, format.extension), page),
  });

  yield file(HOME_PAGE, (link, page) => format.home(describeHome(site, link), page));
  for (const group of site.groups) {
    yield file(groupPage(group.name), (link, page) => format.group(describeGroup(group, link), page));
    for (const kind of group.kinds) {
      for (const entry of kind.versions) {
        yield file(kindPage(entry.definition), (link, page) =>
          format.kind(describeKind(group, kind, { site, entry, link }, options.packageName), page),
        );
      }
    }
  }
  yield* format.assets(site);
}

function refuseGroupNamed(home: string, { definitions }: Model): void {
  const clash = definitions.find(({ group }) => group === home);
  if (!clash) return;
  throw new InputError(`the folder of the group ${home} would take the place of the reference's first page`, {
    file: clash.origin.file,
    hint: `Leave the group out with --exclude "${home}/*/*".`,
  });
}
