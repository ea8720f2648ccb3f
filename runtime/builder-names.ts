/** A field, and what a builder can do with it besides setting it. */
export interface BuilderField {
  name: string;
  mixin: boolean;
  enter: boolean;
}

/** The members that a builder has for one field. Without `set`, only `with("key", value)` reaches it. */
export interface BuilderMembers {
  set?: string;
  mixin?: string;
  enter?: string;
}

/** `max-age`, `max_age` and `maxAge` all give `MaxAge`. */
export function pascalCase(key: string): string {
  if (!/^[a-zA-Z0-9]*$/.test(key))
    return key
      .split(/[^a-zA-Z0-9]+/)
      .map(pascalCase)
      .join("");
  return key.charAt(0).toUpperCase() + key.slice(1);
}

export function isCamelCase(key: string): boolean {
  return /^[a-z][a-zA-Z0-9]*$/.test(key);
}

/** Names a builder's members. The generator declares them and the runtime defines them, both from here. */
export function builderMembers(fields: BuilderField[]): Map<string, BuilderMembers> {
  const taken = new Set(["with"]);
  const claim = (name: string): boolean => !taken.has(name) && !!taken.add(name);
  const named = fields
    .map((field): { field: typeof field; rank: string; members: BuilderMembers } => ({
      field,
      rank: `${isCamelCase(field.name) ? "0" : "1"}${field.name}`,
      members: {},
    }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));

  for (const { field, members } of named) {
    const name = `with${pascalCase(field.name)}`;
    if (claim(name)) members.set = name;
  }
  for (const { field, members } of named) {
    if (field.mixin && members.set && claim(`${members.set}Mixin`)) members.mixin = `${members.set}Mixin`;
  }
  for (const { field, members } of named) {
    if (field.enter && claim(field.name)) members.enter = field.name;
  }
  return new Map(named.map(({ field, members }) => [field.name, members]));
}
