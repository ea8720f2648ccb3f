// Decides which of the schemas that operations hold in place get a name and a module.
import { typedPartsOf } from "../../model/plain.js";
import { innerTypes } from "../../model/query.js";
import type { Definition, Field, Message, ObjectType, Operation, Parameter, Type } from "../../model/types.js";
import { definitionOf, type DocumentIdentity, type NamedTypes } from "./definitions.js";
import { Directed } from "./directions.js";
import type { KindNamer } from "./names.js";
import type { Targets } from "../linking/node.js";

/** Gives each part of each operation its type in its direction: a definition, or one simple enough to write out. */
export function settleOperations(operations: Operation[], named: NamedTypes, targets: Targets, names: KindNamer): void {
  const directed = { request: new Directed("request", named), response: new Directed("response", named) };
  const settled = new Map<string, Type>();
  for (const [part, direction] of operations.flatMap(typedPartsOf)) {
    if (part.type.type !== "named") continue;
    const { id } = part.type;
    const inline = named.get(id);
    if (inline && !settled.has(id)) {
      const type = directed[direction].of(inline.type);
      const isBody = "mediaType" in part && !["named", "string", "unknown"].includes(type.type);
      if (isBody || needsDeclarations(inline.type, named)) {
        const kind = names.claim(targets.get(id)?.names ?? []);
        named.set(id, { name: kind, type, definedBy: kind });
      } else {
        named.delete(id);
      }
      settled.set(id, named.has(id) ? part.type : type);
    }
    part.type = settled.get(id) ?? part.type;
  }
  directed.request.finish(names);
  directed.response.finish(names);
}

function needsDeclarations(root: Type, named: NamedTypes): boolean {
  if (root.type === "named") return named.get(root.id)?.definedBy === undefined;
  return root.type === "object" || innerTypes(root).some((inner) => needsDeclarations(inner, named));
}

/** Its root is an outline of the operations, so that `diff` and the site show them as they do any other schema. */
export function operationsDefinition(
  kind: string,
  operations: Operation[],
  problems: string[],
  named: NamedTypes,
  identity: DocumentIdentity,
): Definition {
  const root = objectOf(operations.map(outlineOf));
  root.description = "The operations of this API: what each takes, and what it answers.";
  if (problems.length > 0) root.ignored = [...new Set(problems)];
  return { ...definitionOf(kind, root, named, identity), operations };
}

function outlineOf({ method, path, description, deprecated, parameters, body, responses }: Operation): Field {
  const locations = [...new Set(parameters.map((parameter) => parameter.in))];
  const sent = locations.map((location) =>
    parametersField(
      location,
      parameters.filter((each) => each.in === location),
    ),
  );
  if (body) sent.push({ name: "body", type: contentOf(body), ...(body.required && { required: true }) });
  const received = responses.map((response) => ({ name: response.status, type: contentOf(response) }));
  const type = objectOf([...sent, { name: "responses", type: objectOf(received) }]);
  return {
    name: `${method.toUpperCase()} ${path}`,
    type: { ...type, ...(description && { description }) },
    ...(deprecated && { deprecated: "The document marks this operation as deprecated." }),
  };
}

function parametersField(name: string, parameters: Parameter[]): Field {
  const fields = parameters.map(({ name: key, type, required, description }): Field => {
    return { name: key, type: { ...type, ...(description && { description }) }, ...(required && { required }) };
  });
  return { name, type: objectOf(fields), ...(fields.some(({ required }) => required) && { required: true }) };
}

function contentOf({ content, description }: Message): Type {
  const fields = content.map(({ mediaType, type }) => ({ name: mediaType, type }));
  return { ...objectOf(fields), ...(description && { description }) };
}

function objectOf(fields: Field[]): ObjectType {
  return { type: "object", fields, setWhole: true };
}
