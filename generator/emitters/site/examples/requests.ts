import { isObject } from "../../../../runtime/objects.js";
import type { Json, Operation, Parameter, Type } from "../../../model/types.js";
import type { Entry } from "../site.js";
import { findExample } from "./index.js";
import type { Snippet } from "./snippets.js";
import { valueFor } from "./values.js";

const MOST_VALUES = 100;

/** A request with an operation's required parameters, and with a body that its schema accepts. */
export function requestExample({ method, path, webhook, parameters, body }: Operation, entry: Entry): Snippet {
  const { definition } = entry;
  const valueOf = ({ name, type }: Parameter): string =>
    asText(valueFor(type, { definition, name, variant: 0, enclosing: [], allowance: { values: MOST_VALUES } }) ?? "");
  const requiredIn = (location: Parameter["in"]): [string, string][] =>
    parameters.filter((each) => each.required && each.in === location).map((each) => [each.name, valueOf(each)]);

  const segments = new Map(requiredIn("path"));
  // Some documents tell operations on one path apart by a fragment, which is not sent.
  const template = webhook === undefined ? path.replace(/#.*/, "") : "/";
  const target = template.replace(/\{([^{}]+)\}/g, (_, name: string) => encodeURIComponent(segments.get(name) ?? name));
  const query = new URLSearchParams(requiredIn("query")).toString();
  const cookies = requiredIn("cookie").map((cookie) => cookie.join("="));
  const content = body?.content.find(({ mediaType }) => mediaType.includes("json")) ?? body?.content[0];
  const lines = [
    `${method.toUpperCase()} ${target}${query && (target.includes("?") ? "&" : "?") + query}`,
    ...requiredIn("header").map((header) => header.join(": ")),
    ...(cookies.length > 0 ? [`Cookie: ${cookies.join("; ")}`] : []),
    ...(content ? [`Content-Type: ${content.mediaType}`, "", bodyText(content.mediaType, content.type, entry)] : []),
  ];
  return { title: "Request", language: "http", text: `${lines.join("\n")}\n` };
}

function bodyText(mediaType: string, type: Type, { definition, ownPage }: Entry): string {
  const own = type.type === "named" ? ownPage(type) : undefined;
  const example = findExample(own ?? { ...definition, root: type });
  if (example.found && mediaType.includes("json")) return JSON.stringify(example.value, null, 2);
  if (!example.found || !isObject(example.value) || !mediaType.includes("urlencoded")) return "…";
  const entries = Object.entries(example.value).map(([key, value]): [string, string] => [key, asText(value)]);
  return new URLSearchParams(entries).toString();
}

function asText(value: Json): string {
  if (Array.isArray(value)) return value.map(asText).join(",");
  return typeof value === "string" ? value : JSON.stringify(value);
}
