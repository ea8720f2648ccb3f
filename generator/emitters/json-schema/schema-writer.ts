// Draft 7, with none but its own keywords and no formats: that is what every editor reads, and Ajv in strict mode.
import { fingerprint } from "../../../runtime/objects.js";
import { nodeOf, type Schema } from "../../../runtime/schema.js";
import { LIST_META, OBJECT_META } from "../../../runtime/validate/metadata-schema.js";
import { mapConditions } from "../../model/plain.js";
import { apiVersionOf, mustBeGiven } from "../../model/query.js";
import type { Branch, Conditions, Definition, Field, ListType, ObjectType, Type } from "../../model/types.js";
import { matchesEcmaPattern } from "../../tables/ecma-pattern.js";
import { claim } from "../kit/names.js";
import { portablePattern } from "./patterns.js";

type WrittenSchema = { [keyword: string]: unknown };

export class SchemaWriter {
  /** What the definition demands that draft 7 cannot say. */
  readonly warnings: Set<string> = new Set();
  private readonly definition: Definition;
  /** The key under `definitions` of each named type that has been referred to. */
  private readonly keys = new Map<string, string>();
  private readonly taken = new Set<string>();

  constructor(definition: Definition) {
    this.definition = definition;
  }

  document(): WrittenSchema {
    const { definition } = this;
    const root = this.of(definition.root);
    const definitions: [string, WrittenSchema][] = [];
    for (const [id, key] of this.keys) {
      definitions.push([key, this.of(definition.named.get(id)?.type ?? { type: "unknown" })]);
    }
    return {
      $schema: "http://json-schema.org/draft-07/schema#",
      title: definition.kind,
      ...root,
      ...(definition.resource && this.identityOver(root)),
      ...(definitions.length > 0 && { definitions: Object.fromEntries(definitions) }),
    };
  }

  private identityOver({ properties, required = [] }: WrittenSchema): WrittenSchema {
    const apiVersion = { type: "string", enum: [apiVersionOf(this.definition)] };
    const kind = { type: "string", enum: [this.definition.kind] };
    return {
      properties: { ...(properties as WrittenSchema), apiVersion, kind },
      required: [...new Set(["apiVersion", "kind", ...(required as string[])])],
    };
  }

  private of(type: Type): WrittenSchema {
    const structure = this.structureOf(type);
    const tests = [this.branchOf(type.constraints ?? {}), this.conditionsOf(type.conditions ?? {})];
    const schema = tests.reduce(joined, type.anyType ? { ...structure, type: undefined } : structure);
    return {
      description: type.description,
      ...(type.nullable ? orNull(schema) : schema),
      default: type.default,
      // Editors offer these, and take any other value too.
      examples: type.type === "string" ? type.listed?.values : undefined,
    };
  }

  private structureOf(type: Type): WrittenSchema {
    switch (type.type) {
      case "named":
        // In draft 7 nothing counts beside a `$ref`.
        return { allOf: [{ $ref: `#/definitions/${this.keyOf(type.id)}` }] };
      case "unknown":
        return type.never ? { not: {} } : {};
      case "intOrString":
        return { anyOf: [{ type: "integer" }, { type: "string" }] };
      case "quantity":
        return { anyOf: [{ type: "number" }, { type: "string" }] };
      case "union":
        return { [type.exclusive ? "oneOf" : "anyOf"]: type.members.map((member) => this.of(member)) };
      case "list":
        return this.listOf(type);
      case "map":
        return { type: "object", additionalProperties: this.of(type.values) };
      case "object":
        return this.objectOf(type);
      default:
        return { type: type.type };
    }
  }

  private listOf({ items, tuple, listType }: ListType): WrittenSchema {
    const uniqueItems = (listType === "set" && this.definition.flavor !== "builtin") || undefined;
    if (!tuple?.prefix.length) return { type: "array", items: this.of(items), uniqueItems };
    const additionalItems = tuple.rest && this.of(tuple.rest);
    return { type: "array", items: tuple.prefix.map((item) => this.of(item)), additionalItems };
  }

  private objectOf(object: ObjectType): WrittenSchema {
    const { keepsUnknownFields, flavor } = this.definition;
    const fields = object.fields.filter(({ conditional }) => !conditional);
    const required = object.fields.filter(mustBeGiven).map(({ name }) => name);
    const properties = Object.fromEntries(fields.map((field) => [field.name, this.fieldOf(field)]));
    const schema = { type: "object", properties, required: required.length > 0 ? required : undefined };
    if (object.metadata) {
      const standard = metadataOf(object.metadata === "list" ? LIST_META : OBJECT_META);
      const known = standard["properties"] as { [name: string]: WrittenSchema };
      return { ...standard, ...schema, properties: { ...known, ...properties } };
    }
    const isOpen = !object.closed && (object.preserveUnknown ?? keepsUnknownFields ?? false);
    const additionalProperties = object.additional ? this.of(object.additional) : isOpen;
    const patterns = (object.patterns ?? []).map(({ pattern, type }) => ({ pattern, schema: this.of(type) }));
    if (flavor !== "plain" || patterns.length === 0) return { ...schema, additionalProperties };

    // Ajv's strict mode refuses a pattern beside a field that it matches, so those go in a schema of their own.
    const overlap = patterns.some(({ pattern }) => fields.some(({ name }) => matchesEcmaPattern(pattern, name)));
    const others = fields.filter(({ name }) => !patterns.some(({ pattern }) => matchesEcmaPattern(pattern, name)));
    const entries = patterns.map(({ pattern, schema: values }) => [this.patternOf(pattern) ?? "$^", values]);
    const rest = { patternProperties: Object.fromEntries(entries) as WrittenSchema, additionalProperties };
    if (!overlap) return { ...schema, ...rest };
    return { ...schema, allOf: [{ properties: Object.fromEntries(others.map(({ name }) => [name, {}])), ...rest }] };
  }

