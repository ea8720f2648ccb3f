import { Editor } from "./edits.js";
import { describeKind } from "./kinds.js";
import { Random } from "./random.js";

const DRY_RUN = "?dryRun=All&fieldValidation=Strict";
const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const BATCH = 10;
const SHARE_OF_UPDATES = 0.25;

/** Refusals that say something of this server's settings or contents, and nothing of the object. */
const CIRCUMSTANTIAL =
  /not in the valid range|already allocated|failed to allocate|not configured (on this cluster|for dual-stack)|does not match the current range|admin.access/;

/** A line `{ object, old?, edit, valid, errors }` for each example and each edit. `keepsAnswers` adds the `answer` to a dry run. */
export async function recordVerdicts(server, { crds, examples }, { seed, edits, everyField, log, keepsAnswers }) {
  await install(server, crds, examples, log);
  const groups = new Map();
  for (const example of examples) {
    const id = `${example.apiVersion} ${example.kind}`;
    groups.set(id, [...(groups.get(id) ?? []), example]);
  }
  const values = new Map();
  const recordings = [];
  for (const [id, objects] of groups) {
    const kind = await describeKind(server, objects[0]);
    if (!kind) log(`Passed over ${objects.length} of ${id}, which the server does not serve`);
    else recordings.push(new Recording(server, kind, new Random(`${seed} ${id}`), values, objects));
  }
  for (const recording of recordings) await recording.sendExamples();
  for (const recording of recordings) await recording.sendEdits(edits, everyField);
  return recordings
    .flatMap(({ lines }) => lines)
    .map(({ answer, ...line }) => (keepsAnswers ? { ...line, answer } : line));
}

async function install(server, crds, examples, log) {
  const used = new Set(examples.map(({ apiVersion, kind }) => `${apiVersion.split("/")[0]} ${kind}`));
  const installed = [];
  for (const crd of crds.filter(({ spec }) => used.has(`${spec.group} ${spec.names.kind}`))) {
    // There is no conversion webhook to call.
    const { status, body } = await server.request("POST", CRDS, {
      ...crd,
      spec: { ...crd.spec, conversion: undefined },
    });
    if (status === 201) installed.push(crd);
    else log(`The server refused ${crd.metadata.name}: ${body.message}`);
  }
  if (installed.length > 0) await server.settle(installed);
}

/** The verdicts on one kind. */
class Recording {
  lines = [];
  /** The accepted objects that edits start from. */
  #bases = [];
  #filledSlots = new Set();
  #storedCount = 0;

  constructor(server, kind, random, values, examples) {
    Object.assign(this, { server, kind, random, examples, editor: new Editor(kind, random, values) });
  }

  async sendExamples() {
    for (const object of this.examples) {
      const { line } = (await this.#ask({ edit: "none", path: [], object })) ?? {};
      if (line) this.lines.push(line);
      if (line?.valid) this.#adopt(object, true);
    }
  }

  /** With `everyField`, accepted edits are edited in turn, which reaches the fields that no example has. */
  async sendEdits(edits, everyField) {
    const wanted = () => (everyField ? everyField * this.#filledSlots.size : edits * this.examples.length);
    for (let sent = 0; sent < wanted() && this.#bases.length > 0; sent += BATCH) {
      const base = this.random.pick(this.#bases);
      const old = this.random.chance(SHARE_OF_UPDATES) ? await this.#store(base) : undefined;
      const cases = Array.from({ length: BATCH }, () => ({ ...this.editor.edit(old ?? base), old }));
      const answers = (await Promise.all(cases.map((one) => this.#ask(one)))).filter(Boolean);
      this.lines.push(...answers.map(({ line }) => line));
      if (old) await this.server.request("DELETE", `${this.#pathOf(old)}?gracePeriodSeconds=0`);
      else if (everyField) for (const { line, isKept } of answers) if (isKept) this.#adopt(line.object, false);
    }
  }

  #adopt(object, isExample) {
    const known = this.#filledSlots.size;
    for (const slot of this.editor.learn(object)) this.#filledSlots.add(slot);
    if (isExample || this.#filledSlots.size > known) this.#bases.push(object);
  }

  /** The object as the server stores it. A deleted one can linger, so a name that is taken gets a suffix. */
  async #store(object) {
    // The server goes on writing to these after it has answered.
    if (["CustomResourceDefinition", "APIService"].includes(object.kind)) return undefined;
    for (const name of [object.metadata.name, `${object.metadata.name}-${++this.#storedCount}`]) {
      const named = { ...object, metadata: { ...object.metadata, name } };
      const { status, body } = await this.server.request("POST", this.kind.collectionOf(object), named);
      if (status !== 201) continue;
      delete body.metadata.managedFields;
      return body;
    }
    return undefined;
  }

  #pathOf(object) {
    return `${this.kind.collectionOf(object)}/${encodeURIComponent(object.metadata.name)}`;
  }

  /** Nothing when the answer is not a verdict on the object. */
  async #ask({ edit, path: place, object, old }) {
    const isSame = (key) => object.metadata?.[key] === old.metadata[key];
    if (old && !["name", "resourceVersion"].every(isSame)) return undefined;
    const [method, path] = old ? ["PUT", this.#pathOf(old)] : ["POST", this.kind.collectionOf(object)];
    const { status, body } = await this.server.request(method, path + DRY_RUN, object).catch((error) => {
      // The server hangs up when an object makes it panic.
      if (error.code === "ECONNRESET") return { status: 500 };
      throw error;
    });
    const valid = status < 300;
    if (!valid && (![400, 422].includes(status) || CIRCUMSTANTIAL.test(body.message))) return undefined;
    const errors = valid ? [] : (body.details?.causes ?? [{ reason: body.reason, message: body.message }]);
    // The server drops a field that is behind a feature gate, and then nothing below it is judged.
    const isKept = valid && place.reduce((value, step) => value?.[step], body) !== undefined;
    return { line: { object, ...(old && { old }), edit, valid, errors, answer: valid ? body : undefined }, isKept };
  }
}
