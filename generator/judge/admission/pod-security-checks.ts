// The Pod Security Standards, a check for each of their controls.
import type { Field } from "../../../runtime/builtin/field.js";

/** A field that breaks a control, and what the control demands of it. */
export type Violation = [field: Field, demand: string];

export interface PodSecurityCheck {
  level: "baseline" | "restricted";
  /** The minor number of the first version of the standard that has it. */
  since: number;
  /** Takes the Pod, and the minor number of the standard's version. */
  violations: (pod: Field, version: number) => Violation[];
}

const CAPABILITIES =
  `AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID
  SYS_CHROOT`.split(/\s+/);

const VOLUME_TYPES = "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret".split(
  " ",
);

/** Each with the version from which it counts as safe. */
const SYSCTLS = new Map([
  ["kernel.shm_rmid_forced", 0],
  ["net.ipv4.ip_local_port_range", 0],
  ["net.ipv4.ip_unprivileged_port_start", 0],
  ["net.ipv4.ping_group_range", 0],
  ["net.ipv4.tcp_syncookies", 0],
  ["net.ipv4.ip_local_reserved_ports", 27],
  ["net.ipv4.tcp_fin_timeout", 29],
  ["net.ipv4.tcp_keepalive_intvl", 29],
  ["net.ipv4.tcp_keepalive_probes", 29],
  ["net.ipv4.tcp_keepalive_time", 29],
  ["net.ipv4.tcp_rmem", 32],
  ["net.ipv4.tcp_wmem", 32],
  ["net.ipv4.tcp_notsent_lowat", 37],
  ["net.ipv4.tcp_slow_start_after_idle", 37],
]);

const HANDLERS = ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
const CONFINED = ["RuntimeDefault", "Localhost"];

function containers(pod: Field, path: string): Field[] {
  return ["initContainers", "containers", "ephemeralContainers"].flatMap((list) =>
    pod
      .at("spec")
      .at(list)
      .items.map((one) => one.at(path)),
  );
}

/** A field of the pod's security context, and of each container's. */
function contexts(pod: Field, path: string): Field[] {
  return [pod.at(`spec.securityContext.${path}`), ...containers(pod, `securityContext.${path}`)];
}

function annotations(pod: Field, key: RegExp): Field[] {
  return pod.at("metadata.annotations").entries.filter(({ step }) => key.test(String(step)));
}

function refuse(fields: Field[], isBad: (field: Field) => boolean, demand: string): Violation[] {
  return fields.filter(isBad).map((field) => [field, demand]);
}

function unset(fields: Field[], demand = "must not be set"): Violation[] {
  return refuse(fields, (field) => field.isGiven, demand);
}

function among(fields: Field[], allowed: string[]): Violation[] {
  return refuse(
    fields,
    (field) => field.isGiven && !field.is(...allowed),
    `must be ${allowed.length > 1 ? "one of " : ""}${allowed.join(", ")}`,
  );
}

/** A setting that each container needs, unless the pod has it. */
function inherited(pod: Field, path: string, demand: string): Violation[] {
  if (pod.at(`spec.securityContext.${path}`).isSet) return [];
  return refuse(containers(pod, `securityContext.${path}`), (field) => !field.isSet, `${demand}, here or for the pod`);
}

function addedCapabilities(pod: Field): Field[] {
  return containers(pod, "securityContext.capabilities.add").flatMap(({ items }) => items);
}

function unlessWindows(violations: PodSecurityCheck["violations"]): PodSecurityCheck["violations"] {
  return (pod, version) => (version >= 25 && pod.at("spec.os.name").is("windows") ? [] : violations(pod, version));
}

/** Root in a user namespace is not the node's root. */
function unlessIsolated(violations: PodSecurityCheck["violations"]): PodSecurityCheck["violations"] {
  return (pod, version) => (version >= 35 && pod.at("spec.hostUsers").is(false) ? [] : violations(pod, version));
}

function maskedProc(pod: Field): Violation[] {
  // Before 1.33 the server resets the field, as its feature gate is off.
  return pod.release < 33 ? [] : among(containers(pod, "securityContext.procMount"), ["Default"]);
}

const baseline = (violations: PodSecurityCheck["violations"], since = 0): PodSecurityCheck => ({
  level: "baseline",
  since,
  violations,
});
const restricted = (violations: PodSecurityCheck["violations"], since = 0): PodSecurityCheck => ({
  level: "restricted",
  since,
  violations,
});

