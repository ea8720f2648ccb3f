// The paths, webhooks and callbacks of an OpenAPI 2 or 3 document.
import type { OpenAPIV2, OpenAPIV3, OpenAPIV3_1 } from "openapi-types";
import { isObject, without } from "../../../runtime/objects.js";
import type { Direction, Message, Operation, Parameter, Response, Type } from "../../model/types.js";
import { redact } from "../../sources/location.js";
import { anyValue } from "../kubernetes/schema.js";
import type { NodeReader } from "./node-reader.js";
import type { Node } from "../linking/node.js";
import type { SchemaSite } from "../linking/resources.js";

/** An object of the specification as a user may have written it: it has the right keys, and any values. */
type WrittenFields<Shapes> = { [Key in Shapes extends unknown ? keyof Known<Shapes> : never]?: unknown };
type Known<Shape> = { [Key in keyof Shape as string extends Key ? never : Key]: Shape[Key] };

/** A site that holds one of the specification's objects. Reading a key that it cannot have does not compile. */
interface SpecObject<Shapes> extends SchemaSite {
  fields: WrittenFields<Shapes>;
  /** The sites whose `$ref`s led here, nearest first. */
  referrers: SchemaSite[];
}

/** Redocly's spelling of webhooks is common in OpenAPI 3.0. */
type Top = OpenAPIV2.Document | OpenAPIV3.Document | { webhooks: unknown; "x-webhooks": unknown };
type PathItem =
  OpenAPIV3.PathItemObject | OpenAPIV3_1.PathItemObject | { query: unknown; additionalOperations: unknown };
type OperationObject = OpenAPIV2.OperationObject | OpenAPIV3.OperationObject;
type ParameterObject = OpenAPIV2.InBodyParameterObject | OpenAPIV2.GeneralParameterObject | OpenAPIV3.ParameterObject;
type MessageObject = OpenAPIV2.ResponseObject | OpenAPIV3.ResponseObject | OpenAPIV3.RequestBodyObject;

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"] as const;
/** OpenAPI 3 describes these in other ways, and ignores a parameter of such a name. */
const IMPLIED_HEADER = /^(accept|content-type|authorization)$/i;
const LOCATIONS: Parameter["in"][] = ["path", "query", "header", "cookie"];
const FORMS = ["application/x-www-form-urlencoded", "multipart/form-data"];

/** Reads operations whose types all stand for targets of the node reader. One that is broken costs only itself. */
export class OperationReader {
  readonly problems: string[] = [];
  private readonly nodes: NodeReader;
  private readonly ids = new Set<string>();
  private readonly callbacks: [name: string, item: SpecObject<PathItem>][] = [];
  private isInWebhooks = false;
  private defaults: WrittenFields<Top> = {};

  constructor(nodes: NodeReader) {
    this.nodes = nodes;
  }

  readAll(top: SchemaSite): Operation[] {
    const document = this.part<Top>(top);
    this.defaults = document?.fields ?? {};
    if (!document) return [];
    const operations = this.entries<Top, PathItem>(document, "paths").flatMap(([path, item]) =>
      this.readPathItem(path, item),
    );
    this.isInWebhooks = true;
    const hooks = (["webhooks", "x-webhooks"] as const).flatMap((key) => this.entries<Top, PathItem>(document, key));
    const webhooks = [...hooks, ...this.callbacks.splice(0)].flatMap(([name, item]) => this.readPathItem(name, item));
    for (const [name] of this.callbacks) this.problems.push(`${name} is left out, as it is a callback of a webhook`);
    return [...operations, ...webhooks];
  }

  private readPathItem(path: string, item: SpecObject<PathItem>): Operation[] {
    // What stands beside a `$ref` adds to what it leads to, and wins over it.
    const layers = [item, ...item.referrers.toReversed().map((site) => ({ ...item, ...site }))];
    const methods = layers.flatMap((layer) => [
      ...METHODS.map(
        (method) => [method, this.child<PathItem, OperationObject>(layer, method as OpenAPIV3.HttpMethods)] as const,
      ),
      ...this.entries<PathItem, OperationObject>(layer, "additionalOperations").map(
        ([name, part]) => [name.toLowerCase(), part] as const,
      ),
    ]);
    return [...new Map(methods.flatMap(([method, part]) => (part ? [[method, part] as const] : [])))].flatMap(
      ([method, part]) => {
        const operation = this.readOperation(path, method, part, layers);
        for (const [name, callback] of this.entries<OperationObject, object>(part, "callbacks")) {
          const urls = this.entriesOf<PathItem>(callback);
          for (const [url, each] of urls) {
            this.callbacks.push([`${operation.id}.${name}${urls.length > 1 ? ` ${url}` : ""}`, each]);
          }
        }
        return this.isInWebhooks ? { ...operation, path: `webhook ${path}`, webhook: path } : operation;
      },
    );
  }

