// What the server's registry of each kind does to an object between mutating and validating admission.
import type { Field } from "../builtin/field.js";
import { containersOf } from "../builtin/pod/pod-spec.js";
import { amountOf } from "../builtin/quantity.js";
import { fingerprint, toPlain } from "../objects.js";
import { fill, type Defaulters } from "./defaulter.js";
import { templateGeneration } from "./workloads.js";

/** The kinds that count changes to their spec in `metadata.generation`. */
const COUNTING =
  /^(Deployment|(Replica|Stateful|Daemon)Set|ReplicationController|(Cron)?Job|PodTemplate|PodDisruptionBudget|Ingress(Class)?|NetworkPolicy|EndpointSlice|CustomResourceDefinition|FlowSchema|PriorityLevelConfiguration|DeviceClass|ResourceSlice|PriorityClass|\w+WebhookConfiguration|\w+AdmissionPolicy(Binding)?)$/;

function differs(field: Field): boolean {
  return fingerprint(field.value) !== fingerprint(field.old?.value);
}

export function countGeneration(object: Field): void {
  const kind = object.at("kind").text;
  const generation = object.at("metadata.generation");
  const counts =
    COUNTING.test(kind) ||
    (kind === "Pod" && object.release >= 34) ||
    (kind === "CSIDriver" && generation.old !== undefined);
  if (!generation.old) {
    if (counts) generation.set(1);
    return;
  }
  const keys = new Set([...object.keys, ...(object.old?.keys ?? [])]);
  const watched = [...keys].filter((key) => key !== "metadata" && key !== "status").map((key) => object.child(key));
  if (kind === "Deployment") watched.push(object.at("metadata.annotations"));
  if (kind === "EndpointSlice") watched.push(object.at("metadata.labels"));
  const isChanged = counts && kind !== "PriorityClass" && watched.some(differs);
  generation.set(isChanged ? generation.old.number + 1 : generation.old.value);
}

function qualityOfService(spec: Field): string {
  const own = spec.at("resources");
  const holders = own.isSet ? [own] : containersOf(spec).map((one) => one.at("resources"));
  const pairs = holders.flatMap((resources) =>
    ["cpu", "memory"].map((name) => ["requests", "limits"].map((list) => amountOf(resources.at(list).at(name).value))),
  );
  if (pairs.flat().every((amount) => amount === BigInt(0))) return "BestEffort";
  return pairs.every(([request, limit]) => limit && request === limit) ? "Guaranteed" : "Burstable";
}

/** `matchLabelKeys` and its opposite become requirements on the values that the pod's own labels have. */
function mergeLabelKeys(term: Field): void {
  const labels = term.root.at("metadata.labels");
  const expressions = term.at("labelSelector.matchExpressions");
  if (!term.at("labelSelector").isSet) return;
  for (const [list, operator] of Object.entries({ matchLabelKeys: "In", mismatchLabelKeys: "NotIn" })) {
    for (const key of term
      .at(list)
      .texts()
      .filter((key) => labels.child(key).isSet)) {
      expressions.set([
        ...expressions.items.map(({ value }) => value),
        { key, operator, values: [labels.child(key).value] },
      ]);
    }
  }
}

function appArmorFromAnnotations(object: Field): void {
  const spec = object.at("spec");
  if (object.release < 30 || spec.at("os.name").is("windows")) return;
  for (const one of containersOf(spec)) {
    const { text } = object
      .at("metadata.annotations")
      .child(`container.apparmor.security.beta.kubernetes.io/${one.at("name").text}`);
    const profile = text.startsWith("localhost/")
      ? { type: "Localhost", localhostProfile: text.slice("localhost/".length) }
      : { type: text === "unconfined" ? "Unconfined" : "RuntimeDefault" };
    const isNamed = /^(localhost\/.+|unconfined|runtime\/default)$/.test(text);
    if (isNamed && fingerprint(profile) !== fingerprint(spec.at("securityContext.appArmorProfile").value))
      fill(one, { "securityContext.appArmorProfile": profile });
  }
}

