// Metadata on both sides of each rule's boundary. The server says which side each is on.

const long = (length) => "a".repeat(length);
const owner = { apiVersion: "apps/v1", kind: "Deployment", name: "web", uid: "1" };
const entry = {
  manager: "kubectl",
  operation: "Update",
  apiVersion: "v1",
  fieldsType: "FieldsV1",
  fieldsV1: { "f:a": {} },
};

const NAMES = [
  "a",
  "A",
  "a.b",
  "a..b",
  "a-",
  "a.",
  "-",
  "A-",
  "a.-",
  "a--",
  "a:b",
  "a/b",
  "a%",
  ".",
  "..",
  "é",
  "a\n",
  "",
  1,
  null,
];
const KEYS = [
  "a",
  "A_b.c",
  "a/b",
  "A/b",
  "a/b/c",
  "/a",
  "a/",
  "",
  "-a",
  "a b",
  long(63),
  long(64),
  `${long(253)}/a`,
  `${long(254)}/a`,
];
const TIMES = [
  ...[null, "", 1, "2024-05-01", "2024-05-01T10:00:00Z", "2024-05-01t10:00:00z", "2024-02-30T10:00:00Z"],
  ...["T1:00:00Z", "T10:00:60Z", "T10:00:00,5+02:00", "T10:00:00+24:60", "T10:00:00+25:00"].map(
    (time) => `2024-05-01${time}`,
  ),
];

const named = [
  ...NAMES.map((generateName) => ({ generateName })),
  ...["a", "A", "a.b", long(63), long(64), ""].map((namespace) => ({ namespace })),
  ...KEYS.flatMap((key) => [{ labels: { [key]: "a" } }, { labels: { a: key } }, { annotations: { [key]: "" } }]),
  ...KEYS.map((key) => ({ finalizers: [key] })),
  ...[null, 1, true, {}, []].flatMap((value) => [
    { labels: value },
    { labels: { a: value } },
    { annotations: { a: value } },
    { finalizers: [value] },
    { ownerReferences: [value] },
    { generation: value },
    { unheardOf: value },
  ]),
  ...[262143, 262144].map((length) => ({ annotations: { a: long(length) } })),
  ...[131071, 131072].map((length) => ({ annotations: { a: "é".repeat(length) } })),
  ...TIMES.flatMap((time) => [{ creationTimestamp: time }, { deletionTimestamp: time }]),
  ...[-1, 1.5, 1e19].flatMap((number) => [{ generation: number }, { deletionGracePeriodSeconds: number }]),
  { finalizers: ["orphan", "foregroundDeletion"] },
  { finalizers: ["a/b", "a/b"] },
  ...["v1", "/v1", "a/", "/", "a/b/c", ""].map((apiVersion) => ({ ownerReferences: [{ ...owner, apiVersion }] })),
  ...["kind", "name", "uid", "unheardOf"].map((key) => ({ ownerReferences: [{ ...owner, [key]: "" }] })),
  ...["v1", "events.k8s.io/v1"].map((apiVersion) => ({ ownerReferences: [{ ...owner, apiVersion, kind: "Event" }] })),
  ...["1", "2"].map((uid) => ({ ownerReferences: ["1", uid].map((id) => ({ ...owner, uid: id, controller: true })) })),
  ...[{}, { operation: "Other" }, { fieldsType: "Other" }, { unheardOf: 1 }, { time: "now" }].map((change) => ({
    managedFields: [{ ...entry, ...change }],
  })),
  { managedFields: [{}] },
  { uid: "1", selfLink: "/a" },
  { clusterName: "a" },
];

export const METADATA_SAMPLES = [
  ...[null, undefined, {}, [], "a"],
  ...[...NAMES, long(253), long(254)].flatMap((name) => [{ name }, { generateName: name }]),
  ...named.map((fields) => ({ name: "a", ...fields })),
];

export const IDENTITY_SAMPLES = [
  ...["v1", "a/b", "a/b/c", "/", "", 1, null, undefined].map((apiVersion) => ({ apiVersion, kind: "Pod" })),
  ...["a-B", "1a", "a-", "a.b", long(63), long(64), "", 1, null, undefined].map((kind) => ({ apiVersion: "v1", kind })),
];

/** Pairs of stored and new metadata. An object that is stored with finalizers is then deleted. */
export const METADATA_UPDATES = [
  [{}, { labels: { "a b": "c" } }],
  [{}, { generateName: "Not_A_Name" }],
  [{}, { generateName: "a/b" }],
  [{}, { name: "other" }],
  [{}, { uid: "other" }],
  [{}, { generation: -1, creationTimestamp: "2001-01-01T00:00:00Z" }],
  [{}, { deletionTimestamp: "2001-01-01T00:00:00Z" }],
  [{}, { deletionGracePeriodSeconds: 1 }],
  [{}, { finalizers: ["a/b"] }],
  [{}, { finalizers: ["a b"] }],
  [{ finalizers: ["a/b"] }, { finalizers: ["a/b"], deletionTimestamp: "2001-01-01T00:00:00Z" }],
  [{ finalizers: ["a/b"] }, { finalizers: ["a/b"], deletionGracePeriodSeconds: 0 }],
  [{ finalizers: ["a/b"] }, { finalizers: ["a/b"], deletionGracePeriodSeconds: 5 }],
  [{ finalizers: ["a/b"] }, { finalizers: ["a/b", "a/c"] }],
];
