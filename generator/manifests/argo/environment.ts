import type { Path } from "../../../runtime/result.js";
import { textAt } from "../../base/values.js";
import type { Manifest } from "../types.js";

/** The commit is not known before the change is merged, so this stands in for it. */
const COMMIT = "c0de".padEnd(40, "a");

/** A parameter, an image or a label with Argo CD's `$ARGOCD_APP_NAME` and the like filled in. Any other `$NAME` is emptied. */
export function withBuildEnvironment(text: string, { object, name }: Manifest, source: Path): string {
  const variables = new Map([
    ["$", "$"],
    ["ARGOCD_APP_NAME", name],
    ["ARGOCD_APP_NAMESPACE", textAt(object, "spec", "destination", "namespace")],
    ["ARGOCD_APP_PROJECT_NAME", textAt(object, "spec", "project")],
    ["ARGOCD_APP_REVISION", COMMIT],
    ["ARGOCD_APP_REVISION_SHORT", COMMIT.slice(0, 7)],
    ["ARGOCD_APP_REVISION_SHORT_8", COMMIT.slice(0, 8)],
    ["ARGOCD_APP_SOURCE_PATH", textAt(object, ...source, "path")],
    ["ARGOCD_APP_SOURCE_REPO_URL", textAt(object, ...source, "repoURL")],
    ["ARGOCD_APP_SOURCE_TARGET_REVISION", textAt(object, ...source, "targetRevision")],
  ]);
  return text.replace(
    /\$(?:\{([^}]*)\}|(\$|\d|[A-Za-z_]\w*))/g,
    (_, braced?: string, bare?: string) => variables.get(braced ?? bare ?? "") ?? "",
  );
}
