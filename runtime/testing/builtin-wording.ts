// How the server words the common faults of built-in kinds, found by the kind, the reason, the field and the demand.
import { goText } from "../apply/values.js";
import { fieldName, getOwn, isObject, type PlainObject } from "../objects.js";
import { isDnsLabel, isLabelValue, isQualifiedName, isSubdomain } from "../validate/metadata.js";
import type { MarkedIssue, Refused } from "./causes.js";
import { internal, internalDiff, internalTemplate } from "./internal-types.js";
import { itemsAt, valueAt, withValue } from "./objects.js";
import {
  dataKeyFaults,
  dnsLabelFaults,
  labelValueFaults,
  letterLabelFaults,
  portFaults,
  qualifiedNameFaults,
  subdomainFaults,
} from "./text-faults.js";

/** Where a cause differs from its issue. `details` holds one for each cause, and none if the row does not know the fault. */
export interface Rewording {
  reason?: string;
  field?: string;
  value?: unknown;
  details?: string[];
}

interface PlacedIssue extends MarkedIssue, Refused {
  value: unknown;
  parent: unknown;
  key: string;
}

export const MISMATCH = "`selector` does not match template `labels`";
const NEGATIVE = "must be greater than or equal to 0";
const FORMS = new Map<unknown, (text: string) => string[]>([
  [isDnsLabel, dnsLabelFaults],
  [isSubdomain, subdomainFaults],
  [isLabelValue, labelValueFaults],
  [isQualifiedName, qualifiedNameFaults],
]);

const supported = (values: string[]): string => `supported values: ${values.map((value) => `"${value}"`).join(", ")}`;
const keyed = ({ path, key }: PlacedIssue): string => `${fieldName(path.slice(0, -1))}[${key}]`;
const only = (isSo: boolean, detail: string): Rewording => ({ details: isSo ? [detail] : [] });
const ofText =
  (faultsOf: (text: string) => string[]) =>
  ({ value }: PlacedIssue): Rewording => ({ details: faultsOf(String(value)) });

