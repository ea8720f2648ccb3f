// Questions about what only plain schemas have.
import type { SchemaConditions } from "../../runtime/schema.js";
import type { Direction, Operation, Type } from "./types.js";

/** Every schema that some conditions hold. */
export function schemasIn<Schema>(conditions: SchemaConditions<Schema>): Schema[] {
  const schemas: Schema[] = [];
  mapConditions(conditions, (schema) => schemas.push(schema));
  return schemas;
}

/** The same conditions over other schemas. */
export function mapConditions<From, To>(
  conditions: SchemaConditions<From>,
  map: (schema: From) => To,
): SchemaConditions<To> {
  const entries = Object.entries(conditions).map(([keyword, value]: [string, unknown]) => {
    if (keyword === "dependents") {
      return [keyword, conditions.dependents?.map(({ key, schema }) => ({ key, schema: map(schema) }))];
    }
    if (Array.isArray(value)) return [keyword, (value as From[]).map((schema) => map(schema))];
    return [keyword, typeof value === "number" ? value : map(value as From)];
  });
  return Object.fromEntries(entries) as SchemaConditions<To>;
}

/** Everything in an operation that has a type, and which way it travels. */
export function typedPartsOf({ parameters, body, responses, webhook }: Operation): [{ type: Type }, Direction][] {
  const sent = [...parameters, ...(body?.content ?? []), ...(body?.items ?? [])];
  const received = responses.flatMap(({ headers, content, items = [] }) => [...headers, ...content, ...items]);
  const [there, back] = webhook === undefined ? (["request", "response"] as const) : (["response", "request"] as const);
  return [
    ...sent.map((part): [{ type: Type }, Direction] => [part, there]),
    ...received.map((part): [{ type: Type }, Direction] => [part, back]),
  ];
}
