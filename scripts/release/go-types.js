// Learns how Go writes each field of the built-in types, which OpenAPI does not say, and prints runtime/defaults/go-types.ts.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { groupPath } from "../record/kinds.js";
import { readServer } from "./server.js";

const SCALARS = { Quantity: "0", IntOrString: 0, Time: null, MicroTime: null };
/** A pointer, which cannot be observed: no webhook is called for a webhook's configuration. */
const WEBHOOK_PATH = "admissionregistration.v1.ServiceReference.path";
const ZEROS = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };

const shortName = (id) => (id.split(".").at(-1) in SCALARS ? id.split(".").at(-1) : id.split(".").slice(-3).join("."));
const targetOf = (field) => (field.items ?? field.additionalProperties ?? field).$ref;

/** The server must run MutatingAdmissionWebhook. Fields that it does not know are taken to follow the API conventions. */
export async function printGoTypes(server, { kinds, types }) {
  const structs = new Map();
  for (const { id, schema } of types.toSorted((a, b) => a.releases.at(-1).localeCompare(b.releases.at(-1)))) {
    // A CRD's schema holds any JSON, in which a zero is a value like any other.
    if (!schema.properties || id.endsWith("JSONSchemaProps")) continue;
    structs.set(id, { ...schema, properties: { ...structs.get(id)?.properties, ...schema.properties } });
  }
  const seen = await observe(server, kinds, types, structs);
  const { schemas } = await readServer(server);
  const rows = [...structs.keys()]
    .sort()
    .map((id) => [shortName(id), describe(id, structs, seen.get(id) ?? [], schemas[id])]);
  const roots = new Map(kinds.map(({ apiVersion, kind, id }) => [`${apiVersion} ${kind}`, shortName(id)]));
  const print = (entries) => entries.map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`).join("");
  return `// Written by scripts/add-release.js, from what a real server makes of empty and zero fields.
import type { GoStruct } from "./encoding.js";

// prettier-ignore
export const ROOT_TYPES: { [apiVersionAndKind: string]: string } = {\n${print([...roots])}};

// prettier-ignore
export const GO_STRUCTS: { [name: string]: GoStruct } = {\n${print(rows)}};
`;
}

function zeroOf(field) {
  if (!field.$ref) return ZEROS[field.type];
  return shortName(field.$ref) in SCALARS ? SCALARS[shortName(field.$ref)] : {};
}

function describe(id, structs, observations, published) {
  const { properties, required = [] } = structs.get(id);
  const struct = {};
  for (const [key, field] of Object.entries(properties)) {
    const target = targetOf(field);
    if (structs.has(target) || ["Quantity", "Time", "MicroTime"].includes(shortName(target ?? "")))
      (struct[field.additionalProperties ? "maps" : "fields"] ??= {})[key] = shortName(target);
    const zero = zeroOf(field);
    const known = observations.filter(({ keys }) => keys.includes(key));
    const unset = known.map(({ empty }) => empty[key]);
    // A struct that is no pointer is published with the default `{}`. One that is may still be filled by a default.
    const isValue = published ? published.properties[key]?.default : /^(metadata|spec|status)$/.test(key);
    const isWritten = (value) => value === null || (structs.has(field.$ref) ? isValue : isDeepStrictEqual(value, zero));
    const isLikely = structs.has(field.$ref) ? isValue : required.includes(key) && typeof zero !== "object";
    if (known.length > 0 ? unset.every(isWritten) : isLikely) {
      (struct.always ??= {})[key] = unset[0] === null ? null : zero;
    }
    // The server clears this itself before a webhook sees it, but it is a pointer.
    if (field.$ref || key === "deletionGracePeriodSeconds") continue;
    const isCollection = typeof zero === "object";
    const isKept =
      known.length > 0
        ? known.some(({ zeroed }) => isDeepStrictEqual(zeroed[key], zero))
        : !isCollection && (zero !== "" || required.includes(key) || `${shortName(id)}.${key}` === WEBHOOK_PATH);
    const isEmpty = zero === "" || Array.isArray(zero);
    if (isKept === isEmpty && struct.always?.[key] !== zero)
      (struct[isKept ? "keepsEmpty" : "dropsZero"] ??= []).push(key);
  }
  return struct;
}

/** For each type, in each kind that holds it: what the server makes of it when empty, and with every field zero. */
async function observe(server, kinds, types, structs) {
  const own = new Map(
    types.filter(({ releases }) => releases.includes(server.release)).map((row) => [row.id, row.schema]),
  );
  const seen = new Map();
  const webhook = await startWebhook(server);
  try {
    for (const kind of kinds.filter(
      ({ releases, verbs }) => releases.includes(server.release) && verbs.includes("create"),
    )) {
      const paths = new Map([[kind.id, []]]);
      for (const [id, path] of paths) {
        const fields = Object.entries(own.get(id).properties).filter(
          ([key]) => path.length > 0 || !/^(apiVersion|kind)$/.test(key),
        );
        for (const [key, field] of fields) {
          const target = targetOf(field);
          const steps = field.items ? [0] : field.additionalProperties ? ["key"] : [];
          if (structs.has(target) && !paths.has(target)) paths.set(target, [...path, key, ...steps]);
        }
        const zeros = fields.filter(([, field]) => !field.$ref).map(([key, field]) => [key, zeroOf(field)]);
        const empty = await webhook.decode(kind, path, {});
        const zeroed = empty && (await webhook.decode(kind, path, Object.fromEntries(zeros)));
        if (zeroed) seen.set(id, [...(seen.get(id) ?? []), { keys: fields.map(([key]) => key), empty, zeroed }]);
      }
    }
  } finally {
    webhook.close();
  }
  return seen;
}

/** A mutating webhook sees an object before it is validated, so the object need not be valid. This one refuses them all. */
async function startWebhook(server) {
  const [cert, key] = [server.certificate, server.key].map((path) => readFileSync(path));
  let received;
  const listener = createServer({ cert, key }, async (incoming, outgoing) => {
    const { request, ...review } = JSON.parse(Buffer.concat(await incoming.toArray()));
    received = request.object;
    outgoing.setHeader("content-type", "application/json");
    outgoing.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: false } }));
  });
  await new Promise((resolve) => listener.listen(0, "127.0.0.1", resolve));
  const webhook = {
    name: "decode.example.com",
    clientConfig: { url: `https://127.0.0.1:${listener.address().port}`, caBundle: cert.toString("base64") },
    rules: [{ operations: ["CREATE"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"] }],
    matchConditions: [{ name: "probe", expression: "request.dryRun" }],
    sideEffects: "None",
    admissionReviewVersions: ["v1"],
  };
  const configurations = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
  await server.request("POST", configurations, { metadata: { name: "decode" }, webhooks: [webhook] });

  async function decode({ apiVersion, kind, plural, namespaced }, path, value) {
    const body = path.reduceRight((inner, step) => (step === 0 ? [inner] : { [step]: inner }), value);
    const collection = `/${groupPath(apiVersion)}${namespaced ? "/namespaces/default" : ""}/${plural}`;
    received = undefined;
    await server.request("POST", `${collection}?dryRun=All`, { ...body, apiVersion, kind });
    return path.reduce((outer, step) => outer?.[step], received);
  }
  const configMap = { apiVersion: "v1", kind: "ConfigMap", plural: "configmaps", namespaced: true };
  for (let tries = 0; !(await decode(configMap, [], {})); tries++) {
    if (tries === 300) throw new Error("The server never called the webhook");
    await sleep(100);
  }
  return { decode, close: () => listener.close().closeAllConnections() };
}
