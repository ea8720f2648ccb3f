import { quote } from "../../validate/run.js";
import type { Field, FieldRule } from "../field.js";
import { requestsAndLimits } from "../resources.js";
import {
  byDefault,
  choice,
  defaulted,
  each,
  exclusive,
  forbidden,
  gated,
  ifGiven,
  ifSet,
  ifUnset,
  ifZero,
  maxItems,
  needed,
  nonNegative,
  oneOf,
  range,
  refuseRepeats,
  required,
  since,
  someOf,
  union,
  unique,
  uniqueBy,
  unused,
  when,
} from "../rules.js";
import {
  dataKey,
  dnsLabel,
  noBacksteps,
  portName,
  portNumber,
  portNumberOrName,
  relativePath,
  shaped,
  subdomain,
} from "../text.js";
import { envFieldRef, resourceFieldRef } from "./downward.js";
import { containerSecurity } from "./security.js";

/** What a container's checks need to know of its pod. */
export interface PodSurroundings {
  volumes: Map<string, Field>;
  faultyVolumes: Set<string>;
  claims: Set<string>;
  gracePeriod: number;
  restartPolicy: string;
}

export function protocol(field: Field): void {
  field.check(defaulted("TCP", "UDP", "SCTP"));
}

function envName(field: Field): void {
  if (field.release >= 32) field.check(shaped(/^[ -<>-~]+$/, `printable ASCII without "="`));
  else
    field.check(
      shaped(/^(?!\.$|\.\.)[-._a-zA-Z][-.\w]*$/, `letters, digits, "_", "-" and ".", not starting with a digit`),
    );
}

function valueSource(field: Field, pod: PodSurroundings | undefined): FieldRule {
  const keyRef = { name: [required, subdomain], key: [required, dataKey] };
  const volume = (name: Field): void => {
    if (pod && name.isGiven && !pod.volumes.get(name.text)?.at("emptyDir").isSet)
      name.reject("must name an emptyDir volume of the pod");
  };
  const file = {
    key: [required, envName],
    volumeName: [required, dnsLabel, volume],
    path: [required, noBacksteps],
    optional: ifUnset(false),
  };
  const sources = {
    fieldRef: envFieldRef,
    resourceFieldRef,
    configMapKeyRef: keyRef,
    secretKeyRef: keyRef,
    fileKeyRef: since(35, file),
  };
  const names = Object.keys(sources);
  return [
    sources,
    when(!field.at("fileKeyRef").isSet, someOf(...names)),
    exclusive(...names),
    when(field.parent.at("value").isGiven, forbidden("together with value", "Invalid")),
  ];
}

function envSource(field: Field): void {
  // The server judges these names as it would a prefix.
  const name = [required, shaped(/^(?=.{1,253}-?$)[a-z\d]+((-+|\.)[a-z\d]+)*(-*|\.?[^]-)$/, "the name of an object")];
  field.check({ prefix: envName, configMapRef: { name }, secretRef: { name } });
  field.within.check(someOf("configMapRef", "secretRef"), exclusive("configMapRef", "secretRef"));
}

function httpGet(field: Field): void {
  field.check({
    path: byDefault("/"),
    port: portNumberOrName,
    scheme: defaulted("HTTP", "HTTPS"),
    httpHeaders: each({ name: [required, shaped(/^[-A-Za-z\d]+$/, `letters, digits and "-"`)] }),
  });
}

function probe(isReadiness: boolean): FieldRule {
  return [
    union({ exec: { command: required }, httpGet, tcpSocket: { port: portNumberOrName }, grpc: { port: portNumber } }),
    {
      initialDelaySeconds: nonNegative,
      timeoutSeconds: [ifZero(1), nonNegative],
      periodSeconds: [ifZero(10), nonNegative],
      failureThreshold: [ifZero(3), nonNegative],
      successThreshold: [ifZero(1), range(1, isReadiness ? Infinity : 1)],
      terminationGracePeriodSeconds: when(isReadiness, forbidden("in a readiness probe", "Invalid"), range(1)),
    },
  ];
}

