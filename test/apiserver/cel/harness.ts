import { randomUUID } from "node:crypto";
import { versionedCrd, GROUP, object, resourceOf, revealing, validatorOf, withRules } from "../../support/cel.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const PROBES_PER_CRD = 60;
const VALUES_PER_REQUEST = 100;

/** JSON in which a bigint is a number. */
export function toJson(value) {
  return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? `bigint:${item}` : item)).replace(
    /"bigint:(-?\d+)"/g,
    "$1",
  );
}

export function pathOf(crd, version = crd.spec.versions.at(-1).name) {
  return `/apis/${GROUP}/${version}/${crd.spec.names.plural}`;
}

/** Each side words evaluation errors in its own way, and names map keys in its own way. */
function normalized(field, reason, message) {
  const wording = / evaluating rule: |call arguments did not match/.test(message) ? "evaluation error" : message;
  const text = /cost (budget|limit)/.test(message) ? "over budget" : reason === "Duplicate" ? "" : wording;
  const path = field.replace(/^<nil>$/, "").replace(/\.?\[(?!\d+\])([^\]]*)\]/g, ".$1");
  return `${path}: ${reason}: ${text}`;
}

/** What the server and the validator each find wrong with an object, as sorted lines. */
export async function judge(server, crd, validate, value, old) {
  const path = `${pathOf(crd)}${old ? `/${value.metadata.name}` : ""}?dryRun=All&fieldValidation=Strict`;
  const { status, body } = await server.request(old ? "PUT" : "POST", path, toJson(value));
  if (![200, 201, 422].includes(status)) throw new Error(`${status} for ${toJson(value)}: ${body.message}`);
  const theirs = (status === 422 ? body.details.causes : []).map(({ field = "", reason, message }) => {
    const detail = message.replace(
      /^(Invalid value(: ("(\\.|[^"\\])*"|[-+.\de]+|true|false|null))?|Required value|Forbidden): /,
      "",
    );
    return normalized(field, reason.replace("FieldValue", ""), detail);
  });
  const { issues, warnings } = validate(value, old);
  const ours = [...issues, ...warnings.filter(({ reason }) => reason === "Unchecked")];
  return {
    theirs: theirs.sort(),
    ours: ours.map(({ field, reason, message }) => normalized(field, reason, message)).sort(),
  };
}

/** A field whose items each show the value of the probe's expression. */
function revealingField({ schema, expression }) {
  return { type: "array", maxItems: VALUES_PER_REQUEST, items: withRules(schema, revealing(expression)) };
}

/**
 * Installs probes: `{ expression, schema, values }`, where the expression reads one of the values as `self`. Each
 * becomes a field of a CRD. Gives where each one went, and why the server refused the others.
 */
export async function installProbes(server, name, probes, { fieldOf = revealingField, install = create } = {}) {
  const homes = new Map();
  const refused = [];
  for (let start = 0; start < probes.length; start += PROBES_PER_CRD) {
    const fields = new Map(probes.slice(start, start + PROBES_PER_CRD).map((probe, index) => [`p${index}`, probe]));
    for (;;) {
      const properties = Object.fromEntries(Array.from(fields, ([field, probe]) => [field, fieldOf(probe)]));
      const crd = versionedCrd(`${name}${start}`, object(properties));
      const refusals = await install(server, crd);
      for (const [field, message] of refusals) {
        refused.push(`${fields.get(field).expression}: ${message}`);
        fields.delete(field);
      }
      if (refusals.size) continue;
      const validate = validatorOf(crd);
      for (const [field, probe] of fields) homes.set(probe, { crd, field, validate });
      break;
    }
  }
  return { homes, refused };
}

/** Gives the message for each field that the server refuses. */
async function create(server, crd) {
  const { status, body } = await server.request("POST", CRDS, crd);
  if (status === 201) return new Map();
  const causes = (body.details?.causes ?? []).filter(
    ({ field, message }) => /\[p\d+\]/.test(field) && !message.includes("contributed to"),
  );
  if (!causes.length) throw new Error(`The server refused ${crd.metadata.name}: ${body.message}`);
  return new Map(causes.map(({ field, message }) => [/\[(p\d+)\]/.exec(field)[1], message.slice(-300)]));
}

/** Writes a CRD to etcd, as a newer server would have stored it before a rollback. */
export async function storeInEtcd(server, crd) {
  const stored = { ...crd, metadata: { ...crd.metadata, uid: randomUUID(), generation: 1 } };
  const key = `/registry/apiextensions.k8s.io/customresourcedefinitions/${crd.metadata.name}`;
  const body = JSON.stringify({ key: btoa(key), value: Buffer.from(JSON.stringify(stored)).toString("base64") });
  const answer = await fetch(`${server.etcdUrl}/v3/kv/put`, { method: "POST", body });
  if (!answer.ok) throw new Error(`etcd refused ${crd.metadata.name}: ${await answer.text()}`);
  return new Map();
}

/** A line for each value: `{ expression, self, theirs, ours }`. */
export async function compare(server, { expression, values }, { crd, field, validate }) {
  const results = [];
  for (let start = 0; start < values.length; start += VALUES_PER_REQUEST) {
    const batch = values.slice(start, start + VALUES_PER_REQUEST);
    const { theirs, ours } = await judge(server, crd, validate, resourceOf(crd, { [field]: batch }));
    batch.forEach((value, index) => {
      const prefix = `${field}[${index}]`;
      const about = (lines) =>
        lines
          .filter((line) => line.startsWith(prefix))
          .map((line) => line.slice(prefix.length))
          .join();
      // A value that the schema refuses would keep every rule from running.
      results.push({ expression, self: toJson(value), theirs: about(theirs) || theirs.join(), ours: about(ours) });
    });
  }
  return results;
}

export function disagreements(results) {
  return results
    .filter(({ theirs, ours }) => theirs !== ours)
    .map(({ expression, self, theirs, ours }) => `${expression} on ${self}: server${theirs}; offline${ours}`);
}
