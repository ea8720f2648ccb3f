import type { Field, Type } from "../../model/types.js";

/** The schemas that a plain type holds besides its fields, items and members, each under the words that a page shows. */
export function sideSchemasOf(type: Type): Field[] {
  const tuple = type.type === "list" ? type.tuple : undefined;
  const patterns = (type.type === "object" && type.patterns) || [];
  const conditions = type.conditions ?? {};
  const numbered = (words: string, types: Type[] = []): [string, Type][] =>
    types.map((each, index) => [`${words} ${index + 1}`, each]);
  const entries: [string, Type | undefined][] = [
    ...numbered("item", tuple?.prefix),
    ["other items", tuple?.rest ?? conditions.unevaluatedItems],
    ...patterns.map(({ pattern, type: values }): [string, Type] => [`keys matching ${pattern}`, values]),
    ["each key", conditions.propertyNames],
    ["contains", conditions.contains],
    ...numbered("must also fit", conditions.allOf),
    ...numbered("at least one of", conditions.anyOf),
    ...numbered("exactly one of", conditions.oneOf),
    ["must not fit", conditions.not],
    ["if", conditions.if],
    ["then", conditions.then],
    ["else", conditions.else],
    ...(conditions.dependents ?? []).map(({ key, schema }): [string, Type] => [`with ${key}`, schema]),
    ["keys that nothing else declares", conditions.unevaluatedProperties],
  ];
  return entries.flatMap(([name, side]) => (side ? { name, type: side } : []));
}