function hook({ release }: Field, gracePeriod: number): FieldRule {
  const sleep = (field: Field): void => {
    const least = release >= 33 ? 0 : 1;
    const seconds = field.at("seconds");
    if (seconds.number < least || seconds.number > gracePeriod) {
      seconds.within.fail(
        `must sleep from ${String(least)} seconds to the pod's grace period of ${String(gracePeriod)}`,
      );
    }
  };
  const handlers = { exec: { command: required }, httpGet, tcpSocket: { port: portNumberOrName } };
  return release >= 30 ? union({ ...handlers, sleep }) : [{ sleep: gated }, union(handlers)];
}

function withoutStopSignal(lifecycle: Field): void {
  const signal = lifecycle.at("stopSignal");
  if (!signal.isSet) return;
  gated(signal);
  if (lifecycle.keys.length === 0) lifecycle.set(undefined);
}

function volumeUse(container: Field, pod: PodSurroundings | undefined): void {
  const [mounts, devices] = [container.at("volumeMounts"), container.at("volumeDevices")];
  if (!mounts.isSet && !devices.isSet) return;
  const known = (name: Field): void => {
    if (pod && name.isGiven && !pod.volumes.has(name.text)) name.fail(`the pod has no volume ${quote(name.text)}`);
    else if (name.isGiven && pod?.faultyVolumes.has(name.text))
      name.fail(`the volume ${quote(name.text)} is not valid`);
  };
  const notAmong = (list: Field, key: string): FieldRule => {
    const taken = new Set(list.texts(key));
    return ifGiven((field) => {
      if (taken.has(field.text)) field.reject(`is used in ${String(list.step)} too`);
    });
  };
  const claim = (name: Field): void => {
    const volume = pod?.volumes.get(name.text);
    const isDropped = name.release < 35 && volume?.at("image").isSet;
    if (volume && (isDropped || !(volume.at("persistentVolumeClaim").isSet || volume.at("ephemeral").isSet))) {
      name.reject("must name a persistentVolumeClaim or ephemeral volume");
    }
  };
  const mount = (field: Field): void => {
    const propagation = field.at("mountPropagation");
    if (propagation.is("Bidirectional") && !container.at("securityContext.privileged").isGiven) {
      propagation.fail("can be Bidirectional only in a privileged container", "Forbidden");
    }
    field.check({
      subPath: relativePath,
      subPathExpr: [relativePath, when(field.at("subPath").isGiven, unused("together with subPath", "Invalid"))],
      mountPropagation: oneOf("None", "HostToContainer", "Bidirectional"),
      recursiveReadOnly: since(31, oneOf("Disabled", "IfPossible", "Enabled")),
    });
    if (
      field.at("recursiveReadOnly").is("IfPossible", "Enabled") &&
      !(field.at("readOnly").isGiven && propagation.is(undefined, "None"))
    ) {
      field.at("recursiveReadOnly").fail("needs readOnly, and no mountPropagation", "Forbidden");
    }
  };
  const judged = mounts.items.filter(
    (item) => item.release >= 35 || !pod?.volumes.get(item.at("name").text)?.at("image").isSet,
  );
  const fields = {
    name: [required, known, notAmong(devices, "name")],
    mountPath: [required, notAmong(devices, "devicePath")],
  };
  for (const item of judged) item.check(mount, fields);
  refuseRepeats(judged.map((item) => item.at("mountPath")).filter((path) => path.isGiven));
  if (!devices.isSet) return;
  devices.check(
    each({
      name: [required, known, claim, notAmong(mounts, "name")],
      devicePath: [required, noBacksteps, notAmong(mounts, "mountPath")],
    }),
    unique("name"),
    unique("devicePath"),
  );
}