function pod(object: Field): void {
  if (object.old) return;
  const spec = object.at("spec");
  object.at("status").set({ phase: "Pending", qosClass: qualityOfService(spec) });
  for (const affinity of [spec.at("affinity.podAffinity"), spec.at("affinity.podAntiAffinity")]) {
    affinity.at("requiredDuringSchedulingIgnoredDuringExecution").items.forEach(mergeLabelKeys);
    for (const item of affinity.at("preferredDuringSchedulingIgnoredDuringExecution").items)
      mergeLabelKeys(item.at("podAffinityTerm"));
  }
  if (object.release >= 34) spec.at("topologySpreadConstraints").items.forEach(mergeLabelKeys);
  appArmorFromAnnotations(object);
}

function job(object: Field): void {
  if (object.at("spec.manualSelector").isGiven) return;
  const [name, uid] = ["name", "uid"].map((key) => (object.old ?? object).at("metadata").at(key).text);
  const labels = object.at("spec.template.metadata.labels");
  // A Job without labels of its own shares the map of its template.
  const sharers =
    labels.isSet && !object.old && fingerprint(labels.value) === fingerprint(object.at("metadata.labels").value);
  for (const map of sharers ? [labels, object.at("metadata.labels")] : [labels]) {
    for (const prefix of ["", "batch.kubernetes.io/"]) {
      for (const [key, value] of Object.entries({ "job-name": name, "controller-uid": uid }))
        if (!map.child(prefix + key).isSet) map.child(prefix + key).set(value);
    }
  }
  const selected = object.at("spec.selector.matchLabels").child("batch.kubernetes.io/controller-uid");
  if (!selected.isSet) selected.set(uid);
}

function daemonSet(object: Field): void {
  const count = templateGeneration(object);
  const step = differs(object.at("spec.template")) ? 1 : 0;
  count.set(String(count.old ? Number(count.old.text) + step : Math.max(1, Number(count.text))));
}

/** As in a cluster with one IP family. */
function service(object: Field): void {
  const spec = object.at("spec");
  if (spec.at("type").is("ExternalName")) {
    spec.at("internalTrafficPolicy").set(undefined);
    return;
  }
  for (const key of ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"])
    fill(spec, { [key]: spec.old?.at(key).value });
  const address = spec.at("clusterIP");
  const isUnbound = address.is("None") && !spec.at("selector").isSet;
  fill(spec, {
    clusterIPs: address.isSet ? [address.value] : undefined,
    ipFamilyPolicy: isUnbound ? "RequireDualStack" : "SingleStack",
    ipFamilies: [address.text.includes(":") ? "IPv6" : "IPv4"],
  });
  const families = spec.at("ipFamilies");
  if (isUnbound && !spec.at("ipFamilyPolicy").is("SingleStack") && families.items.length === 1)
    families.set([...families.texts(), families.child(0).is("IPv4") ? "IPv6" : "IPv4"]);
}

function claim(object: Field): void {
  const [source, reference] = [object.at("spec.dataSource"), object.at("spec.dataSourceRef")];
  const isKnown = source.at("kind").is(source.at("apiGroup").isGiven ? "VolumeSnapshot" : "PersistentVolumeClaim");
  if (!reference.isSet && !isKnown && !source.old?.isSet) source.set(undefined);
  if (reference.at("namespace").isGiven) reference.set(undefined);
  if (!source.isSet) source.set(toPlain(reference.value));
  else if (!reference.isSet) reference.set(toPlain(source.value));
}

export function registrySteps(): Defaulters {
  return {
    "core.v1.Pod": pod,
    "core.v1.Service": service,
    "core.v1.PersistentVolumeClaim": claim,
    "core.v1.Namespace": (object) => {
      const finalizers = object.at("spec.finalizers");
      finalizers.set([...new Set([...(finalizers.old ?? finalizers).texts(), "kubernetes"])]);
    },
    "core.v1.ServiceAccount": (object) => {
      for (const secret of object.at("secrets").items)
        secret.set(secret.at("name").isSet ? { name: secret.at("name").value } : {});
    },
    "certificates.v1.CertificateSigningRequest": (object) => {
      if (object.old) object.at("spec").set(toPlain(object.old.at("spec").value));
    },
    "apps.v1.DaemonSet": daemonSet,
    "batch.v1.Job": job,
  };
}
