// Makes up admission policies about the fields that some objects have once the server has defaulted them.

/** Each policy is bound to the objects that have its number in this label, so that one server can hold many. */
export const CASE_LABEL = "example.com/case";

const GROUP = "admissionregistration.k8s.io";
const TEAMS = ["clay", "glaze"];

/** What the server allocates differs from one request to the next, and a user is not known offline. */
const ALLOCATED =
  /uid$|Timestamp$|TransitionTime$|^(managedFields|resourceVersion|clusterIPs?|nodePort|healthCheckNodePort|username|groups|extra)$/;
const ABSENT = [
  "hostNetwork",
  "securityContext",
  "labels",
  "replicas",
  "resources",
  "name",
  "type",
  "readOnly",
  "ports",
  "status",
];

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const literal = (value) => JSON.stringify(value);
const isWord = (key) => /^[a-zA-Z]\w*$/.test(key) && !["in", "true", "false", "null"].includes(key);

/** The Namespaces and parameters that the policies refer to. */
export const SURROUNDINGS = TEAMS.flatMap((team, index) => [
  {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: team, labels: { team, ...(index && { tier: "hot" }) }, annotations: { most: `${index + 1}` } },
  },
  ...["low", "high"].map((name, size) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace: team, labels: { role: "limits", name } },
    data: { most: `${1 + 40 * size + index}`, team },
  })),
]);

export class PolicyMaker {
  #random;

  constructor(random) {
    this.#random = random;
  }

