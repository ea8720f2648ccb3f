// Some refusals print an object as the server holds it inside: with Go's field names, in their order, zeros included.
import { goJson } from "../apply/values.js";
import { getOwn, isObject, type PlainObject } from "../objects.js";

/** Each struct's fields. After a colon stands the struct that a field holds, and after `=` its zero, if that is not null. */
const STRUCTS: { [name: string]: string } = {
  PodSpec: `Volumes InitContainers:Container Containers:Container EphemeralContainers RestartPolicy="" TerminationGracePeriodSeconds
    ActiveDeadlineSeconds DNSPolicy="" NodeSelector ServiceAccountName="" AutomountServiceAccountToken NodeName=""
    SecurityContext:PodSecurity={} ImagePullSecrets:Reference Hostname="" Subdomain="" SetHostnameAsFQDN Affinity SchedulerName=""
    Tolerations:Toleration HostAliases PriorityClassName="" Priority PreemptionPolicy DNSConfig ReadinessGates RuntimeClassName Overhead
    EnableServiceLinks TopologySpreadConstraints OS SchedulingGates ResourceClaims Resources:Resources HostnameOverride`,
  PodSecurity: `HostNetwork=false HostPID=false HostIPC=false ShareProcessNamespace HostUsers SELinuxOptions WindowsOptions RunAsUser
    RunAsGroup RunAsNonRoot SupplementalGroups SupplementalGroupsPolicy FSGroup FSGroupChangePolicy Sysctls SeccompProfile
    AppArmorProfile SELinuxChangePolicy`,
  Container: `Name="" Image="" Command Args WorkingDir="" Ports:ContainerPort EnvFrom Env:Variable Resources:Resources={} ResizePolicy
    RestartPolicy RestartPolicyRules VolumeMounts VolumeDevices LivenessProbe ReadinessProbe StartupProbe Lifecycle
    TerminationMessagePath="" TerminationMessagePolicy="" ImagePullPolicy="" SecurityContext Stdin=false StdinOnce=false TTY=false`,
  ContainerPort: `Name="" HostPort=0 ContainerPort=0 Protocol="" HostIP=""`,
  Variable: `Name="" Value="" ValueFrom`,
  Reference: `Name=""`,
  Toleration: `Key="" Operator="" Value="" Effect="" TolerationSeconds`,
  Resources: "Limits Requests Claims",
  ClaimSpec: `AccessModes Selector Resources:ClaimResources={} VolumeName="" StorageClassName VolumeMode DataSource DataSourceRef
    VolumeAttributesClassName`,
  ClaimResources: "Limits Requests",
  ServicePort: `Name="" Protocol="" AppProtocol Port=0 TargetPort=0 NodePort=0`,
};

const CONTEXT_LINES = 3;
/** Longer changes are shown as one replacement, since finding their common lines takes quadratic time. */
const MOST_COMPARED_LINES = 1000;

/** A field whose struct is not listed keeps the form that it has in a manifest. */
export function internal(struct: string, value: unknown): unknown {
  const fields = STRUCTS[struct];
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => internal(struct, item)) : null;
  if (!isObject(value)) return value;
  if (!fields) return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  const given = new Map(Object.entries(value).map(([key, child]) => [key.toLowerCase(), child]));
  // The fields that share the host's namespaces are held in the pod's security context.
  if (struct === "PodSpec") given.set("securitycontext", { ...value, ...(value["securityContext"] as PlainObject) });
  const entries = fields.split(/\s+/).map((field) => {
    const [, name = "", inner = "", zero = "null"] = /^(\w+)(?::(\w+))?(?:=(.+))?$/.exec(field) ?? [];
    return [name, internal(inner, given.get(name.toLowerCase()) ?? JSON.parse(zero))];
  });
  return Object.fromEntries(entries);
}

export function internalTemplate(template: unknown): unknown {
  const held = (key: string): unknown => {
    const value = getOwn(getOwn(template, "metadata"), key);
    return Object.keys(value ?? {}).length > 0 ? internal("", value) : undefined;
  };
  return {
    name: held("name"),
    labels: held("labels"),
    annotations: held("annotations"),
    Spec: internal("PodSpec", getOwn(template, "spec") ?? {}),
  };
}

/** As `goJson`, but keys keep their order. */
export function orderedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(orderedJson).join()}]`;
  if (!isObject(value)) return goJson(value);
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return `{${entries.map(([key, child]) => `${goJson(key)}:${orderedJson(child)}`).join()}}`;
}

/** The unified diff of two values of a struct. */
export function internalDiff(struct: string, before: unknown, after: unknown): string {
  const linesOf = (value: unknown): string[] =>
    JSON.stringify(JSON.parse(orderedJson(internal(struct, value ?? {}))), null, 1).split("\n");
  const lines = markedLines(linesOf(before), linesOf(after));
  const hunks: [start: number, end: number][] = [];
  lines.forEach((line, index) => {
    if (line.startsWith(" ")) return;
    const [start, end, last] = [Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1, hunks.at(-1)];
    if (last && start <= last[1]) last[1] = end;
    else hunks.push([start, end]);
  });
  const span = (start: number, end: number, other: string): string => {
    const count = (from: number, to: number): number =>
      lines.slice(from, to).filter((line) => line[0] !== other).length;
    return `${String(count(0, start) + 1)},${String(count(start, end))}`;
  };
  return hunks
    .map(
      ([start, end]) =>
        `@@ -${span(start, end, "+")} +${span(start, end, "-")} @@\n${lines.slice(start, end).join("\n")}\n`,
    )
    .join("");
}

/** Keeps the longest run of lines that both have, and does the same on each side of it. */
function markedLines(before: string[], after: string[]): string[] {
  let [size, left, right] = [0, 0, 0];
  let runs: number[] = [];
  for (const [row, line] of before.length * after.length > MOST_COMPARED_LINES ** 2 ? [] : before.entries()) {
    const previous = runs;
    runs = after.map((other, column) => (other === line ? (previous[column - 1] ?? 0) + 1 : 0));
    for (const [column, run] of runs.entries())
      if (run > size) [size, left, right] = [run, row + 1 - run, column + 1 - run];
  }
  if (size === 0) return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return [
    ...markedLines(before.slice(0, left), after.slice(0, right)),
    ...before.slice(left, left + size).map((line) => ` ${line}`),
    ...markedLines(before.slice(left + size), after.slice(right + size)),
  ];
}
