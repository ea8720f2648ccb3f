// What admission knows of the cluster that an object goes to: its policies, their parameters and its Namespaces.
import type { PlainObject } from "../../../runtime/objects.js";
import { cached, groupBy, highestBy } from "../../base/lists.js";
import { compareText } from "../../base/order.js";
import { mayShareCluster } from "../../manifests/clusters.js";
import { groupOf } from "../../manifests/read.js";
import type { Manifest } from "../../manifests/types.js";
import { isIssue } from "../faults.js";
import type { KindRegistry } from "../kinds.js";
import { schemaFaults } from "../schema.js";
import type { Fault } from "../types.js";
import { isPolicyOrBinding } from "./kinds.js";
import { asStored, heldObject, withMetadata } from "./objects.js";
import type { BindingSpec, BoundPolicy, HeldObject } from "./types.js";
import type { Definition } from "../../model/types.js";

const GROUP = "admissionregistration.k8s.io";

/** The objects of every cluster in a run. Of two with one name, the later counts. */
export class AdmissionObjects {
  readonly kinds: KindRegistry;
  readonly release: number;
  /** Some objects are lacking, as when a build has failed. */
  readonly isPartial: boolean;
  private readonly find: (kind: string) => Manifest[];
  private readonly byKind = new Map<string, Manifest[]>();
  private readonly held = new Map<Manifest, HeldObject>();
  private readonly views = new Map<unknown, Map<unknown, ClusterView>>();

  /** `find` is asked for a kind only once it is needed, as it may have to parse many files. */
  constructor(find: AdmissionObjects["find"], kinds: KindRegistry, release: number, isPartial: boolean) {
    this.kinds = kinds;
    this.release = release;
    this.isPartial = isPartial;
    this.find = find;
  }

  around(manifest: Manifest): ClusterView {
    const views = cached(this.views, manifest.cluster?.name, () => new Map<unknown, ClusterView>());
    return cached(views, manifest.build, () => new ClusterView(this, manifest));
  }

  ofKind(group: string, kind: string): Manifest[] {
    // The server would refuse a faulty policy, so that judges nothing.
    const isAccepted = (manifest: Manifest): boolean =>
      !isPolicyOrBinding(manifest) || !refusalOf(manifest, this.kinds);
    return cached(this.byKind, `${group}/${kind}`, () =>
      this.find(kind).filter((manifest) => groupOf(manifest.apiVersion) === group && isAccepted(manifest)),
    );
  }

  stored(manifest: Manifest): HeldObject {
    return cached(this.held, manifest, () => {
      const [definition] = this.kinds.definitionsOf(manifest);
      const { release } = this;
      const { object, unknowns } = heldObject(manifest, definition, release);
      if (!definition) return { object, unknowns };
      const namespace = definition.resource?.scope === "Cluster" ? "" : manifest.namespace || "default";
      const placed = withMetadata(object, { namespace: namespace || undefined });
      return { object: asStored({ object: placed, definition, namespace, release }), unknowns };
    });
  }
}

/** The first issue for which the server would refuse a policy or a binding. */
export function refusalOf(manifest: Manifest, kinds: KindRegistry): Fault | undefined {
  const [definition] = kinds.definitionsOf(manifest);
  if (!definition) return kinds.faultsOfUnknown(manifest, false)?.[0];
  return schemaFaults({ manifest, definition, old: undefined }, {}).find(isIssue);
}

/** The objects that share a cluster with one build, or with the loose files. */
export class ClusterView {
  readonly all: AdmissionObjects;
  private readonly place: Pick<Manifest, "build" | "cluster">;
  private readonly chosen = new Map<string, Map<string, Manifest>>();
  private readonly placed = new Map<string, Map<string, Manifest[]>>();
  private readonly matched = new Map<string, boolean>();
  private readonly bound = new Map<string, BoundPolicy[]>();

  constructor(all: AdmissionObjects, { build, cluster }: Manifest) {
    this.all = all;
    this.place = { build, cluster };
  }

  /** By namespace and name. Where overlays each have such an object, it is that of the same build or cluster. */
  objectsOf(group: string, kind: string): Map<string, Manifest> {
    return cached(this.chosen, `${group}/${kind}`, () => {
      const { build, cluster } = this.place;
      const candidates = this.all.ofKind(group, kind).filter((other) => mayShareCluster(other, this.place));
      const nearness = (other: Manifest): number =>
        build && other.build === build ? 2 : cluster && other.cluster?.name === cluster.name ? 1 : 0;
      const namesakes = groupBy(candidates, (other) => keyOf(this.namespaceOf(other), other.name));
      return new Map([...namesakes].map(([key, some]) => [key, highestBy(some, nearness).at(-1) as Manifest]));
    });
  }

  objectsIn(namespace: string, group: string, kind: string): Manifest[] {
    const byNamespace = cached(this.placed, `${group}/${kind}`, () =>
      groupBy([...this.objectsOf(group, kind).values()], (each) => this.namespaceOf(each)),
    );
    return byNamespace.get(namespace) ?? [];
  }

  namespaceOf(manifest: Manifest): string {
    const scope = this.all.kinds.definitionsOf(manifest)[0]?.resource?.scope;
    return scope === "Cluster" ? "" : manifest.namespace || (scope ? "default" : "");
  }

  namespace(name: string): HeldObject | undefined {
    const manifest = this.objectsOf("", "Namespace").get(keyOf("", name));
    return manifest && this.all.stored(manifest);
  }

  policyNamed(kind: string, name: string): Manifest | undefined {
    return this.objectsOf(GROUP, kind).get(keyOf("", name));
  }

  /** Whether any policy names a kind's group and resource, and the operation. Working an object out for one that does not would be wasted. */
  mayMatch({ group, resource }: Definition, operation: "CREATE" | "UPDATE"): boolean {
    const names = (list: string[] = [], wanted = ""): boolean =>
      list.some((each) => [wanted, "*"].includes(each.replace(/\/\*?$/, "")));
    return cached(this.matched, `${operation} ${group}/${resource?.plural}`, () =>
      [...this.policies("MutatingAdmissionPolicy"), ...this.policies("ValidatingAdmissionPolicy")].some(
        ({ policy, hasUnknowns }) => {
          const { resourceRules = [] } = policy.matchConstraints ?? {};
          return (
            hasUnknowns ||
            resourceRules.length === 0 ||
            resourceRules.some(
              (rule) =>
                names(rule.operations, operation) &&
                names(rule.apiGroups, group) &&
                names(rule.resources, resource?.plural),
            )
          );
        },
      ),
    );
  }

  /** In the order of their names. */
  policies(kind: "ValidatingAdmissionPolicy" | "MutatingAdmissionPolicy"): BoundPolicy[] {
    const specOf = (manifest: Manifest): PlainObject => this.all.stored(manifest).object["spec"] as PlainObject;
    return cached(this.bound, kind, () =>
      [...this.objectsOf(GROUP, `${kind}Binding`).values()]
        .flatMap((bindingManifest) => {
          const binding = specOf(bindingManifest) as unknown as BindingSpec;
          const manifest = this.policyNamed(kind, binding.policyName);
          if (!manifest) return [];
          const title = `${kind} ${manifest.name} (binding ${bindingManifest.name})`;
          const hasUnknowns = [manifest, bindingManifest].some(({ unknowns }) =>
            unknowns?.some(({ path }) => path[0] === "spec"),
          );
          return { title, policy: specOf(manifest), binding, hasUnknowns };
        })
        .sort((a, b) => compareText(a.title, b.title)),
    );
  }
}

export function keyOf(namespace: string, name: string): string {
  return `${namespace}/${name}`;
}
