import { nearest } from "../../../runtime/suggest.js";
import type { Deployed } from "../../manifests/deployed.js";
import { textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import { dangling, listPorts } from "./dangling.js";
import type { Fault, Subject } from "../types.js";
import { checkDeclared } from "./declared.js";
import { linksOf, type WellKnownReference } from "./well-known.js";
import { describeMissing, isUnknown, namespaceOf, ObjectIndex, type Referent } from "./objects.js";
import { checkService } from "./services.js";

/** What Kubernetes or `flux bootstrap` makes in every cluster. */
const ALWAYS_THERE =
  /^(\/ServiceAccount\/default|\/ConfigMap\/kube-root-ca\.crt|\/Service\/kubernetes|rbac[^/]*\/ClusterRole\/(view|edit|admin|cluster-admin|system:.*)|rbac[^/]*\/Role\/(system:.*|extension-apiserver-authentication-reader)|source[^/]*\/\w+\/flux-system|kustomize[^/]*\/Kustomization\/flux-system)$/;
const SELDOM_IN_REPOSITORY = ["/Secret", "rbac.authorization.k8s.io/ClusterRole"];

/** Looks up the objects that manifests name. */
export class ReferenceChecker {
  private readonly index: ObjectIndex;
  private readonly isPartial: boolean;

  constructor(deployed: Deployed, stored: Manifest[]) {
    this.index = new ObjectIndex(deployed.outcomes(), stored);
    this.isPartial = deployed.isPartial;
  }

  /** A kind without a definition is checked too, where it is one of the well-known. */
  check(subject: Subject): Fault[] {
    const { manifest, definition } = subject;
    const links = linksOf(manifest);
    const linked = new Set(links.map(({ path }) => JSON.stringify(path.slice(0, -1))));
    const declared = definition ? checkDeclared(manifest, definition, this.index) : [];
    return [
      ...declared.filter(({ path }) => !linked.has(JSON.stringify(path))),
      ...links.flatMap((link) => this.follow(subject, link)),
      ...checkService(manifest, this.index, this.isPartial),
    ];
  }

  private follow({ manifest, leaveUnchecked }: Subject, link: WellKnownReference): Fault[] {
    const { index } = this;
    const name = textAt(manifest.object, ...link.path);
    // The load balancer controller of AWS takes this port to mean that an annotation has the backend.
    const isAction = link.ports?.some((path) => valueAt(manifest.object, path) === "use-annotation");
    if (!name || isAction || link.target.endsWith("/") || [name, link.target, link.namespace].some(isUnknown))
      return [];
    const namespace = /\/Cluster/.test(link.target) ? "" : link.namespace || namespaceOf(manifest);
    const ofKind = index.byKind.get(link.target);
    const found = index.inReach(ofKind?.byName.get(name) ?? [], manifest, namespace);
    const kind = link.target.slice(link.target.indexOf("/") + 1);
    if (found.length > 0) return missingParts(manifest, link, found, `${kind} ${JSON.stringify(name)}`);
    if (ALWAYS_THERE.test(`${link.target}/${name}`)) return [];

    const { message, isSlip } = describeMissing(kind, name, namespace, ofKind ? [ofKind] : []);
    const installers = link.target.includes("fluxcd.io/") ? [] : [...(index.installers.get(namespace) ?? [])];
    // A chart names its objects after the release.
    if (ofKind?.hasUnknownName || installers.some((release) => name === release || name.startsWith(`${release}-`))) {
      leaveUnchecked("reference to what a Helm release or a variable may name");
      return [];
    }
    const mayBeElsewhere =
      this.isPartial || installers.length > 0 || (namespace !== "" && !index.namespaces.has(namespace));
    return [dangling(link.path, message, !SELDOM_IN_REPOSITORY.includes(link.target) && (isSlip || !mayBeElsewhere))];
  }
}

/** The keys and ports that a link names and none of the objects that it may mean has. */
function missingParts({ object }: Manifest, link: WellKnownReference, found: Referent[], subject: string): Fault[] {
  return (["keys", "ports"] as const).flatMap((part) => {
    const have = found.flatMap((referent): unknown[] => referent[part] ?? []);
    if (found.some((referent) => !referent[part]) || have.some(isUnknown)) return [];
    const shown = found.some(({ isSecret }) => isSecret) ? [] : have;
    return (link[part] ?? []).flatMap((path) => {
      const wanted = valueAt(object, path);
      if (have.includes(wanted) || isUnknown(wanted)) return [];
      if (part === "ports")
        return dangling(path, `${subject} has no port ${JSON.stringify(wanted)}${listPorts(shown)}`, true);
      // A Secret's key may be a line of its value.
      const guess = link.target === "/Secret" ? undefined : nearest(String(wanted), shown.map(String));
      return dangling(
        path,
        `${subject} has no key ${JSON.stringify(wanted)}${guess ? `; did you mean ${JSON.stringify(guess)}?` : ""}`,
        true,
      );
    });
  });
}
