import { goText } from "../apply/values.js";
import type { StringMap } from "../metadata.js";
import { getOwn } from "../objects.js";
import { isLabelValue, isQualifiedName } from "../validate/metadata.js";
import type { Exchange } from "./exchange.js";
import { type ClusterObject, itemsAt, valueAt } from "./objects.js";
import { badRequest, notModelled } from "./refusals.js";

export interface ObjectFilter {
  /** Whether it leaves out anything but other namespaces. */
  isSelective: boolean;
  /** The only name that it lets by, if there is one. */
  name: string | undefined;
  matches: (object: ClusterObject) => boolean;
}

/** What a request's namespace and selectors ask for. */
export function filterOf({ kind, namespace, query }: Exchange): ObjectFilter {
  const labels = labelTests(query.get("labelSelector") ?? "");
  const unset: StringMap = { "metadata.name": "", "metadata.namespace": "", ...kind.traits.selectable };
  const fields = fieldTerms(query.get("fieldSelector") ?? "");
  for (const { path } of fields.filter(({ path }) => !Object.hasOwn(unset, path))) {
    if (kind.is("Job") && path === "status.successful") throw notModelled(`the field selector ${path}`);
    if (kind.is("Job")) throw badRequest(`field label "${path}" not supported for Job`);
    const isPlain = kind.table.builtin && Object.keys(kind.traits.selectable).length === 0;
    throw badRequest(
      isPlain
        ? `"${path}" is not a known field selector: only "metadata.name", "metadata.namespace"`
        : `field label not supported: ${path}`,
    );
  }
  return {
    isSelective: labels.length + fields.length > 0,
    name: fields.find(({ path, isEqual }) => path === "metadata.name" && isEqual)?.value,
    matches: (object) =>
      (!namespace || object.metadata.namespace === namespace) &&
      labels.every((test) => test(object.metadata.labels ?? {})) &&
      fields.every(({ path, isEqual, value }) => (goText(valueAt(object, path) ?? unset[path]) === value) === isEqual),
  };
}

function fieldTerms(selector: string): { path: string; isEqual: boolean; value: string }[] {
  return Array.from(selector.matchAll(/(?:[^,\\]|\\.?)+/g), ([term]) => {
    const [, path, operator, value = ""] = /^(.*?)(!=|==|=)(.*)$/.exec(term) ?? [];
    if (path === undefined) throw badRequest(`invalid selector: '${selector}'; can't understand '${term}'`);
    return { path, isEqual: operator !== "!=", value: value.replace(/\\([\\,=])/g, "$1") };
  });
}

const REQUIREMENT = /^(!?)\s*([^\s!=<>(),]+)(?:\s*(==?|!=|[<>])\s*([^\s!=<>(),]*)|\s+(in|notin)\s*\(([^()]*)\))?$/;

export function labelTests(selector: string): ((labels: StringMap) => boolean)[] {
  return (selector.trim() ? selector.split(/,(?![^()]*\))/) : []).map((term) => {
    const [, not, key = "", sign, one, word, several] = REQUIREMENT.exec(term.trim()) ?? [];
    const operator = sign ?? word;
    const values = (several ?? one ?? "").split(",").map((value) => value.trim());
    const isOrdered = operator === "<" || operator === ">";
    const isValue = (value: string): boolean => (isOrdered ? /^\d+$/.test(value) : !value || isLabelValue(value));
    if (!isQualifiedName(key) || (not && operator) || !values.every(isValue)) {
      throw badRequest(`unable to parse requirement: ${JSON.stringify(term)}`);
    }
    return (labels) => {
      const value = getOwn(labels, key);
      if (value === undefined) return not === "!" || operator === "!=" || operator === "notin";
      if (isOrdered) return /^\d+$/.test(value) && Math.sign(Number(value) - Number(one)) === (sign === "<" ? -1 : 1);
      return operator ? values.includes(value) !== (operator === "!=" || operator === "notin") : !not;
    };
  });
}

/** A `LabelSelector` as a request would write it. */
export function selectorText(selector: unknown): string {
  const labels = Object.entries(valueAt(selector, "matchLabels") ?? {});
  const terms = labels.map(([key, value]): [string, string] => [key, `${key}=${String(value)}`]);
  for (const { key, operator, values } of itemsAt(selector, "matchExpressions")) {
    const name = String(key);
    const set =
      Array.isArray(values) && ` ${String(operator).toLowerCase()} (${[...(values as string[])].sort().join()})`;
    terms.push([name, `${operator === "DoesNotExist" ? "!" : ""}${name}${set || ""}`]);
  }
  return terms
    .sort(([a], [b]) => Number(a > b) - Number(a < b))
    .map(([, term]) => term)
    .join();
}
