// Sends a sequence to a real server and to the cluster in memory, and finds where their answers differ.
import { isDeepStrictEqual } from "node:util";
import { createTestCluster } from "../../../runtime/testing/index.js";

const UID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const TIME = /20[2-9][1-9]-\d\d-\d\dT[\d:]{8}Z|20[3-9]0-\d\d-\d\dT[\d:]{8}Z/g;
const ALLOCATED = /^(resourceVersion|continue|nodePort|healthCheckNodePort)$/;

/** Blanks identities, versions and times. Managers are in the order of their times, and faults in that of a Go map. */
export function normalized(value, key = "") {
  if (ALLOCATED.test(key) && value) return key;
  if (typeof value === "string") {
    return value
      .replace(UID, "uid")
      .replace(TIME, "time")
      .replace(/10\.0\.\d+\.\d+/g, "address")
      .replace(/(resourceVersion\W+|ResourceVersion in [\w ]+ \(|nodePort\W+)\d+/g, "$1");
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => normalized(item));
    const textOf = (item) => JSON.stringify(item);
    return /^(managedFields|causes)$/.test(key) ? items.sort((a, b) => textOf(a).localeCompare(textOf(b))) : items;
  }
  const entries = Object.keys(value)
    .sort()
    .map((name) => [name, normalized(value[name], name)]);
  const object = Object.fromEntries(entries);
  if (object.reason === "Invalid" && object.details?.causes?.length > 1) {
    const [subject, faults] = object.message.split(/(?<=is invalid: )\[?/);
    object.message = subject + faults.replace(/]$/, "").split(", ").sort().join(", ");
  }
  return object;
}

/** Where two values differ, with what each has there. */
function placesOf(expected, actual, at = "") {
  if (isDeepStrictEqual(expected, actual)) return [];
  if (![expected, actual].every((each) => each && typeof each === "object"))
    return [`${at}: ${JSON.stringify(expected)} on the server, ${JSON.stringify(actual)} in memory`];
  return Object.keys({ ...expected, ...actual }).flatMap((key) => placesOf(expected[key], actual[key], `${at}.${key}`));
}

/** The first answer that differs. */
export async function differencesOf({ table, namespace, collection, steps }, server) {
  const cluster = createTestCluster({ kinds: [{ "~table": () => table }] });
  const real = async (method, url, body, contentType) => {
    const answer = await server.request(method, url, body, contentType);
    return { code: answer.status, body: answer.body };
  };
  const inMemory = async (method, url, body, contentType = "application/json") => {
    const init = { method, headers: { "content-type": contentType }, body: body && JSON.stringify(body) };
    const answer = await cluster.fetch(cluster.baseUrl + url, init);
    return { code: answer.status, body: JSON.parse(await answer.text()) };
  };
  const sides = [real, inMemory];
  await inMemory("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
  await real("POST", "/api/v1/namespaces", { metadata: { name: namespace } });

  const found = { namespace, kind: table.kind, requests: [], difference: undefined };
  for (const step of steps) {
    const results = [];
    for (const send of sides) {
      const current = await send("GET", step.path);
      const request = step.request(current.code === 200 ? current.body : undefined);
      const query = new URLSearchParams(JSON.parse(JSON.stringify(request.query ?? {})));
      const answer = await send(request.method, `${request.path}?${query}`, request.body, request.contentType);
      const token = answer.body.metadata?.continue;
      if (token) answer.body.next = (await send("GET", `${collection}?${query}&continue=${token}`)).body;
      results.push({ request, answer, before: current });
    }
    found.requests.push({ ...results[0].request, code: results[0].answer.code });
    for (const part of ["before", "answer"]) {
      const [expected, actual] = results.map((result) => normalized(result[part]));
      if (isDeepStrictEqual(expected, actual)) continue;
      return { ...found, difference: { part, places: placesOf(expected, actual).slice(0, 5) } };
    }
  }
  return found;
}
