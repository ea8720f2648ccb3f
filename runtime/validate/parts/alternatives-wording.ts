// Says in words what a `oneOf`, `anyOf` or `not` wants, where the server says only that it failed.
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";

export function describeChoice(branches: SchemaNode[], isExclusive: boolean, fitting: number): string {
  const quantity = isExclusive ? "exactly one" : "at least one";
  const options = branches.map(describe);
  if (options.includes("")) {
    return `must fit ${quantity} of ${String(branches.length)} alternatives, but fits ${String(fitting || "none")}`;
  }
  if (!presenceKeys(branches)) return `must fit ${quantity} of these: ${options.join("; ")}`;
  const isList = options.every((option) => !option.includes(" "));
  if (isList) return `give ${quantity} of ${options.join(", ")}`;
  // That an option excludes the others goes without saying.
  const chosen = isExclusive ? branches.flatMap(({ required = [] }) => required) : [];
  const brief = branches.map((branch) => describePresence(branch, chosen));
  const isBrief = !brief.includes("") && new Set(chosen).size === chosen.length;
  return `give ${quantity} of ${(isBrief ? brief : options).map(bracketed).join(", ")}`;
}

export function describeRefusal(branch: SchemaNode): string {
  const refused = describe(branch);
  if (!refused) return "must not fit the schema under `not`";
  return presenceKeys([branch]) ? `do not give ${refused}` : `must not fit this: ${refused}`;
}

/** The keys that some branches look for, when their presence is all that the branches look at. */
export function presenceKeys(branches: Schema[]): string[] | undefined {
  const keys = new Set<string>();
  const isAboutPresence = (branch: Schema): boolean => {
    const { required = [], not, anyOf = [], allOf = [], ...others } = nodeOf(branch);
    for (const key of required) keys.add(key);
    return (
      Object.keys(others).length === 0 && [...anyOf, ...allOf].every(isAboutPresence) && (!not || isAboutPresence(not))
    );
  };
  return branches.every(isAboutPresence) ? [...keys] : undefined;
}

/** The fields that a branch demands, and those that it refuses apart from the `implied` ones. */
function describePresence(branch: SchemaNode, implied: string[]): string {
  const { not, ...rest } = branch;
  const refusal = not && nodeOf(not);
  const refused = (refusal?.anyOf?.map(nodeOf) ?? (refusal ? [refusal] : [])).map(describe);
  const stated = refused.filter((field) => !implied.includes(field));
  const demanded = describe(rest);
  return demanded && stated.length > 0 ? `${demanded} without ${stated.join(" or ")}` : demanded;
}

/** What a branch asks for, or nothing when it has a keyword that these words do not cover. */
function describe(branch: SchemaNode): string {
  const {
    required = [],
    type,
    format,
    pattern,
    enum: members,
    properties = {},
    not,
    anyOf,
    allOf = [],
    ...others
  } = branch;
  const inner = (node: Schema): string => describe(nodeOf(node)) || "\0";
  const clauses = [
    ...required,
    type,
    format && `in ${format} format`,
    pattern && `matching ${pattern.source}`,
    members?.map((member) => JSON.stringify(member)).join(" or "),
    ...Object.entries(properties).map(([key, schema]) => describe(nodeOf(schema)) && `${key} ${inner(schema)}`),
    anyOf?.map(inner).join(" or "),
    ...allOf.map(inner),
    not && `not ${bracketed(inner(not))}`,
  ];
  const text = clauses.filter(Boolean).join(" and ");
  return Object.keys(others).length > 0 || text.includes("\0") ? "" : text;
}

function bracketed(text: string): string {
  return text.includes(" ") ? `(${text})` : text;
}
