// Seeded sequences of requests from two field managers.
import { Random } from "../../../scripts/record/random.js";
import { samplesOf } from "./samples.js";

export const KINDS = Object.keys(samplesOf(new Random(0)).bodies);
const WEIGHTED = [...KINDS, ...Array(7).fill("Gadget"), "Region", "Deployment", "Deployment", "Service"];
const STEPS = 12;

const plain = (value) => JSON.parse(JSON.stringify(value));
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** A step gives its request from the object as it then stands, which has other versions and uids on each server. */
export function sequenceOf(seed, tables) {
  const random = new Random(seed);
  const place = { ...placeOf(tables[random.pick(WEIGHTED)], `s${seed}`), constant: random.chance(0.5) };
  const { namespace, collection } = place;
  const steps = Array.from({ length: STEPS }, (_, index) => {
    const name = `${namespace}-${random.chance(0.85) ? "a" : "b"}`;
    return {
      path: `${collection}/${name}`,
      request: (current) => requestOf(`${seed} ${index}`, index, { ...place, name }, current),
    };
  });
  return { ...place, steps };
}

function placeOf(table, namespace) {
  const apiVersion = [table.group, table.version].filter(Boolean).join("/");
  const within = table.scope === "Namespaced" ? `/namespaces/${namespace}` : "";
  return {
    table,
    apiVersion,
    namespace,
    collection: `/${table.group ? "apis" : "api"}/${apiVersion}${within}/${table.plural}`,
  };
}

/** One of each request, on which the registries of built-in kinds differ. */
export function lifeOf(namespace, example, table) {
  const place = placeOf(table, namespace);
  const body = { ...example, metadata: { ...example.metadata, namespace } };
  const path = `${place.collection}/${encodeURIComponent(example.metadata.name)}`;
  const labelled = (value) => ({ ...body, metadata: { ...body.metadata, labels: { step: value } } });
  const [first, second] = [{ fieldManager: "first" }, { fieldManager: "second" }];
  const patch = (type, body, at = path) => ({
    method: "PATCH",
    path: at,
    query: second,
    contentType: `application/${type}`,
    body,
  });
  const remove = { method: "DELETE", path, body: { propagationPolicy: "Background" } };
  const requests = [
    { method: "PUT", path, query: { ...first, dryRun: "All" }, body },
    { method: "POST", path: place.collection, query: first, body },
    patch("apply-patch+yaml", labelled("applied")),
    patch(
      "strategic-merge-patch+json",
      { metadata: { labels: { step: "status" }, annotations: { a: "b" } } },
      `${path}/status`,
    ),
    { method: "PUT", path, query: first, body: labelled("replaced") },
    { method: "GET", path: place.collection, query: { fieldSelector: `metadata.name=${example.metadata.name}` } },
    remove,
    remove,
    patch("apply-patch+yaml", body),
  ];
  return { ...place, steps: requests.map((request) => ({ path, request: () => request })) };
}

/** One manager creates the first object, and another replaces it with each of the others. */
export function writesOf(namespace, bodies, table) {
  const place = placeOf(table, namespace);
  const path = `${place.collection}/${bodies[0].metadata.name}`;
  const [first, second] = [{ fieldManager: "first" }, { fieldManager: "second" }];
  const steps = bodies.map((body, index) => ({
    path,
    request: () =>
      index
        ? { method: "PUT", path, query: second, body }
        : { method: "POST", path: place.collection, query: first, body },
  }));
  return { ...place, steps };
}

