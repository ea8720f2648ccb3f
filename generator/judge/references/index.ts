import { nearest } from "../../../runtime/suggest.js";
import type { Definition } from "../../model/types.js";
import { textAt, valueAt, type Manifest } from "../../manifests/index.js";
import type { Verdict } from "../types.js";
import { dangling, listPorts, type Dangling } from "./dangling.js";
import { checkDeclared } from "./declared.js";
import { linksOf, type Link } from "./links.js";
import { describeMissing, isUnknown, namespaceOf, ObjectIndex, type Known } from "./objects.js";
import { checkService } from "./services.js";

/** What Kubernetes or `flux bootstrap` makes in every cluster. */
const ALWAYS_THERE =
  /^(\/ServiceAccount\/default|\/ConfigMap\/kube-root-ca\.crt|\/Service\/kubernetes|rbac[^/]*\/ClusterRole\/(view|edit|admin|cluster-admin|system:.*)|rbac[^/]*\/Role\/(system:.*|extension-apiserver-authentication-reader)|source[^/]*\/\w+\/flux-system|kustomize[^/]*\/Kustomization\/flux-system)$/;
const SELDOM_IN_REPOSITORY = ["/Secret", "rbac.authorization.k8s.io/ClusterRole"];

/** Looks up the objects that manifests name. */
export class ReferenceChecker {
  private readonly index: ObjectIndex;
  private readonly isPartial: boolean;
  private readonly onUnchecked: ((what: string) => void) | undefined;

  /** `isPartial` says that some objects are lacking, as when a build has failed. */
  constructor(manifests: Iterable<Manifest>, isPartial: boolean, onUnchecked?: (what: string) => void) {
    this.index = new ObjectIndex(manifests);
    this.isPartial = isPartial;
    this.onUnchecked = onUnchecked;
  }

  /** A kind without a definition is checked too, where it is one of the well-known. */
  check(manifest: Manifest, definition: Definition | undefined): Verdict {
    const links = linksOf(manifest);
    const linked = new Set(links.map(({ path }) => JSON.stringify(path.slice(0, -1))));
    const declared = definition ? checkDeclared(manifest, definition, this.index) : [];
    const all = [
      ...declared.filter(({ path }) => !linked.has(JSON.stringify(path))),
      ...links.flatMap((link) => this.follow(manifest, link)),
      ...checkService(manifest, this.index, this.isPartial),
    ];
    return { issues: all.filter(({ isSure }) => isSure), warnings: all.filter(({ isSure }) => !isSure) };
  }

  private follow(manifest: Manifest, link: Link): Dangling[] {
    const { index } = this;
    const name = textAt(manifest.object, ...link.path);
    // The load balancer controller of AWS takes this port to mean that an annotation has the backend.
    const isAction = link.ports?.some((path) => valueAt(manifest.object, path) === "use-annotation");
    if (!name || isAction || link.target.endsWith("/") || [name, link.target, link.namespace].some(isUnknown))
      return [];
    const namespace = /\/Cluster/.test(link.target) ? "" : link.namespace || namespaceOf(manifest);
    const population = index.populations.get(link.target);
    const found = index.inReach(population?.byName.get(name) ?? [], manifest, namespace);
    const kind = link.target.slice(link.target.indexOf("/") + 1);
    if (found.length > 0) return missingParts(manifest, link, found, `${kind} ${JSON.stringify(name)}`);
    if (ALWAYS_THERE.test(`${link.target}/${name}`)) return [];

    const { message, isSlip } = describeMissing(kind, name, namespace, population ? [population] : []);
    const installers = link.target.includes("fluxcd.io/") ? [] : [...(index.installers.get(namespace) ?? [])];
    // A chart names its objects after the release.
    if (
      population?.hasUnknownName ||
      installers.some((release) => name === release || name.startsWith(`${release}-`))
    ) {
      this.onUnchecked?.("reference to what a Helm release or a variable may name");
      return [];
    }
    const mayBeElsewhere =
      this.isPartial || installers.length > 0 || (namespace !== "" && !index.namespaces.has(namespace));
    return [dangling(link.path, message, !SELDOM_IN_REPOSITORY.includes(link.target) && (isSlip || !mayBeElsewhere))];
  }
}

/** The keys and ports that a link names and none of the objects that it may mean has. */
function missingParts({ object }: Manifest, link: Link, found: Known[], subject: string): Dangling[] {
  return (["keys", "ports"] as const).flatMap((part) => {
    const have = found.flatMap((known): unknown[] => known[part] ?? []);
    if (found.some((known) => !known[part]) || have.some(isUnknown)) return [];
    return (link[part] ?? []).flatMap((path) => {
      const wanted = valueAt(object, path);
      if (have.includes(wanted) || isUnknown(wanted)) return [];
      if (part === "ports")
        return dangling(path, `${subject} has no port ${JSON.stringify(wanted)}${listPorts(have)}`, true);
      // A Secret's key may be a line of its value.
      const guess = link.target === "/Secret" ? undefined : nearest(String(wanted), have.map(String));
      return dangling(
        path,
        `${subject} has no key ${JSON.stringify(wanted)}${guess ? `; did you mean ${JSON.stringify(guess)}?` : ""}`,
        true,
      );
    });
  });
}
