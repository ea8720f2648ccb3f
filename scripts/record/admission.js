// Sets up a server's admission, and asks it about objects.
import { setTimeout as sleep } from "node:timers/promises";
import { describeKind } from "./kinds.js";

/** For `startApiServer`: policies of both sorts, Pod Security, and the plugins that add to a Pod in every cluster. */
export const WITH_ADMISSION = {
  admission: ["PodSecurity", "ValidatingAdmissionPolicy", "ServiceAccount", "Priority", "DefaultTolerationSeconds"],
  flags: ["--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"],
};

const GROUP = "admissionregistration.k8s.io";
const AT_ONCE = 8;

/** Refusals that say something of this server's settings or contents, and nothing of the object. */
const CIRCUMSTANTIAL =
  /no PriorityClass|priority admission controller computed|not in the valid range|already (allocated|exists)|failed to allocate|not configured/;

export class AdmissionRecorder {
  #server;
  #kinds = new Map();
  #accounts = new Map();
  #rounds = 0;

  constructor(server) {
    this.#server = server;
  }

  async #send(method, object, query = "") {
    const id = `${object.apiVersion} ${object.kind}`;
    if (!this.#kinds.has(id)) this.#kinds.set(id, describeKind(this.#server, object));
    const kind = await this.#kinds.get(id);
    if (!kind) return { status: 404, body: {}, headers: {} };
    const name = method === "POST" ? "" : `/${encodeURIComponent(object.metadata.name)}`;
    return this.#server.request(
      method,
      kind.collectionOf(object) + name + query,
      method === "DELETE" ? undefined : object,
    );
  }

  /** Creates objects for real. Gives those that the server took, as it stores them. */
  async store(objects) {
    const answers = await inBatches(objects, async (object) => {
      await this.#provideAccount(object);
      return this.#send("POST", object, "?fieldValidation=Strict");
    });
    return answers.map(({ status, body }) => (status === 201 ? body : undefined));
  }

  /** Creates policies, bindings, parameters and Namespaces, and waits until they are in force. Gives those that it took. */
  async install(objects) {
    const crds = objects.filter(({ kind }) => kind === "CustomResourceDefinition");
    if (crds.length > 0) await this.#server.installCrds(crds);
    const taken = new Set(crds);
    for (const isPolicy of [false, true]) {
      const some = objects.filter(
        (object) => !crds.includes(object) && object.apiVersion.startsWith(GROUP) === isPolicy,
      );
      for (const [index, stored] of (await this.store(some)).entries()) if (stored) taken.add(some[index]);
    }
    await this.#awaitPolicies();
    return objects.filter((object) => taken.has(object));
  }

  /** The server reloads its policies as a whole, so they are all in force once one that was made last is. */
  async #awaitPolicies() {
    const name = `marker-${++this.#rounds}`;
    const rule = {
      apiGroups: [""],
      apiVersions: ["v1"],
      operations: ["CREATE"],
      resources: ["configmaps"],
      resourceNames: [name],
    };
    const header = (kind) => ({ apiVersion: `${GROUP}/v1`, kind, metadata: { name } });
    await this.store([
      {
        ...header("ValidatingAdmissionPolicy"),
        spec: { matchConstraints: { resourceRules: [rule] }, validations: [{ expression: "false" }] },
      },
      { ...header("ValidatingAdmissionPolicyBinding"), spec: { policyName: name, validationActions: ["Deny"] } },
    ]);
    for (
      let tries = 0;
      (await this.ask({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } }))?.valid !== false;
      tries++
    ) {
      if (tries === 1200) throw new Error("The policies never came into force");
      await sleep(100);
    }
    // Mutating policies and parameters have loops of their own, of one second.
    await sleep(2500);
  }

  /** A Pod needs its service account. No controller makes one here. */
  async #provideAccount({ kind, metadata, spec }) {
    if (kind !== "Pod") return;
    const account = {
      name: spec?.serviceAccountName || spec?.serviceAccount || "default",
      namespace: metadata?.namespace,
    };
    const key = JSON.stringify(account);
    if (!this.#accounts.has(key))
      this.#accounts.set(key, this.#send("POST", { apiVersion: "v1", kind: "ServiceAccount", metadata: account }));
    await this.#accounts.get(key);
  }

  /** A line `{ object, old?, valid, errors, warnings, answer? }`, or nothing when the answer is no verdict on the object. */
  async ask(object, old) {
    await this.#provideAccount(object);
    const { status, body, headers } = await this.#send(
      old ? "PUT" : "POST",
      object,
      "?dryRun=All&fieldValidation=Strict",
    );
    const valid = status < 300;
    if (!valid && (![400, 403, 422, 500].includes(status) || CIRCUMSTANTIAL.test(body.message))) return undefined;
    const errors = valid ? [] : [{ reason: body.reason, message: body.message }];
    return {
      object,
      ...(old && { old }),
      valid,
      errors,
      warnings: headers.warning ?? "",
      ...(valid && { answer: body }),
    };
  }

  /** Takes `{ object, old? }`. */
  async askAll(cases) {
    return (await inBatches(cases, ({ object, old }) => this.ask(object, old))).filter(Boolean);
  }
}

async function inBatches(items, use) {
  const results = [];
  for (let start = 0; start < items.length; start += AT_ONCE)
    results.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(use))));
  return results;
}
