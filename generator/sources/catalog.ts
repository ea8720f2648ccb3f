// Schema catalogs, as kubeconform reads them: a JSON Schema for each version of each kind.
import type { CatalogEntry } from "./types.js";

const CATALOG_PATH =
  /(?:^|[/\\:])(core|apps|autoscaling|batch|policy|[a-z0-9-]+(?:\.[a-z0-9-]+)+)[/\\]([A-Za-z][-\w]*)_(v\d+[a-z\d]*)\.json$/;

/** What a file's place says of it, where that is `<group>/<kind>_<version>.json`. */
export function catalogEntryOf(fileName: string): CatalogEntry | undefined {
  const [, group, kind, version] = CATALOG_PATH.exec(fileName) ?? [];
  return group && kind && version ? { group: group === "core" ? "" : group, version, kind } : undefined;
}
