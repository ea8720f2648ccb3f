// What Argo CD makes of a kustomization, which it changes with `kustomize edit` before it builds it.
import { isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import { entryOf } from "../kustomize/kustomization.js";
import { targetOf, type KustomizeTarget } from "../kustomize/target.js";
import { originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { Manifest } from "../types.js";
import { withBuildEnvironment } from "./environment.js";

export function kustomizeTargetOf(
  application: Manifest,
  field: Path,
  folder: string,
  repository: Repository,
): KustomizeTarget {
  const settings = [...field, "kustomize"];
  const options = mapAt(application.object, ...settings);
  const expand = (text: unknown): string => withBuildEnvironment(String(text), application, field);
  const expandAll = (map: Record<string, unknown>): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, expand(value)]));
  const added = listAt(options, "components")
    .map((text, index) =>
      entryOf("other", String(text), folder, originOf(application, [...settings, "components", index]), repository),
    )
    .filter(({ found }) => !(found === "nothing" && options["ignoreMissingComponents"] === true));

  const apply = (own: unknown): Record<string, unknown> => {
    const edited = { ...(isObject(own) && own) };
    const extend = (key: string, items: unknown[], isNamed = false): void => {
      const isReplaced = (item: unknown): boolean =>
        isNamed && items.some((other) => textAt(other, "name") === textAt(item, "name"));
      if (items.length > 0) edited[key] = [...listAt(edited, key).filter((item) => !isReplaced(item)), ...items];
    };
    for (const key of ["namePrefix", "nameSuffix", "namespace"]) if (textAt(options, key)) edited[key] = options[key];
    extend(
      "images",
      listAt(options, "images").map((image) => imageOf(expand(image), listAt(own, "images"))),
      true,
    );
    extend(
      "replicas",
      listAt(options, "replicas").map((each) => ({
        name: textAt(each, "name"),
        count: Number(valueAt(each, ["count"])),
      })),
      true,
    );
    extend("patches", listAt(options, "patches"));
    const [labels, annotations] = [expandAll(mapAt(options, "commonLabels")), mapAt(options, "commonAnnotations")];
    if (Object.keys(labels).length > 0 && options["labelWithoutSelector"] === true) {
      extend("labels", [{ pairs: labels, includeTemplates: options["labelIncludeTemplates"] === true }]);
    } else if (Object.keys(labels).length > 0) edited["commonLabels"] = { ...mapAt(own, "commonLabels"), ...labels };
    if (Object.keys(annotations).length > 0) {
      edited["commonAnnotations"] = {
        ...mapAt(own, "commonAnnotations"),
        ...(options["commonAnnotationsEnvsubst"] === true ? expandAll(annotations) : annotations),
      };
    }
    return edited;
  };
  return targetOf(repository, folder, {
    installer: application,
    settings,
    pathField: [...field, "path"],
    added,
    apply,
  });
}

/** An image as `kustomize edit set image` takes it: `name=newName:tag`, where `*` keeps what the kustomization has. */
function imageOf(text: string, own: unknown[]): Record<string, unknown> {
  const [, name, newName = "", newTag, digest] = /^(?:([^=]*)=)?(.*?)(?::([^:/@]+))?(?:@(.*))?$/s.exec(text) ?? [];
  const before = own.find((image) => textAt(image, "name") === (name ?? newName));
  const parts = Object.entries({ newName: name === undefined ? undefined : newName, newTag, digest });
  return {
    name: name ?? newName,
    ...Object.fromEntries(parts.map(([key, value]) => [key, value === "*" ? valueAt(before, [key]) : value])),
  };
}