function resourceClaims(pod: PodSurroundings | undefined): FieldRule {
  const known = (claim: Field): void => {
    const { text } = claim.at("name");
    if (pod && !pod.claims.has(text)) claim.fail(`the pod's resourceClaims have no ${quote(text)}`);
  };
  const overlapping = (claims: Field): void => {
    const whole = new Set(
      claims.items.filter((claim) => !claim.at("request").isGiven).map((claim) => claim.at("name").text),
    );
    refuseRepeats(
      claims.items,
      (claim) => [claim.at("name").text, whole.has(claim.at("name").text) || claim.at("request").text],
      "the same claim",
    );
  };
  return since(34, each(known, { request: dnsLabel }), overlapping);
}

function resizePolicy(pod: PodSurroundings | undefined): FieldRule {
  const restartPolicy =
    pod?.restartPolicy === "Never" ? choice("NotRequired") : choice("NotRequired", "RestartContainer");
  return since(33, each({ resourceName: choice("cpu", "memory"), restartPolicy }), uniqueBy("resourceName"));
}

function restartPolicy(isInit: boolean): FieldRule {
  return (field) => {
    if (isInit && field.is("Always")) field.check(since(29));
    else if (field.release >= 34) field.check(since(35, oneOf("Always", "OnFailure", "Never")));
    else field.check(when(isInit, oneOf("Always"), forbidden("outside an init container")));
  };
}

function restartRules(field: Field): void {
  const actions = ["Restart", ...(field.release >= 36 ? ["RestartAllContainers"] : [])];
  const exitCodes = { operator: choice("In", "NotIn"), values: maxItems(255) };
  field.check(maxItems(20), each({ action: choice(...actions), exitCodes: [required, exitCodes] }));
  if (field.isGiven) field.parent.at("restartPolicy").check(needed("when there are restartPolicyRules"));
}

export function pullPolicyOf(image: string): string {
  // A reference that does not parse has no tag, not even the implied `latest`.
  const isLatest =
    /^(?![\da-f]{64}$)([A-Za-z\d]+((\.|-+)[A-Za-z\d]+)*(:\d+)?\/)?[a-z\d]+((\.|__?|-+|\/)[a-z\d]+)*(:latest(@.+)?)?$/.test(
      image,
    );
  return isLatest && image.length < 248 ? "Always" : "IfNotPresent";
}

/** A container or, with `isInit`, an init container. Without a pod, what depends on one is not checked. */
export function container(pod: PodSurroundings | undefined, isInit: boolean): FieldRule {
  return (field) => {
    field.check({
      name: [required, dnsLabel],
      image: required,
      imagePullPolicy: [byDefault(pullPolicyOf(field.at("image").text)), oneOf("Always", "IfNotPresent", "Never")],
      terminationMessagePath: byDefault("/dev/termination-log"),
      terminationMessagePolicy: defaulted("File", "FallbackToLogsOnError"),
      ports: ifSet(() => [
        each({
          name: portName,
          containerPort: [required, ifGiven(portNumber)],
          hostPort: ifGiven(portNumber),
          protocol,
        }),
        unique("name"),
      ]),
      env: each({ name: [required, envName], valueFrom: ifSet((source) => valueSource(source, pod)) }),
      envFrom: each(envSource),
      resources: [requestsAndLimits, { claims: ifSet(() => resourceClaims(pod)) }],
      resizePolicy: ifSet(() => resizePolicy(pod)),
      restartPolicy: ifSet(() => restartPolicy(isInit)),
      restartPolicyRules: ifSet(() => since(35, restartRules)),
      securityContext: containerSecurity,
    });
    volumeUse(field, pod);

    const runsToEnd = isInit && !field.at("restartPolicy").is("Always");
    const ifLasting = (rule: FieldRule): FieldRule =>
      when(runsToEnd, forbidden("in an init container, unless its restartPolicy is Always"), rule);
    const handler = ifSet(() => hook(field, pod?.gracePeriod ?? Infinity));
    field.check({
      lifecycle: ifSet(() => [withoutStopSignal, ifLasting({ postStart: handler, preStop: handler })]),
      livenessProbe: ifSet(() => ifLasting(probe(false))),
      startupProbe: ifSet(() => ifLasting(probe(false))),
      readinessProbe: ifSet(() => ifLasting(probe(true))),
    });
  };
}
