// Seeded values for a JSON Schema, made from its text alone. Most fit it, and the rest nearly do.
const ODD = [null, true, 0, -1, 1.5, 1e6, "", "a", [], [1], {}, { other: 1 }];

/** `follow(reference, address)` gives the schema that a `$ref` leads to, and the address of its file. */
export function valueMaker(random, follow) {
  const pick = (items) => random.pick(items);
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const both = (a, b) => (isObject(a) && isObject(b) ? { ...a, ...b } : b === undefined ? a : b);

  function make(schema, address, depth, oddness) {
    if (random.chance(oddness)) return pick(ODD);
    if (!isObject(schema) || depth > 12) return undefined;
    const inner = (child) => make(child, address, depth + 1, oddness);
    const parts = [
      own(schema, inner, depth),
      schema.$ref && make(...follow(schema.$ref, address), depth + 1, oddness),
      ...(schema.allOf ?? []).map(inner),
      ...[schema.oneOf, schema.anyOf].map((branches) => branches && inner(pick(branches))),
    ];
    return parts.reduce(both);
  }

  function own(schema, inner, depth) {
    if ("const" in schema) return schema.const;
    if (schema.enum) return pick(schema.enum);
    if (schema.nullable && random.chance(0.2)) return null;
    const filled = (child) => {
      const value = inner(child);
      return value === undefined ? "any" : value;
    };
    switch (pick([schema.type ?? (schema.properties ? "object" : schema.items && "array")].flat())) {
      case "object": {
        const isWanted = ([key]) => schema.required?.includes?.(key) || random.chance(0.6 / (1 + depth / 2));
        const entries = Object.entries(schema.properties ?? {}).filter(isWanted);
        const others = [schema.additionalProperties, ...Object.values(schema.patternProperties ?? {})].filter(isObject);
        if (others.length > 0 && random.chance(0.7)) entries.push(["key", pick(others)]);
        return Object.fromEntries(entries.map(([key, child]) => [key, filled(child)]));
      }
      case "array":
        return Array.from({ length: schema.minItems ?? pick([0, 1, 2]) }, () => filled(schema.items));
      case "string":
        return typeof schema.example === "string" ? schema.example : "x".repeat(schema.minLength ?? 1);
      case "integer":
      case "number":
        return pick([schema.minimum ?? 1, Math.min(schema.maximum ?? 2, 1e9)]);
      case "boolean":
        return random.chance(0.5);
      case "null":
        return null;
    }
  }

  return (schema, address, oddness) => make(schema, address, 0, oddness) ?? null;
}
