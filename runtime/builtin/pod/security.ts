import type { Field, FieldRule } from "../field.js";
import {
  choice,
  each,
  forbidden,
  gated,
  ifGiven,
  MAX_INT32,
  maxBytes,
  needed,
  notEmpty,
  oneOf,
  range,
  required,
  since,
  unique,
  when,
} from "../rules.js";
import { relativePath, shaped, subdomain, unpadded } from "../text.js";

const SYSCTL = /^(?=.{1,253}$)[a-z\d]([-_a-z\d]*[a-z\d])?([./][a-z\d]([-_a-z\d]*[a-z\d])?)*$/;
const LINUX_ONLY = "appArmorProfile seLinuxOptions seccompProfile runAsUser runAsGroup";
const LINUX_ONLY_IN_POD =
  "fsGroup fsGroupChangePolicy sysctls supplementalGroups supplementalGroupsPolicy seLinuxChangePolicy";
const LINUX_ONLY_IN_CONTAINER = "capabilities readOnlyRootFilesystem privileged allowPrivilegeEscalation procMount";

function id(field: Field): void {
  field.check(range(0, MAX_INT32));
}

/** A seccomp or AppArmor profile. */
function profile(...localName: FieldRule[]): FieldRule {
  return (field) => {
    if (!field.isSet) return;
    const isLocal = field.at("type").is("Localhost");
    const present = (name: Field): void => {
      if (!name.isSet) name.check(needed("when the type is Localhost"));
    };
    field.check({
      type: choice("Localhost", "RuntimeDefault", "Unconfined"),
      localhostProfile: when(isLocal, [present, localName], forbidden("unless the type is Localhost", "Invalid")),
    });
  };
}

function windowsUser(field: Field): void {
  const [user = "", domain, ...more] = field.text.split("\\").reverse();
  const isBadUser = user.length > 104 || /^[. ]*$|["/:;|=,+*?<>@[\]]/.test(user);
  const isNetBios = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/.test(domain ?? "none");
  const isDns =
    (domain ?? "").length < 256 && domain?.split(".").every((part) => /^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/i.test(part));
  if (field.isSet && (more.length > 0 || isBadUser || !(isNetBios || isDns) || /\p{Cc}/u.test(field.text))) {
    field.reject("must be a Windows user name, with or without a domain and a backslash before it");
  }
}

function shared(field: Field): void {
  field.check({
    runAsUser: id,
    runAsGroup: id,
    seccompProfile: profile(relativePath),
    appArmorProfile: since(30, profile(notEmpty, unpadded, maxBytes(4095))),
    windowsOptions: {
      gmsaCredentialSpecName: [notEmpty, subdomain],
      gmsaCredentialSpec: [notEmpty, maxBytes(65536)],
      runAsUserName: windowsUser,
    },
  });
}

export function containerSecurity(field: Field): void {
  if (!field.isSet) return;
  field.check(shared, { procMount: when(field.release >= 33, oneOf("Default", "Unmasked"), ifGiven(unmaskingGate)) });
  if (!field.at("allowPrivilegeEscalation").is(false)) return;
  if (field.at("privileged").isGiven || field.at("capabilities.add").texts().includes("CAP_SYS_ADMIN")) {
    field.fail("cannot forbid privilege escalation while it is privileged or adds CAP_SYS_ADMIN");
  }
}

function unmaskingGate(field: Field): void {
  if (field.is("Default")) return;
  gated(field);
  field.set("Default");
}

export function podSecurity(field: Field): void {
  if (field.keys.length === 0) return;
  const spec = field.parent;
  const sysctl = (name: Field): void => {
    name.check(required, shaped(SYSCTL, "a kernel parameter such as net.core.somaxconn"));
    if (name.release < 29) return;
    const dotted = name.text.replaceAll("/", ".");
    if (spec.at("hostNetwork").isGiven && dotted.startsWith("net."))
      name.reject("cannot be set for a pod in the host's network");
    if (
      spec.at("hostIPC").isGiven &&
      /^(kernel\.(sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs\.mqueue\.)/.test(dotted)
    ) {
      name.reject("cannot be set for a pod that shares the host's IPC");
    }
  };
  field.check(shared, {
    fsGroup: id,
    supplementalGroups: each(id),
    fsGroupChangePolicy: oneOf("Always", "OnRootMismatch"),
    supplementalGroupsPolicy: since(33, oneOf("Merge", "Strict")),
    seLinuxChangePolicy: since(33, oneOf("Recursive", "MountOption")),
    sysctls: [each({ name: sysctl }), unique("name")],
  });
}

/** What a pod's operating system and its share in the host's namespaces rule out. */
export function hostRules(spec: Field, containers: Field[]): void {
  const contexts = containers.map((container) => container.at("securityContext"));
  const own = spec.at("securityContext");
  const refuse = (owner: Field, keys: string, why: string): void => {
    for (const key of keys.split(" "))
      if (owner.at(key).isGiven || owner.at(key).is(0, false, "")) owner.at(key).check(forbidden(why));
  };
  const refuseSharing = (keys: string[], why: string): void => {
    for (const key of keys) spec.at(key).check(ifGiven(forbidden(why)));
  };
  if (spec.at("os.name").is("linux"))
    for (const context of [own, ...contexts]) refuse(context, "windowsOptions", "for a Linux pod");
  if (spec.at("os.name").is("windows")) {
    const why = "for a Windows pod";
    refuse(own, `${LINUX_ONLY} ${LINUX_ONLY_IN_POD}`, why);
    refuse(spec, "hostUsers shareProcessNamespace resources", why);
    refuseSharing(["hostPID", "hostIPC"], why);
    for (const context of contexts) refuse(context, `${LINUX_ONLY} ${LINUX_ONLY_IN_CONTAINER}`, why);
  }
  if (spec.at("hostPID").isGiven) refuseSharing(["shareProcessNamespace"], "together with hostPID");
  if (spec.at("hostUsers").is(false)) {
    refuseSharing(["hostNetwork", "hostPID", "hostIPC"], "when hostUsers is false");
    if (spec.release >= 34)
      for (const container of containers) refuse(container, "volumeDevices", "when hostUsers is false");
  } else {
    for (const mount of contexts.map((context) => context.at("procMount"))) {
      if (mount.is("Unmasked")) mount.fail("can be Unmasked only when hostUsers is false");
    }
  }
  hostProcesses(
    spec,
    contexts.map((context) => context.at("windowsOptions.hostProcess")),
  );
}

function hostProcesses(spec: Field, flags: Field[]): void {
  const inherited = spec.at("securityContext.windowsOptions.hostProcess");
  for (const flag of flags)
    if (flag.isSet && inherited.isSet && !flag.is(inherited.value)) flag.fail("must agree with the pod's hostProcess");
  const count = flags.filter((flag) => flag.value ?? inherited.value).length;
  if (count === 0) return;
  if (count < flags.length) spec.fail("must have only host process containers, or none");
  if (!spec.at("hostNetwork").isGiven)
    spec.at("hostNetwork").fail("must be true for a pod with host process containers");
}