function requestOf(seed, index, { table, apiVersion, namespace, collection, name, constant }, current) {
  const random = Object.assign(new Random(seed), { constant });
  const { bodies, metadata, pick, maybe, rarely } = samplesOf(random);
  const hasStatus = table.statusSubresource;
  const toStatus = index > 0 && random.chance(hasStatus ? 0.25 : 0.01);
  const path = `${collection}/${name}${toStatus ? "/status" : ""}`;
  const { status, ...body } = plain(bodies[table.kind]());
  const own = { name: rarely("other", name), namespace: maybe(rarely("other", namespace)) };
  const object = plain({
    apiVersion,
    kind: table.kind,
    metadata: { ...own, ...(toStatus ? maybe(metadata(), 0.2) : metadata()) },
    ...(toStatus ? maybe(body, 0.2) : body),
    status: toStatus ? status : maybe(status, 0.15),
  });
  const query = {
    fieldManager: pick("first", "second"),
    dryRun: maybe("All", 0.05),
    fieldValidation: maybe(pick("Strict", "Strict", "Warn", "Ignore"), 0.7),
  };
  const patch = (type, body, more = {}, at = path) => ({
    method: "PATCH",
    path: at,
    query: { ...query, ...more },
    contentType: `application/${type}`,
    body,
  });
  const version = () => pick(...Array(6).fill(current?.metadata.resourceVersion), undefined, "1");
  const selectors = () => ({
    labelSelector: maybe(pick("a=x", "a!=x", "a", "!b", "a in (x,y),b notin (x)", "c==y"), 0.6),
    fieldSelector: maybe(
      rarely(
        "spec.other=1",
        pick(`metadata.name=${name}`, `metadata.name!=${name}`, table.kind === "Gadget" ? "spec.mode=slow" : ""),
      ),
      0.3,
    ),
  });

  /** A random part of a value, with some fields set to null. */
  const partOf = (value, depth = 0) => {
    if (!isObject(value) || depth > 3) return value;
    const entries = Object.entries(value).filter(
      ([key]) => !/^(apiVersion|kind|name|namespace)$/.test(key) && random.chance(0.65),
    );
    return Object.fromEntries(
      entries.map(([key, child]) => [key, depth > 0 && random.chance(0.12) ? null : partOf(child, depth + 1)]),
    );
  };
  const pointersOf = (value, at = "") =>
    typeof value === "object" && value !== null
      ? Object.keys(value)
          .sort()
          .flatMap((key) => {
            const pointer = `${at}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
            return [[pointer, value[key]], ...pointersOf(value[key], pointer)];
          })
      : [];

  const create = () => ({
    method: "POST",
    path: collection,
    query,
    body: { ...object, metadata: { ...object.metadata, name } },
  });
  const apply = () => patch("apply-patch+yaml", object, { force: maybe("true", 0.45) });
  const partialApply = () =>
    patch(
      "apply-patch+yaml",
      { ...partOf(object), apiVersion, kind: table.kind, metadata: { name, resourceVersion: maybe(version(), 0.15) } },
      { force: maybe("true") },
    );
  const replace = () => ({
    method: "PUT",
    path,
    query,
    body: { ...object, metadata: { ...object.metadata, resourceVersion: version() } },
  });
  const edit = () => {
    const key = pick(...Object.keys(object).filter((key) => !/^(apiVersion|kind)$/.test(key)));
    const changed = isObject(object[key]) ? { ...current?.[key], ...object[key] } : object[key];
    return { method: "PUT", path, query, body: { ...(current ?? object), [key]: changed } };
  };
  const merge = () => patch("merge-patch+json", partOf(object));
  const release = () => patch("merge-patch+json", { metadata: { finalizers: null } });
  const strategic = () => {
    const part = partOf(object);
    const containers = part.spec?.template?.spec?.containers;
    const directive = containers ? random.next() : 1;
    if (directive < 0.3) containers.unshift(pick({ name: "logs", $patch: "delete" }, { $patch: "replace" }));
    else if (directive < 0.5)
      part.spec.template.spec["$setElementOrder/containers"] = containers.map(({ name }) => ({ name }));
    // Of a patch that both adds and deletes one value, the server takes the parts in the random order of a Go map.
    if (part.metadata && random.chance(0.2) && !part.metadata.finalizers?.includes("example.com/a"))
      part.metadata["$deleteFromPrimitiveList/finalizers"] = ["example.com/a"];
    if (part.spec?.strategy && random.chance(0.5)) part.spec.strategy = { $retainKeys: ["type"], type: "Recreate" };
    return patch("strategic-merge-patch+json", part);
  };
  const json = () => {
    const all = pointersOf(object).filter(
      ([pointer]) => !/^\/(apiVersion|kind|metadata(\/name(space)?)?)$/.test(pointer),
    );
    const present = new Set(pointersOf(current).map(([pointer]) => pointer));
    const likely = all.filter(([pointer]) => present.has(pointer.replace(/\/[^/]*$/, "")));
    const operations = Array.from({ length: pick(1, 1, 2) }, () => {
      const [path, value] = pick(...(random.chance(0.9) ? likely : all)) ?? ["/metadata/labels", {}];
      return { op: pick("add", "add", "add", "replace", "replace", "remove", "test"), path, value };
    });
    return patch("json-patch+json", operations);
  };
  const scale = () => {
    const at = `${collection}/${name}/scale`;
    const wanted = {
      apiVersion: "autoscaling/v1",
      kind: "Scale",
      metadata: { name },
      spec: { replicas: rarely(-1, pick(0, 1, 2, 5)) },
    };
    return pick(
      { method: "GET", path: at },
      { method: "PUT", path: at, query, body: wanted },
      patch("merge-patch+json", { spec: wanted.spec }, {}, at),
      patch("apply-patch+yaml", wanted, { force: maybe("true") }, at),
    );
  };
  const options = () => ({
    dryRun: maybe(["All"], 0.1),
    gracePeriodSeconds: maybe(pick(0, 5), 0.2),
    preconditions: maybe({ uid: pick(current?.metadata.uid, "other"), resourceVersion: maybe(version()) }, 0.2),
  });
  // The other policies leave a finalizer for the garbage collector, which this server lacks.
  const remove = () => ({
    method: "DELETE",
    path: `${collection}/${name}`,
    body: { ...options(), propagationPolicy: "Background" },
  });
  const evict = () => ({
    method: "POST",
    path: `${collection}/${name}/eviction`,
    body: {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name },
      deleteOptions: { dryRun: maybe(["All"], 0.1) },
    },
  });
  const get = () => ({ method: "GET", path });
  const list = () => ({ method: "GET", path: collection, query: { ...selectors(), limit: maybe(1) } });
  const removeAll = () => ({
    method: "DELETE",
    path: collection,
    query: selectors(),
    body: { propagationPolicy: "Background" },
  });

  if (index === 0 || (!current && random.chance(0.7))) return pick(create, apply)();
  return pick(
    ...[
      apply,
      apply,
      apply,
      apply,
      apply,
      apply,
      partialApply,
      partialApply,
      replace,
      edit,
      edit,
      merge,
      merge,
      json,
      json,
    ],
    ...[create, get, release, remove],
    ...(table.builtin ? [strategic, strategic, strategic] : [rarely(strategic, merge)]),
    ...(table.scope === "Namespaced" ? [list, pick(list, removeAll)] : []),
    ...(table.serving.subresources?.includes("scale") ? [scale, scale, scale] : []),
    ...(table.kind === "Pod" ? [evict] : []),
  )();
}