/** Each pattern is matched against `Kind Reason field`, without the field's indexes. A text is the cause's detail. */
const ROWS: [RegExp, string | ((issue: PlacedIssue) => Rewording)][] = [
  [/^Service Invalid metadata\.name$/, ofText(letterLabelFaults)],
  [/^(Namespace|StatefulSet) Invalid metadata\.name$/, ofText(dnsLabelFaults)],
  [
    /Invalid metadata\.finalizers$/,
    ({ value, field }) =>
      only(
        field.endsWith("]") && !String(value).includes("/"),
        "name is neither a standard finalizer name nor is it fully qualified",
      ),
  ],

  [
    /Invalid .*\.(\w+Port|port)$|Invalid .*ontainers\.ports\.name$/,
    ({ value }) => ({ value: value ?? 0, details: portFaults(value ?? 0) }),
  ],
  [
    /Invalid .*\.env\.name$/,
    "a valid environment variable name must consist only of printable ASCII characters other than '='",
  ],
  [
    /Invalid .*\.env\.valueFrom$/,
    ({ parent }) => ({
      value: "",
      details: [
        getOwn(parent, "value")
          ? "may not be specified when `value` is not empty"
          : "may not have more than one field specified at a time",
      ],
    }),
  ],
  [/Invalid .*\.volumeMounts\.name$/, () => ({ reason: "NotFound", details: [""] })],
  [
    /Invalid .*\.resources\.(limits|requests)\.(cpu|memory|ephemeral-storage)$/,
    (issue) => ({ field: keyed(issue), ...only(String(issue.value).startsWith("-"), NEGATIVE) }),
  ],
  [
    /Invalid .*ontainers\.resources\.requests$/,
    ({ object, path, key }) => {
      const limit = [...path.slice(0, -2), "limits", key].reduce<unknown>(getOwn, object);
      return only(
        limit !== undefined && !key.includes("/"),
        `must be less than or equal to ${key} limit of ${goText(limit)}`,
      );
    },
  ],
  [/Required .*(Probe|\.postStart|\.preStop)$/, "must specify a handler type"],
  [
    /Forbidden .*(Probe|\.postStart|\.preStop)\.(httpGet|tcpSocket|grpc|sleep)$/,
    "may not specify more than 1 handler type",
  ],
  [/Invalid .*\.(liveness|startup)Probe\.successThreshold$/, "must be 1"],
  [
    /Invalid .*\.tolerations\.operator$/,
    ({ parent, value }) => ({
      value: getOwn(parent, "value"),
      ...only(value === "Exists", "value must be empty when `operator` is 'Exists'"),
    }),
  ],
  [/NotSupported .*\.dnsPolicy$/, supported(["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"])],
  [
    /NotSupported .*\.(protocol|imagePullPolicy|pathType|accessModes|volumeMode|sessionAffinity)$|^Service NotSupported spec\.type$/,
    ({ demand }) => ({ details: Array.isArray(demand) ? [supported([...demand].sort())] : [] }),
  ],
  [/^Pod Forbidden spec\.(initC|c)ontainers$/, "pod updates may not add or remove containers"],
  [/^Pod Forbidden spec$/, podChange],

  [/Invalid .*template\.metadata\.labels$/, ({ key }) => only(key === "labels", MISMATCH)],
  [
    /^(Deployment|ReplicaSet|DaemonSet|StatefulSet) Invalid spec\.selector$/,
    ({ table, value, demand }) =>
      only(
        !demand && Object.values(value ?? {}).every((part) => Object.keys((part ?? {}) as object).length === 0),
        `empty selector is invalid for ${table.kind === "ReplicaSet" ? "deployment" : table.kind.toLowerCase()}`,
      ),
  ],
  [
    /^Deployment Invalid spec\.progressDeadlineSeconds$/,
    ({ demand }) => only(!demand, "must be greater than minReadySeconds"),
  ],
  [/^Deployment Forbidden spec\.strategy\.rollingUpdate$/, "may not be specified when strategy `type` is 'Recreate'"],
  [
    /^Deployment Invalid .*\.maxUnavailable$/,
    ({ value }) => only(/^0%?$/.test(String(value)), "may not be 0 when `maxSurge` is 0"),
  ],
  [
    /Invalid .*\.(minAvailable|maxUnavailable|maxSurge)$/,
    ({ value }) =>
      typeof value === "string"
        ? only(/^\d+%$/.test(value) && parseInt(value) > 100, "must not be greater than 100%")
        : only(Number(value) < 0, NEGATIVE),
  ],
  [
    /^StatefulSet NotSupported spec\.podManagementPolicy$/,
    () => ({ reason: "Invalid", details: ["must be 'OrderedReady' or 'Parallel'"] }),
  ],
  [
    /^StatefulSet Forbidden spec$/,
    "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
  ],
  [/Job Required .*template\.spec\.restartPolicy$/, 'valid values: "OnFailure", "Never"'],
  [
    /^Job Invalid spec\.template$/,
    ({ value }) => ({ value: internalTemplate(value), details: ["field is immutable"] }),
  ],
  [
    /^CronJob Invalid spec\.schedule$/,
    ({ value }) => {
      const parts = String(value).trim().split(/\s+/);
      return only(
        parts.length !== 5 && !/^@|TZ=/.test(String(value)),
        `expected exactly 5 fields, found ${String(parts.length)}: ${goText(parts)}`,
      );
    },
  ],

  [
    /^Service Duplicate spec\.ports$/,
    ({ value }) => ({
      value: internal("ServicePort", { port: getOwn(value, "port"), protocol: getOwn(value, "protocol") }),
      details: [""],
    }),
  ],
  [/^Service Forbidden spec\.ports\.nodePort$/, "may not be used when `type` is 'ClusterIP'"],
  [
    /^Service Invalid spec\.clusterIP$/,
    ({ value, demand }) => ({
      field: "spec.clusterIPs[0]",
      value: [value],
      ...only(demand === "frozen", "may not change once set"),
    }),
  ],
  [/^Ingress Required .*\.pathType$/, "pathType must be specified"],
  [
    /^Ingress Required spec$/,
    () => ({ reason: "Invalid", value: null, details: ["either `defaultBackend` or `rules` must be specified"] }),
  ],
  [
    /^Ingress Required .*[bB]ackend$/,
    ({ value }) =>
      getOwn(value, "service")
        ? { details: ["port name or number is required"] }
        : { reason: "Invalid", value: "", details: ["resource or service backend is required"] },
  ],
  [
    /^Ingress Invalid spec\.rules\.host$/,
    ({ value }) => ({ details: String(value).includes("*") ? [] : subdomainFaults(String(value)) }),
  ],
  [
    /^Ingress Invalid .*\.paths\.path$/,
    ({ value }) => only(!String(value).startsWith("/"), "must be an absolute path"),
  ],

  [
    /^(ConfigMap|Secret) Invalid (data|binaryData)\./,
    (issue) => ({ field: keyed(issue), value: issue.key, details: dataKeyFaults(issue.key) }),
  ],
  [/^Secret Required data\./, (issue) => ({ field: keyed(issue), details: [""] })],
  [/^(ConfigMap|Secret) Forbidden (data|binaryData|immutable)$/, "field is immutable when `immutable` is set"],
  [/^PersistentVolumeClaim Required spec\.accessModes$/, "at least 1 access mode is required"],
  [
    /^PersistentVolumeClaim (Required|Invalid) spec\.resources\.requests\.storage$/,
    ({ reason }) => ({
      field: "spec.resources[storage]",
      details: [reason === "Invalid" ? "must be greater than zero" : ""],
    }),
  ],
  [/^PersistentVolumeClaim Forbidden spec$/, claimChange],
  [/Role Required rules\.verbs$/, "verbs must contain at least one value"],
  [/Role Required rules\.apiGroups$/, "resource rules must supply at least one api group"],
  [/Role Required rules\.resources$/, "resource rules must supply at least one resource"],
  [/^Lease Invalid spec\.leaseDurationSeconds$/, "must be greater than 0"],
];

