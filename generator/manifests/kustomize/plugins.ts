// The settings of a built-in generator or transformer may stand in a file of their own, and name further files.

import { entryOf, pathWrittenAt, type Entry, type Kustomization, type Repository } from "../repository.js";
import { pathsMatching, textAt } from "../../base/values.js";
import { readable } from "../../documents/text.js";

const PATH_FIELDS = ["path", "paths.*", "files.*", "envs.*", "env", "replacements.*.path"];

/** The files that such settings name. Their paths start at the kustomization, wherever the settings are. */
export function pluginEntriesOf({ entries, folder }: Kustomization, repository: Repository): Entry[] {
  const listed = entries.filter(({ spot }) => spot.path[0] === "generators" || spot.path[0] === "transformers");
  const inFolders = repository.layersBelow(listed).flatMap((layer) => layer.entries);
  const settings = [...listed, ...inFolders]
    .filter(({ found }) => found === "file")
    .flatMap(({ path }) => readable(repository.documentsAt(path)))
    .filter(({ value }) => textAt(value, "apiVersion") === "builtin");
  return settings.flatMap((document) => {
    const role = textAt(document.value, "kind").startsWith("Patch") ? "patch" : "other";
    return PATH_FIELDS.flatMap((field) => pathsMatching(document.value, field))
      .map((path) => entryOf(role, pathWrittenAt({ document, path }), folder, { document, path }))
      .filter(({ found }) => found === "file");
  });
}
