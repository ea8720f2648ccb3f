// `paths`, `webhooks` and `operations`, in the shape that openapi-fetch takes.
import type { Heading } from "../../model/selection.js";
import type { Definition, Message, Operation, Parameter, Response } from "../../model/types.js";
import type { GeneratedFile } from "../../base/files.js";
import { groupBy } from "../../base/lists.js";
import { ModuleFile } from "../kit/module-file.js";
import { modulePath } from "../kit/names.js";
import type { GenerateOptions } from "../kit/options.js";
import { commentText, docComment, memberName, quote } from "../kit/text.js";
import type { ModuleContext } from "./context.js";
import { typeExpression } from "./type-expression.js";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
const LOCATIONS: Parameter["in"][] = ["query", "header", "path", "cookie"];

export function printOperations(operations: NonNullable<Definition["operations"]>, context: ModuleContext): string {
  const paths = printPaths(operations.filter(({ webhook }) => webhook === undefined));
  const webhooks = printPaths(operations.filter(({ webhook }) => webhook !== undefined));
  const members = operations.map(
    (operation) => `${docOf(operation)}${memberName(operation.id)}: ${printOperation(operation, context)};`,
  );
  return `/** For openapi-fetch's \`createClient<paths>()\`. */
export interface paths ${paths}

/** The requests that the API sends: webhooks by their names, and callbacks as \`operationId.name\`. */
export interface webhooks ${webhooks}

/** What each operation takes and answers, by its \`operationId\`. */
export interface operations ${block(members)}
`;
}

/** With one document, its operations are also at the top of the output. */
export function emitOperationsEntry(kinds: Heading[], options: GenerateOptions): GeneratedFile[] {
  const [only, ...others] = kinds.filter(({ isOperations }) => isOperations);
  if (!only || others.length > 0) return [];
  const file = new ModuleFile("operations", options);
  file.addTypeExports(["operations", "paths", "webhooks"].map((name) => ({ module: modulePath(only), name })));
  return file.print();
}

function printPaths(operations: Operation[]): string {
  const byPath = groupBy(operations, ({ webhook, path }) => webhook ?? path);
  const paths = [...byPath].map(([path, own]) => {
    const methods = [...new Set([...METHODS, ...own.map(({ method }) => method)])].map((method) => {
      const operation = own.find((each) => each.method === method);
      return operation
        ? `${docOf(operation)}${memberName(method)}: operations[${quote(operation.id)}];`
        : `${method}?: never;`;
    });
    return `${quote(path)}: ${block(methods)};`;
  });
  return block(paths);
}

function printOperation({ parameters, body, responses }: Operation, context: ModuleContext): string {
  const locations = LOCATIONS.map((location) => {
    const own = parameters.filter((parameter) => parameter.in === location);
    if (own.length === 0) return `${location}?: never;`;
    const members = own.map((parameter) => printParameter(parameter, context));
    return `${location}${own.some(({ required }) => required) ? "" : "?"}: ${block(members)};`;
  });
  return block([
    `parameters: ${block(locations)};`,
    body
      ? `${docOf(body)}requestBody${body.required ? "" : "?"}: ${block(printContent(body, context))};`
      : "requestBody?: never;",
    `responses: ${block(responses.map((response) => printResponse(response, context)))};`,
  ]);
}

function printResponse(response: Response, context: ModuleContext): string {
  const headers = [...response.headers.map((header) => printParameter(header, context)), "[name: string]: unknown;"];
  const status = /^[1-5]\d\d$/.test(response.status)
    ? response.status
    : memberName(response.status.replace(/xx$/, "XX"));
  return `${docOf(response)}${status}: ${block([`headers: ${block(headers)};`, ...printContent(response, context)])};`;
}

function printParameter(parameter: Parameter, context: ModuleContext): string {
  const { name, required, type } = parameter;
  return `${docOf(parameter)}${memberName(name)}${required ? "" : "?"}: ${typeExpression(type, context)};`;
}

function printContent({ content, items }: Message, context: ModuleContext): string[] {
  const print = (media: Message["content"]): string =>
    block(media.map(({ mediaType, type }) => `${quote(mediaType)}: ${typeExpression(type, context)};`));
  return [
    content.length > 0 ? `content: ${print(content)};` : "content?: never;",
    ...(items ? [`items: ${print(items)};`] : []),
  ];
}

function docOf({ description = "", deprecated }: Pick<Operation, "description" | "deprecated">): string {
  return docComment([commentText(description), deprecated && "@deprecated"].filter(Boolean).join("\n"));
}

function block(members: string[]): string {
  const text = members.join("\n");
  if (members.length <= 1 && !text.includes("\n")) return text ? `{ ${text.slice(0, -1)} }` : "{}";
  return `{\n  ${text.replaceAll("\n", "\n  ")}\n}`;
}