  /** What a site holds, through any `$ref`s. Nothing when they lead nowhere. */
  follow(start: SchemaSite, referrers: SchemaSite[] = []): SchemaSite | undefined {
    const { resources } = this.nodes;
    const seen = new Set<unknown>();
    let site = start;
    for (
      let reference = site.cursor.at("$ref");
      typeof reference.value === "string";
      reference = site.cursor.at("$ref")
    ) {
      const next = seen.has(site.cursor.value) ? undefined : resources.resolve(reference, site.resource);
      if (!next)
        return void this.problems.push(`${redact(reference.value)} leads nowhere, so what refers to it is left out`);
      seen.add(site.cursor.value);
      referrers.push(site);
      site = next;
    }
    return site;
  }

  private readOperation(
    path: string,
    method: string,
    part: SpecObject<OperationObject>,
    items: SpecObject<PathItem>[],
  ): Operation {
    const { operationId, summary, description, deprecated, consumes, produces } = part.fields;
    const wanted = textOf(operationId) ?? (this.isInWebhooks && method === "post" ? path : `${method} ${path}`);
    let id = wanted;
    for (let count = 2; this.ids.has(id); count++) id = `${wanted}${count}`;
    this.ids.add(id);

    const all = [...items, part].flatMap((owner) => this.entries<PathItem, ParameterObject>(owner, "parameters"));
    // An operation's own parameter replaces the path's.
    const given = [
      ...new Map(
        all.map(([, each]) => [JSON.stringify([each.fields.in, each.fields.name].map(textOf)), each]),
      ).values(),
    ];
    const parameters = given.flatMap((each) => {
      const location = LOCATIONS.find((known) => known === each.fields.in);
      const name = textOf(each.fields.name);
      if (location && name) return this.readParameter(name, location, each, id, "request");
      if (each.fields.in !== "body" && each.fields.in !== "formData") {
        this.problems.push(`${id} has a parameter that lacks a name or a known \`in\`, which is left out`);
      }
      return [];
    });
    for (const [, name = ""] of this.isInWebhooks ? [] : path.matchAll(/\{([^{}]+)\}/g)) {
      if (parameters.some((known) => known.in === "path" && known.name === name)) continue;
      parameters.push({ name, in: "path", required: true, type: { type: "string" } });
    }

    const body = this.readBody(part, given, id, mediaTypes(consumes ?? this.defaults.consumes));
    const responses = this.entries<OperationObject, MessageObject>(part, "responses");
    const main = responses
      .map(([status]) => status)
      .sort()
      .find((status) => status.startsWith("2"));
    const text = [summary, description].flatMap((each) => textOf(each) ?? []).join("\n\n");
    return {
      id,
      path,
      method,
      ...(text && { description: text }),
      ...(deprecated === true && { deprecated }),
      parameters,
      ...(body && { body }),
      responses: responses.map(([status, response]) => {
        const name = `${id} ${status === main ? "" : status}`;
        return this.readResponse(status, response, name, mediaTypes(produces ?? this.defaults.produces));
      }),
    };
  }

  private readParameter(
    name: string,
    location: Parameter["in"],
    part: SpecObject<ParameterObject>,
    owner: string,
    direction: Direction,
  ): Parameter {
    const [[, media] = []] = this.entries<ParameterObject, OpenAPIV3.MediaTypeObject>(part, "content");
    const schema = this.nodes.resources.at(media ?? part, "schema");
    const description = textOf(part.fields.description);
    const names = [`${this.sharedName(part) ?? `${owner} ${name}`} parameter`];
    const isImplied = location === "header" && this.defaults.openapi !== undefined && IMPLIED_HEADER.test(name);
    const node = (): Node => (schema.cursor.exists ? this.nodes.read(schema) : this.ownSchema(part));
    return {
      name,
      in: location,
      ...(((part.fields.required === true && !isImplied) || location === "path") && { required: true }),
      ...(description && { description }),
      type: this.typeAt(part, direction, names, node),
    };
  }

  /** In OpenAPI 2 a parameter is its own schema. */
  private ownSchema({ cursor, resource, fields }: SpecObject<ParameterObject>): Node {
    const schema = without(fields, "name", "in", "required", "allowEmptyValue", "collectionFormat");
    return without(this.nodes.read({ cursor: cursor.holding(schema), resource }), "inPlace", "ignored");
  }

  private readBody(
    part: SpecObject<OperationObject>,
    parameters: SpecObject<ParameterObject>[],
    id: string,
    consumes: string[],
  ): Operation["body"] {
    const body =
      this.child<OperationObject, MessageObject>(part, "requestBody") ??
      parameters.find(({ fields }) => fields.in === "body");
    if (body) {
      const message = this.readMessage(body, `${this.sharedName(body) ?? id} body`, "request", consumes);
      return { ...message, ...(body.fields.required === true && { required: true }) };
    }
    const form = parameters.filter(({ fields }) => fields.in === "formData");
    if (form.length === 0) return undefined;
    const nameOf = ({ fields }: SpecObject<ParameterObject>): string => textOf(fields.name) ?? "";
    const required = form.filter(({ fields }) => fields.required === true).map(nameOf);
    const type = this.typeAt(part, "request", [`${id} body`], () => ({
      type: ["object"],
      properties: form.map((field) => [nameOf(field), this.ownSchema(field)]),
      required,
    }));
    const declared = consumes.filter((mediaType) => FORMS.includes(mediaType));
    const content = (declared.length > 0 ? declared : FORMS).map((mediaType) => ({ mediaType, type }));
    return { content, ...(required.length > 0 && { required: true }) };
  }

