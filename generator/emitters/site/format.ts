import type { GeneratedFile } from "../../base/files.js";
import type { GroupPage, HomePage, KindPage } from "./pages.js";
import type { Site } from "./site.js";

/** A way to print the reference. `page` is the path of the page being printed. */
export interface PageFormat {
  extension: string;
  home(content: HomePage, page: string): string;
  group(content: GroupPage, page: string): string;
  kind(content: KindPage, page: string): string;
  /** The files beside the pages. */
  assets(site: Site): GeneratedFile[];
}