  /** A copy of an object for the policy with this number. `suffix` keeps its name apart from others. */
  place(object, number, suffix, isNamespaced) {
    const { name, labels } = object.metadata;
    const metadata = {
      ...object.metadata,
      name: `${name.slice(0, 30).replace(/\W+$/, "")}-${number}-${suffix}`,
      namespace: isNamespaced ? this.#random.pick(TEAMS) : undefined,
      labels: {
        ...labels,
        [CASE_LABEL]: `${number}`,
        ...(this.#random.chance(0.5) && { team: this.#random.pick(TEAMS) }),
      },
    };
    return JSON.parse(JSON.stringify({ ...object, metadata }));
  }

  /** A ValidatingAdmissionPolicy and its binding. `sample` is an answer of the server, and `plural` its resource. */
  validating(number, sample, plural) {
    const random = this.#random;
    const { policy, binding, test } = this.#common(number, sample, plural);
    const message = () => random.pick([`'bad ' + object.metadata.name`, `string(object.spec.absent)`, `''`]);
    const validations = this.#some(1, 2, () => ({
      expression: test(),
      ...(random.chance(0.3) && { messageExpression: message() }),
    }));
    const auditAnnotations = random.chance(0.1)
      ? [{ key: "note", valueExpression: `${test()} ? 'yes' : 'no'` }]
      : undefined;
    const validationActions = random.chance(0.8)
      ? ["Deny"]
      : random.pick([["Warn"], ["Audit"], ["Warn", "Audit"], ["Deny", "Audit"]]);
    return pair(
      "v1",
      "ValidatingAdmissionPolicy",
      number,
      { ...policy, validations, auditAnnotations },
      { ...binding, validationActions },
    );
  }

  /** A MutatingAdmissionPolicy and its binding. It takes values from `donor`, another answer of the same kind. */
  mutating(number, sample, plural, donor) {
    const random = this.#random;
    const { policy, binding } = this.#common(number, sample, plural);
    const mutations = this.#some(1, 2, () =>
      random.chance(0.5)
        ? {
            patchType: "JSONPatch",
            jsonPatch: { expression: `[${this.#some(1, 2, () => this.#operation(sample, donor))}]` },
          }
        : { patchType: "ApplyConfiguration", applyConfiguration: { expression: this.#configuration(donor) } },
    );
    const reinvocationPolicy = random.pick(["Never", "IfNeeded"]);
    return pair("v1beta1", "MutatingAdmissionPolicy", number, { ...policy, mutations, reinvocationPolicy }, binding);
  }

  #some(least, most, make) {
    return Array.from({ length: least + Math.floor(this.#random.next() * (most - least + 1)) }, (_, index) =>
      make(index),
    );
  }

  #common(number, sample, plural) {
    const random = this.#random;
    const hasParams = random.chance(0.25);
    const variables = random.chance(0.4)
      ? this.#some(1, 2, (index) => ({ name: `v${index}`, expression: this.#test(sample, hasParams, index) }))
      : [];
    const test = () => this.#test(sample, hasParams, variables.length);
    const matchConditions = random.chance(0.25)
      ? this.#some(1, 2, (index) => ({ name: `c${index}`, expression: test() }))
      : undefined;
    const matchConstraints = { resourceRules: [this.#rule(sample, plural)], ...this.#narrowing(sample, plural) };
    const paramKind = hasParams
      ? { apiVersion: "v1", kind: random.chance(0.9) ? "ConfigMap" : "Namespace" }
      : undefined;
    const paramRef = {
      ...(random.chance(0.5)
        ? { name: random.pick(["low", "high", "clay", "absent"]) }
        : { selector: { matchLabels: random.pick([{ role: "limits" }, { name: "high" }, { name: "absent" }]) } }),
      ...(random.chance(0.4) && { namespace: random.pick(TEAMS) }),
      parameterNotFoundAction: random.pick(["Allow", "Deny"]),
    };
    const own = this.#narrowing(sample, plural);
    const matchResources = {
      ...own,
      objectSelector: { ...own.objectSelector, matchLabels: { [CASE_LABEL]: `${number}` } },
    };
    return {
      policy: {
        failurePolicy: random.pick(["Fail", "Ignore", undefined]),
        matchConstraints,
        paramKind,
        variables,
        matchConditions,
      },
      binding: { matchResources, paramRef: random.chance(hasParams ? 0.9 : 0.05) ? paramRef : undefined },
      test,
    };
  }

  #rule({ apiVersion, metadata }, plural) {
    const random = this.#random;
    const [version, group = ""] = apiVersion.split("/").reverse();
    const mostly = (usual, ...others) => (random.chance(0.85) ? usual : random.pick(others));
    return {
      apiGroups: [mostly(group, "*", "*", "other")],
      apiVersions: [mostly(version, "*", "v1", "v2")],
      operations: mostly(["CREATE", "UPDATE"], ["*"], ["CREATE"], ["UPDATE"]),
      resources: [mostly(plural, "*", "*/*", `${plural}/*`, `${plural}/status`)],
      scope: mostly(undefined, "*", "Namespaced", "Cluster"),
      resourceNames: random.chance(0.04) ? [metadata.name] : undefined,
    };
  }

  #narrowing(sample, plural) {
    const random = this.#random;
    const selector = (...keys) => {
      const operator = random.pick(["In", "NotIn", "Exists", "DoesNotExist"]);
      return {
        matchExpressions: [
          { key: random.pick(keys), operator, values: operator.endsWith("In") ? [random.pick(TEAMS)] : undefined },
        ],
      };
    };
    return {
      ...(random.chance(0.15) && { namespaceSelector: selector("team", "tier", "kubernetes.io/metadata.name") }),
      ...(random.chance(0.1) && { objectSelector: selector("team") }),
      ...(random.chance(0.05) && { excludeResourceRules: [this.#rule(sample, plural)] }),
      ...(random.chance(0.1) && { matchPolicy: "Exact" }),
    };
  }

  /** A CEL expression that gives a bool, or fails. It may read so many variables. */
  #test(sample, hasParams, variables) {
    const random = this.#random;
    const atom = () => {
      if (variables > 0 && random.chance(0.4)) return `variables.v${Math.floor(random.next() * variables)}`;
      if (hasParams && random.chance(0.5))
        return random.pick([
          "size(object.metadata.name) < int(params.data.most)",
          "params.data.team == request.namespace",
          "params != null",
          "params.metadata.name == 'low'",
        ]);
      if (random.chance(0.85)) return this.#about(random.chance(0.9) ? "object" : "oldObject", sample, 0);
      return random.pick([
        "request.operation == 'CREATE'",
        "request.name == object.metadata.name",
        "request.namespace == 'clay'",
        `request.kind.kind == object.kind && request.resource.version == request.requestKind.version`,
        "has(request.subResource)",
        "namespaceObject.metadata.labels.team == 'clay'",
        "namespaceObject == null",
        "'tier' in namespaceObject.metadata.labels",
        "int(namespaceObject.metadata.annotations.most) > 1 && namespaceObject.status.phase == 'Active'",
        "oldObject == null || object.metadata.labels == oldObject.metadata.labels",
        "oldObject == null || object.spec == oldObject.spec",
        "object.metadata.generation == 1",
        "has(object.metadata.uid)",
      ]);
    };
    const one = () => `${random.chance(0.15) ? "!" : ""}(${atom()})`;
    return random.chance(0.6) ? one() : `${one()} ${random.pick(["&&", "||"])} ${one()}`;
  }

  #about(name, value, depth) {
    const random = this.#random;
    if (Array.isArray(value) && value.length > 0 && random.chance(0.85)) {
      const item = `x${depth}`;
      const body = this.#about(item, random.pick(value), depth + 1);
      return random.pick([
        `${name}.all(${item}, ${body})`,
        `${name}.exists(${item}, ${body})`,
        `${name}.exists_one(${item}, ${body})`,
        `size(${name}.filter(${item}, ${body})) > 0`,
      ]);
    }
    if (Array.isArray(value)) return `size(${name}) == ${value.length}`;
    if (isObject(value)) {
      const keys = Object.keys(value).filter(
        (key) => !ALLOCATED.test(key) && !(depth === 0 && /^(apiVersion|kind)$/.test(key)),
      );
      if (keys.length === 0 || random.chance(0.08)) return `has(${name}.${random.pick(ABSENT)})`;
      const key =
        depth === 0 && value.spec && random.chance(0.6)
          ? "spec"
          : value.template && random.chance(0.5)
            ? "template"
            : random.pick(keys);
      if (random.chance(0.08)) return isWord(key) ? `has(${name}.${key})` : `${literal(key)} in ${name}`;
      const step = isWord(key) ? `${name}.${key}` : `${name}[${literal(key)}]`;
      const inner = this.#about(step, value[key], depth + 1);
      return isWord(key) && random.chance(0.2) ? `(!has(${step}) || ${inner})` : inner;
    }
    const forms = [`${name} == ${literal(value)}`, `${name} != ${literal(value)}`, `${name} in [${literal(value)}]`];
    if (typeof value === "number")
      forms.push(`${name} <= ${value}`, `${name} + 1 > ${value}`, `type(${name}) == int`, `${name} < ${value}.5`);
    if (typeof value === "string") {
      forms.push(
        `${name}.startsWith(${literal(value.slice(0, 3))})`,
        `${name}.matches('^[a-z0-9]+$')`,
        `size(${name}) == ${value.length}`,
      );
      if (/^\d+[a-zA-Z]{0,2}$/.test(value))
        forms.push(`quantity(${name}).isLessThan(quantity('1Gi'))`, `${name}.endsWith('m')`);
    }
    return random.pick(forms);
  }

  /** A path into an object, and what is there. */
  #place(object) {
    const random = this.#random;
    let [path, value] = [[], { ...object, metadata: { annotations: object.metadata.annotations ?? { note: "a" } } }];
    while (typeof value === "object" && value !== null && (path.length < 2 || random.chance(0.8))) {
      const keys = Object.keys(value).filter(
        (key) => !ALLOCATED.test(key) && !(path.length === 0 && /^(apiVersion|kind|status)$/.test(key)),
      );
      if (keys.length === 0) break;
      const key = value.spec && random.chance(0.7) ? "spec" : random.pick(keys);
      [path, value] = [[...path, Array.isArray(value) ? Number(key) : key], value[key]];
    }
    return { path, value };
  }

  #operation(sample, donor) {
    const random = this.#random;
    const pointer = (path) =>
      `'/' + ${path.map((step) => (/[~/]/.test(step) ? `jsonpatch.escapeKey(${literal(step)})` : literal(`${step}`))).join(" + '/' + ")}`;
    const op = random.pick(["add", "add", "add", "replace", "replace", "remove", "test", "copy"]);
    const { path, value } = this.#place(op === "add" ? donor : sample);
    const target =
      typeof path.at(-1) === "number" && op === "add" && random.chance(0.5) ? [...path.slice(0, -1), "-"] : path;
    const given = random.chance(0.8) ? value : random.pick(["text", 7, true, "0.5"]);
    const rest =
      op === "copy"
        ? `, from: ${pointer(this.#place(sample).path)}`
        : op === "remove"
          ? ""
          : `, value: ${dynamic(given)}`;
    return `JSONPatch{op: '${op}', path: ${pointer(target)}${rest}}`;
  }

  #configuration(donor) {
    const { path, value } = this.#place(donor);
    const within = (holder, [step, ...rest], type) => {
      if (step === undefined) return dynamic(value);
      if (typeof step === "number") return `[${within(holder[step], rest, type)}]`;
      const inner = within(holder?.[step], rest, `${type}.${step}`);
      // An item of a list is found by its keys.
      const keys = ["name", "containerPort", "port", "mountPath"].filter(
        (key) => key !== step && type !== "Object.metadata" && holder?.[key] !== undefined,
      );
      const fields = [...keys.map((key) => [key, literal(holder[key])]), [step, inner]];
      const isStruct =
        type.split(".").every(isWord) &&
        isWord(step) &&
        !/\.(labels|annotations|data|limits|requests|matchLabels)$/.test(type);
      return isStruct
        ? `${type}{${fields.map(([key, text]) => `${key}: ${text}`)}}`
        : `{${fields.map(([key, text]) => `${literal(key)}: dyn(${text})`)}}`;
    };
    return within(donor, path, "Object");
  }
}

/** The items of a CEL list or map must have one type. */
export function dynamic(value) {
  if (Array.isArray(value)) return `[${value.map((item) => `dyn(${dynamic(item)})`)}]`;
  if (!isObject(value)) return literal(value);
  return `{${Object.entries(value).map(([key, item]) => `${literal(key)}: dyn(${dynamic(item)})`)}}`;
}

export function pair(version, kind, number, spec, binding) {
  const name = `case-${number}`;
  const header = (kind) => ({ apiVersion: `${GROUP}/${version}`, kind, metadata: { name } });
  return JSON.parse(
    JSON.stringify([
      { ...header(kind), spec },
      { ...header(`${kind}Binding`), spec: { ...binding, policyName: name } },
    ]),
  );
}
