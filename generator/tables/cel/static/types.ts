// The types that the server gives CEL expressions when it compiles them.

export interface CelType {
  /** Such as `string`, `list`, `object` or `URL`. `dyn` is any type, and a single capital is a parameter. */
  name: string;
  /** The item of a list, the key and value of a map, or the content of an optional. */
  of: CelType[];
  /** An object's, by their names in CEL. Two objects are of one type only when they share this map. */
  fields?: Map<string, CelType>;
  /** For a type that a schema declares, the most characters or items that the server reckons with. */
  most?: number;
  /** For such a type, the fewest bytes that a value takes in JSON. */
  leastBytes?: number;
}

export type Bindings = Map<string, CelType>;

export function typeNamed(name: string, ...of: CelType[]): CelType {
  return { name, of };
}

export const DYN: CelType = typeNamed("dyn");
export const BOOL: CelType = typeNamed("bool");

/** Reads `map<string,list<A>>`. */
export function parseType(text: string): CelType {
  const [, name = "", inner] = /^([^<]+)(?:<(.*)>)?$/.exec(text) ?? [];
  return typeNamed(name, ...(inner?.split(/,(?![^<]*>)/).map(parseType) ?? []));
}

export function describeType({ name, of }: CelType): string {
  return of.length > 0 ? `${name}<${of.map(describeType).join(", ")}>` : name;
}

const NEVER_NULL = /^(bool|int|uint|double|string|bytes|list|map|type)$/;

/** The type that holds the values of both, if there is one. */
export function common(a: CelType, b: CelType): CelType | undefined {
  if (a.name === "dyn" || b.name === "dyn") return DYN;
  if (a.name === "null" || b.name === "null")
    return [a, b].find(({ name }) => name !== "null" && !NEVER_NULL.test(name)) ?? (a.name === b.name ? a : undefined);
  if (a.name !== b.name || a.fields !== b.fields) return undefined;
  const of = a.of.map((inner, index) => common(inner, b.of[index] ?? DYN));
  return of.every((inner) => inner !== undefined)
    ? { name: a.name, of, ...(a.fields && { fields: a.fields }) }
    : undefined;
}

/** Whether an argument fits a parameter. It binds the parameter's type variables as it goes. */
export function fits(parameter: CelType, argument: CelType, bindings: Bindings): boolean {
  if (parameter.name.length === 1) {
    const bound = bindings.get(parameter.name);
    const type = bound ? common(bound, argument) : argument;
    if (type) bindings.set(parameter.name, type);
    return type !== undefined;
  }
  if (parameter.name === "dyn" || argument.name === "dyn") return true;
  if (argument.name === "null") return !NEVER_NULL.test(parameter.name);
  return (
    parameter.name === argument.name &&
    parameter.of.every((inner, index) => fits(inner, argument.of[index] ?? DYN, bindings))
  );
}

export function substitute(type: CelType, bindings: Bindings): CelType {
  if (type.name.length === 1) return bindings.get(type.name) ?? DYN;
  return typeNamed(type.name, ...type.of.map((inner) => substitute(inner, bindings)));
}