/** The diff leaves out the images, which may change. */
function podChange({ object, old }: PlacedIssue): Rewording {
  const spec = { ...(object["spec"] as object) };
  for (const list of ["containers", "initContainers"]) {
    const stored = itemsAt(old, `spec.${list}`);
    Object.assign(spec, {
      [list]: itemsAt(spec, list).map((one, index) => ({ ...one, image: stored[index]?.["image"] })),
    });
  }
  const free =
    "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
  return {
    details: [
      `pod updates may not change fields other than ${free}\n${internalDiff("PodSpec", valueAt(old, "spec"), spec)}`,
    ],
  };
}

/** The diff leaves out what may be set once, and what a bound claim may change. */
function claimChange({ object, old }: PlacedIssue): Rewording {
  const unset = ["volumeName", "storageClassName"].filter((key) => valueAt(old, `spec.${key}`) === undefined);
  const before = unset.reduce(
    (spec, key) => withValue(spec, key, valueAt(object, `spec.${key}`)),
    old?.["spec"] as PlainObject,
  );
  const free =
    valueAt(old, "status.phase") === "Bound" ? ["resources.requests.storage", "volumeAttributesClassName"] : [];
  const after = free.reduce(
    (spec, path) => withValue(spec, path, valueAt(before, path)),
    (object["spec"] ?? {}) as PlainObject,
  );
  const why =
    "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims";
  return { details: [`${why}\n${internalDiff("ClaimSpec", before, after)}`] };
}

function byDemand({ demand, reason, value, key, path, field }: PlacedIssue): Rewording {
  const isEntry = field !== fieldName(path) && /\.(labels|annotations|matchLabels|nodeSelector|selector)$/.test(field);
  if (isEntry && reason === "Invalid") {
    // The server leaves `metadata` out of the name of a template's labels.
    const named = field.replace(/template\.metadata\./, "template.");
    const keyFaults =
      demand === isLabelValue ? [] : qualifiedNameFaults(field.endsWith("annotations") ? key.toLowerCase() : key);
    return keyFaults.length > 0
      ? { field: named, value: key, details: keyFaults }
      : { field: named, details: labelValueFaults(String(value)) };
  }
  if (field === "metadata.name" && reason === "Invalid") return { details: subdomainFaults(String(value)) };
  if (reason === "Required") return only(field !== "metadata.name", "");
  if (demand === "frozen") return { details: ["field is immutable"] };
  if (typeof demand === "function") return { details: FORMS.get(demand)?.(String(value)) ?? [] };
  if (Array.isArray(demand)) return { details: [supported(demand)] };
  if (!demand) return {};
  const { least, most = Infinity } = demand;
  return {
    details: [
      most === Infinity
        ? `must be greater than or equal to ${String(least)}`
        : `must be between ${String(least)} and ${String(most)}, inclusive`,
    ],
  };
}

/** Nothing for a fault that is not among the common ones. */
export function rewordingOf(refused: Refused, issue: MarkedIssue): Required<Rewording> | undefined {
  const { path, reason, field } = issue;
  const parent = path.slice(0, -1).reduce<unknown>(getOwn, refused.object);
  const value = getOwn(parent, path.at(-1) ?? "") ?? null;
  const placed = { ...refused, ...issue, parent, value, key: String(path.at(-1)) };
  const subject = `${refused.table.kind} ${reason} ${field.replace(/\[\d+]/g, "")}`;
  for (const row of [...ROWS.filter(([pattern]) => pattern.test(subject)).map(([, row]) => row), byDemand]) {
    const { details = [], ...changes } = typeof row === "string" ? { details: [row] } : row(placed);
    if (details.length > 0) return { reason, field, value: printable(value), details, ...changes };
  }
  return undefined;
}

/** Go prints a map's keys in order, and a selector's labels before its expressions. */
function printable(value: unknown): unknown {
  if (!isObject(value)) return value;
  return { matchLabels: undefined, ...(internal("", value) as PlainObject) };
}