  private readResponse(status: string, part: SpecObject<MessageObject>, name: string, produces: string[]): Response {
    const owner = this.sharedName(part) ?? name;
    const headers = this.entries<MessageObject, ParameterObject>(part, "headers");
    return {
      status,
      ...this.readMessage(part, `${owner.replace(/response$/i, "")} response`, "response", produces),
      headers: headers.map(([key, header]) => this.readParameter(key, "header", header, owner, "response")),
    };
  }

  /** `fallback` are the media types of OpenAPI 2, where they share one schema. */
  private readMessage(
    part: SpecObject<MessageObject>,
    name: string,
    direction: Direction,
    fallback: string[],
  ): Message {
    const media: [string, SchemaSite][] = part.fields.schema
      ? fallback.map((mediaType) => [mediaType, part])
      : this.entries<MessageObject, OpenAPIV3.MediaTypeObject>(part, "content");
    const main = media.find(([mediaType]) => mediaType.includes("json")) ?? media[0];
    const read = (key: string, suffix: string, [mediaType, holder]: [string, SchemaSite]): Message["content"] => {
      const schema = this.nodes.resources.at(holder, key);
      const names = [(holder === main?.[1] ? name : `${name} ${mediaType.replace(/^.*\//, "")}`) + suffix];
      return schema.cursor.exists
        ? [{ mediaType, type: this.typeAt(schema, direction, names, () => this.nodes.read(schema)) }]
        : [];
    };
    const items = media.flatMap((each) => read("itemSchema", " item", each));
    const content = media.map(
      (each) =>
        read("schema", "", each)[0] ?? read("itemSchema", " item", each)[0] ?? { mediaType: each[0], type: anyValue() },
    );
    const description = textOf(part.fields.description);
    return { ...(description && { description }), content, ...(items.length > 0 && { items }) };
  }

  /** Many operations may share what is at a site, and it is read once for each direction. */
  private typeAt(site: SchemaSite, direction: Direction, names: string[], read: () => Node): Type {
    const id = `${this.nodes.addressOf(site)} in a ${this.isInWebhooks ? "webhook's " : ""}${direction}`;
    if (!this.nodes.targets.has(id)) this.nodes.targets.set(id, { id, names, standing: "message", node: read() });
    return { type: "named", id };
  }

  /** The name of an object that is declared apart from the operations that use it. */
  private sharedName(site: SchemaSite): string | undefined {
    const path = site.cursor.path();
    const isApart =
      path[0] === "components"
        ? path.length === 3
        : site.resource.file === this.nodes.resources.main.file
          ? path.length === 2
          : path.length <= 1 && path[0] !== "requestBody";
    return isApart ? this.nodes.namesOf(site)[0] : undefined;
  }

  private part<Shapes>(start: SchemaSite): SpecObject<Shapes> | undefined {
    const referrers: SchemaSite[] = [];
    const site = this.follow(start, referrers);
    if (site && isObject(site.cursor.value))
      return { ...site, referrers, fields: site.cursor.value as WrittenFields<Shapes> };
    if (site?.cursor.exists) this.problems.push(`${site.cursor.path().join(".")} is left out, as it is not a mapping`);
    return undefined;
  }

  private child<Owner, Shapes>(
    owner: SpecObject<Owner>,
    key: keyof WrittenFields<Owner> & string,
  ): SpecObject<Shapes> | undefined {
    return this.part<Shapes>(this.nodes.resources.at(owner, key));
  }

  /** The objects in a mapping or a list, without extensions. */
  private entries<Owner, Shapes>(
    owner: SpecObject<Owner>,
    key: keyof WrittenFields<Owner> & string,
  ): [string, SpecObject<Shapes>][] {
    const referrers: SchemaSite[] = [];
    const holders = [this.follow(this.nodes.resources.at(owner, key), referrers), ...referrers.toReversed()];
    return [...new Map(holders.flatMap((holder) => this.entriesOf<Shapes>(holder, key === "headers")))];
  }

  private entriesOf<Shapes>(holder: SchemaSite | undefined, keepsExtensions = false): [string, SpecObject<Shapes>][] {
    const { resources } = this.nodes;
    const value = holder?.cursor.value;
    if (!holder || typeof value !== "object" || value === null) return [];
    return Object.keys(value).flatMap((name): [string, SpecObject<Shapes>][] => {
      const part =
        name === "$ref" || (name.startsWith("x-") && !keepsExtensions)
          ? undefined
          : this.part<Shapes>(resources.at(holder, name));
      return part ? [[name, part]] : [];
    });
  }
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value) || (typeof value === "number" ? String(value) : undefined);
}

function mediaTypes(declared: unknown): string[] {
  const names = Array.isArray(declared) ? declared.flatMap((name) => textOf(name) ?? []) : [];
  return names.length > 0 ? [...new Set(names)] : ["application/json"];
}