/** Where two checks object to one field, the first is reported, so the stricter level leads. */
export const POD_SECURITY_CHECKS: PodSecurityCheck[] = [
  restricted((pod) =>
    refuse(
      pod.at("spec.volumes").items.flatMap(({ entries }) => entries),
      ({ step }) => step !== "name" && !VOLUME_TYPES.includes(String(step)),
      `is not an allowed type of volume, as ${VOLUME_TYPES.join(", ")} are`,
    ),
  ),
  restricted(
    unlessWindows((pod) =>
      refuse(containers(pod, "securityContext.allowPrivilegeEscalation"), (field) => !field.is(false), "must be false"),
    ),
    8,
  ),
  restricted(
    unlessIsolated((pod) => [
      ...refuse(contexts(pod, "runAsNonRoot"), (field) => field.is(false), "must be true"),
      ...inherited(pod, "runAsNonRoot", "must be true"),
    ]),
  ),
  restricted(
    unlessIsolated((pod) => refuse(contexts(pod, "runAsUser"), (field) => field.is(0), "must not be 0")),
    23,
  ),
  restricted(
    unlessWindows((pod) => inherited(pod, "seccompProfile.type", `must be ${CONFINED.join(" or ")}`)),
    19,
  ),
  restricted(
    unlessWindows((pod) => [
      ...refuse(
        containers(pod, "securityContext.capabilities.drop"),
        (field) => !field.texts().includes("ALL"),
        "must include ALL",
      ),
      ...refuse(addedCapabilities(pod), (field) => !field.is("NET_BIND_SERVICE"), "can only be NET_BIND_SERVICE"),
    ]),
    22,
  ),
  restricted(maskedProc, 35),

  baseline((pod) =>
    unset(
      ["hostNetwork", "hostPID", "hostIPC"].map((key) => pod.at("spec").at(key)),
      "must not be true",
    ),
  ),
  baseline((pod) => unset(containers(pod, "securityContext.privileged"), "must not be true")),
  baseline((pod) => unset(contexts(pod, "windowsOptions.hostProcess"), "must not be true")),
  baseline((pod) =>
    refuse(addedCapabilities(pod), (field) => !field.is(...CAPABILITIES), `must be one of ${CAPABILITIES.join(", ")}`),
  ),
  baseline((pod) => unset(pod.at("spec.volumes").items.map((volume) => volume.at("hostPath")))),
  baseline((pod) => unset(containers(pod, "ports").flatMap(({ items }) => items.map((port) => port.at("hostPort"))))),
  baseline(
    (pod) =>
      unset(
        HANDLERS.flatMap((path) => [
          ...containers(pod, `${path}.httpGet.host`),
          ...containers(pod, `${path}.tcpSocket.host`),
        ]),
      ),
    34,
  ),
  baseline((pod) => [
    ...among(contexts(pod, "appArmorProfile.type"), CONFINED),
    ...refuse(
      annotations(pod, /^container\.apparmor\.security\.beta\.kubernetes\.io\//),
      ({ text }) => !/^($|runtime\/default$|localhost\/)/.test(text),
      "must be runtime/default, or start with localhost/",
    ),
  ]),
  baseline((pod, version) => [
    ...among(contexts(pod, "seLinuxOptions.type"), [
      "container_t",
      "container_init_t",
      "container_kvm_t",
      ...(version >= 31 ? ["container_engine_t"] : []),
    ]),
    ...unset([...contexts(pod, "seLinuxOptions.user"), ...contexts(pod, "seLinuxOptions.role")]),
  ]),
  baseline(unlessIsolated(maskedProc)),
  baseline((pod, version) => {
    if (version >= 19) return among(contexts(pod, "seccompProfile.type"), CONFINED);
    const keys = [
      "seccomp.security.alpha.kubernetes.io/pod",
      ...containers(pod, "name").map(({ text }) => `container.seccomp.security.alpha.kubernetes.io/${text}`),
    ];
    return refuse(
      keys.map((key) => pod.at("metadata.annotations").child(key)),
      (field) => field.isSet && !/^((runtime|docker)\/default$|localhost\/)/.test(field.text),
      "must be runtime/default, or start with localhost/",
    );
  }),
  baseline((pod, version) =>
    refuse(
      pod.at("spec.securityContext.sysctls").items.map((sysctl) => sysctl.at("name")),
      ({ text }) => (SYSCTLS.get(text) ?? Infinity) > version,
      "is not one of the safe sysctls",
    ),
  ),
];
