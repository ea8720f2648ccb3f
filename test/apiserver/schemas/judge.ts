import { isDeepStrictEqual } from "node:util";
import { validateKind } from "../../../runtime/validate/index.js";
import { unnamedFields } from "../../support/agreement.js";
import { tableOf } from "../../support/tables.js";

const FIELD_VALIDATION = { error: "Strict", warn: "Warn", ignore: "Ignore" };
const AT_ONCE = 8;

/** Gives a CRD a second version that takes anything, through which objects that `v1` would refuse can be stored. */
export function withLooseVersion(crd) {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  crd.spec.versions.push({ name: "loose", served: true, storage: false, schema });
  return crd;
}

/** Asks both the server and the engine about each case, and gives counts and the cases on which they differ. */
export async function compareAll(server, crd, cases) {
  const table = tableOf(crd);
  const outcomes = [];
  for (let start = 0; start < cases.length; start += AT_ONCE) {
    const batch = cases.slice(start, start + AT_ONCE);
    outcomes.push(...(await Promise.all(batch.map((one, index) => compare(server, table, one, start + index)))));
  }
  const judged = outcomes.filter(Boolean);
  return {
    accepted: judged.filter(({ isAccepted }) => isAccepted).length,
    rejected: judged.filter(({ isAccepted }) => !isAccepted).length,
    disagreements: judged.flatMap(({ disagreement }) => disagreement ?? []),
  };
}

async function compare(server, table, { object, stored, unknownFields = "error" }, index) {
  const { group, kind, plural, scope } = table;
  const namespace = scope === "Namespaced" ? `/namespaces/${encodeURIComponent(namespaceOf(object))}` : "";
  const collection = (version) => `/apis/${group}/${version}${namespace}/${plural}`;
  const query = `?dryRun=All&fieldValidation=${FIELD_VALIDATION[unknownFields]}`;
  let sent = { apiVersion: `${group}/v1`, kind, metadata: { name: "example" }, ...object };
  let old;
  let answer;
  if (stored) {
    const name = `stored-${index}`;
    const loose = { ...stored, apiVersion: `${group}/loose`, kind, metadata: { ...stored.metadata, name } };
    if ((await server.request("POST", collection("loose"), loose)).status !== 201) return undefined;
    if (stored.metadata?.finalizers) await server.request("DELETE", `${collection("loose")}/${name}`);
    const read = await server.request("GET", `${collection("v1")}/${name}`);
    if (read.status !== 200) return undefined;
    old = read.body;
    sent = { ...sent, metadata: { name, resourceVersion: old.metadata.resourceVersion, ...object.metadata } };
    answer = await server.request("PUT", `${collection("v1")}/${name}${query}`, sent);
  } else {
    answer = await server.request("POST", collection("v1") + query, sent);
  }

  const isAccepted = answer.status < 300;
  const result = validateKind(table, sent, { old, unknownFields });
  const problem = differenceOf(table, answer.body, isAccepted, result);
  const theirs = isAccepted ? comparable(table, answer.body) : answer.body.message;
  const ours = result.valid ? comparable(table, result.value) : result.issues;
  const details = { problem, kind, object, old: old && comparable({}, old), unknownFields, theirs, ours };
  return { isAccepted, disagreement: problem && details };
}

function namespaceOf({ metadata }) {
  return (typeof metadata?.namespace === "string" && metadata.namespace) || "default";
}

function differenceOf(table, body, isAccepted, result) {
  if (result.valid !== isAccepted) return isAccepted ? "wrongly rejected" : "wrongly accepted";
  if (isAccepted)
    return isDeepStrictEqual(comparable(table, body), comparable(table, result.value)) ? undefined : "other value";
  // For a key that `additionalProperties: false` refuses, the server names the object and the engine the key.
  const causes = body.details?.causes?.filter(({ message }) => !message.includes("forbidden property"));
  const missed = unnamedFields(causes ?? [], result.issues);
  return missed.length > 0 ? `does not name ${missed.join(", ")}` : undefined;
}

/** An object without what the server owns or rewrites: metadata, at any depth, and the status of a subresource. */
function comparable({ statusSubresource }, object) {
  const content = {
    ...object,
    apiVersion: undefined,
    kind: undefined,
    ...(statusSubresource && { status: undefined }),
  };
  return JSON.parse(JSON.stringify(content, (key, value) => (key === "metadata" ? undefined : value)));
}