  private fieldOf({ type, deprecated }: Field): WrittenSchema {
    return { ...this.of(type), ...(deprecated && { deprecated: true }) };
  }

  private branchOf(branch: Branch): WrittenSchema {
    const { format, advisedFormat, pattern, properties, items, nullable, type, ...rest } = branch;
    const { allOf, anyOf, oneOf, not, enum: values, exclusiveMinimum, exclusiveMaximum, required, ...bounds } = rest;
    const each = (branches: Branch[] | undefined): WrittenSchema[] | undefined =>
      branches?.map((inner) => this.branchOf(inner));
    return {
      type: type && nullable ? [type, "null"] : type,
      ...bounds,
      ...(exclusiveMinimum && { minimum: undefined, exclusiveMinimum: bounds.minimum }),
      ...(exclusiveMaximum && { maximum: undefined, exclusiveMaximum: bounds.maximum }),
      enum: values && [...new Map(values.map((value) => [fingerprint(value), value])).values()],
      pattern: pattern && this.patternOf(pattern),
      required: required && [...new Set(required)],
      properties:
        properties && Object.fromEntries(properties.map(({ name, branch: inner }) => [name, this.branchOf(inner)])),
      items: items && this.branchOf(items),
      allOf: each(allOf),
      anyOf: each(anyOf),
      oneOf: each(oneOf),
      not: not && this.branchOf(not),
    };
  }

  private conditionsOf(conditions: Conditions): WrittenSchema {
    const written = mapConditions(conditions, (type) => this.of(type));
    const { dependents = [], minContains, maxContains, unevaluatedProperties, unevaluatedItems, ...rest } = written;
    const later = Object.entries({ minContains, maxContains, unevaluatedProperties, unevaluatedItems });
    for (const [keyword, value] of later)
      if (value !== undefined) this.warnings.add(`its JSON Schema lacks ${keyword}`);
    const isConditional = rest.if && (rest.then ?? rest.else);
    const dependencies = dependents.map(({ key, schema }) => ({ dependencies: { [key]: schema } }));
    const allOf = [...(rest.allOf ?? []), ...dependencies];
    return {
      ...rest,
      ...(!isConditional && { if: undefined, then: undefined, else: undefined }),
      ...(minContains === 0 && { contains: undefined }),
      allOf: allOf.length > 0 ? allOf : undefined,
    };
  }

  private patternOf(source: string): string | undefined {
    const pattern = portablePattern(source, this.definition.flavor === "plain");
    if (pattern === undefined)
      this.warnings.add(`its JSON Schema lacks the pattern ${source}, which editors cannot read`);
    return pattern;
  }

  private keyOf(id: string): string {
    const name = this.definition.named.get(id)?.name.replace(/\W/g, "") || "Schema";
    if (!this.keys.has(id)) this.keys.set(id, claim(name, this.taken));
    return this.keys.get(id) ?? name;
  }
}

/** One schema that says what two do. */
function joined(first: WrittenSchema, second: WrittenSchema): WrittenSchema {
  const said = Object.entries(second).filter(([, value]) => value !== undefined);
  if (said.every(([keyword]) => first[keyword] === undefined)) return { ...first, ...Object.fromEntries(said) };
  return { ...first, allOf: [...((first["allOf"] ?? []) as WrittenSchema[]), second] };
}

function orNull(schema: WrittenSchema): WrittenSchema {
  const { type, enum: values } = schema;
  const hasBranches = ["allOf", "anyOf", "oneOf", "not", "if"].some((keyword) => schema[keyword] !== undefined);
  if (hasBranches) return { anyOf: [schema, { type: "null" }] };
  const members = values as unknown[] | undefined;
  return { ...schema, type: type && [type, "null"], enum: members && [...new Set([...members, null])] };
}

/** Go writes a time that is not set as null, and reads any null as unset. */
function metadataOf(schema: Schema): WrittenSchema {
  const { type, properties, items, additionalProperties } = nodeOf(schema);
  const fields = properties && Object.entries(properties).map(([name, field]) => [name, orNull(metadataOf(field))]);
  return {
    type,
    properties: fields && (Object.fromEntries(fields) as WrittenSchema),
    items: items && metadataOf(items),
    additionalProperties: additionalProperties ? metadataOf(additionalProperties) : properties && false,
  };
}
