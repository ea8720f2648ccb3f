import type { Choice, Conditions, Constraints, Rule, Type } from "../../model/types.js";

/** What a type demands beyond its shape, a sentence each. Enum values and rules are not among them. */
export function describeConstraints(type: Type): string[] {
  const sentences = type.constraints ? describeKeywords(type.constraints) : [];
  if (type.conditions) sentences.push(...describeConditions(type.conditions));
  if (type.type !== "list") return sentences;
  if (type.listType === "set") sentences.push("Items are unique.");
  if (type.mapKeys) sentences.push(`Items are unique by ${listOf(type.mapKeys, "and")}.`);
  return sentences;
}

function describeKeywords(constraints: Constraints): string[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, pattern, required } = constraints;
  const format = constraints.format ?? constraints.advisedFormat;
  const bounds = [
    minimum !== undefined && `${exclusiveMinimum ? "more than" : "at least"} ${minimum}`,
    maximum !== undefined && `${exclusiveMaximum ? "less than" : "at most"} ${maximum}`,
  ];
  const sentences = [
    bounds.filter(Boolean).join(" and "),
    multipleOf !== undefined && `a multiple of ${multipleOf}`,
    countOf(constraints.minLength, constraints.maxLength, "character", "characters"),
    countOf(constraints.minItems, constraints.maxItems, "item", "items"),
    countOf(constraints.minProperties, constraints.maxProperties, "entry", "entries"),
    constraints.uniqueItems && "items are unique",
    required && `must have ${listOf(required, "and")}`,
    format && `format: ${code(format)}`,
    pattern && `must match ${code(pattern)}`,
  ];
  return sentences
    .filter((sentence): sentence is string => Boolean(sentence))
    .map((sentence) => `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`);
}

/** What can be said in a sentence. The reference site shows each of the schemas in full. */
function describeConditions({
  dependents = [],
  propertyNames,
  contains,
  minContains = 1,
  maxContains,
}: Conditions): string[] {
  const sentences = dependents.flatMap(({ key, schema: { constraints } }) =>
    constraints?.required ? `With ${code(key)}, give ${listOf(constraints.required, "and")} too.` : [],
  );
  const ofKeys = propertyNames ? describeConstraints(propertyNames) : [];
  if (ofKeys.length > 0) sentences.push(`Each key: ${ofKeys.join(" ")}`);
  const matching = contains && countOf(minContains, maxContains, "item", "items");
  return matching ? [...sentences, `Its \`contains\` must fit ${matching}.`] : sentences;
}

function countOf(min: number | undefined, max: number | undefined, one: string, many: string): string {
  const unit = (count: number): string => `${count} ${count === 1 ? one : many}`;
  if (max === undefined) return min ? `at least ${unit(min)}` : "";
  if (!min) return `at most ${unit(max)}`;
  return min === max ? `exactly ${unit(max)}` : `${min} to ${unit(max)}`;
}

export function describeRule({ rule, message }: Rule): string {
  return `Rule: ${message ? oneLine(message) : code(oneLine(rule))}`;
}

export function describeChoice({ alternatives }: Choice): string {
  const names = alternatives.flatMap(({ present }) => present);
  const isOneEach = alternatives.every(({ present }) => present.length === 1);
  if (isOneEach && alternatives.every(({ absent }) => absent.length === 0)) {
    return `Give at least one of ${listOf(names, "and")}.`;
  }
  const excludesJustTheRest = ({ absent }: { absent: string[] }): boolean =>
    absent.length === names.length - 1 && absent.every((name) => names.includes(name));
  if (isOneEach && alternatives.every(excludesJustTheRest)) return `Give exactly one of ${listOf(names, "and")}.`;
  const groups = exclusiveGroups({ alternatives });
  if (groups) return groups.map((group) => `Give at most one of ${listOf(group, "and")}.`).join("\n");
  const options = alternatives.map(({ present, absent }) => {
    const without = absent.length > 0 ? `no ${listOf(absent, "or")}` : "";
    return `- ${[listOf(present, "and"), without].filter(Boolean).join(", with ")}`;
  });
  return ["Give one of:", ...options].join("\n");
}

/** The groups of fields that exclude each other, when a choice says no more than that. Protobuf's `oneof` gives these. */
function exclusiveGroups({ alternatives }: Choice): string[][] | undefined {
  const names = [...new Set(alternatives.flatMap(({ present }) => present))].sort();
  const goTogether = (a: string, b: string): boolean =>
    alternatives.some(({ present }) => present.includes(a) && present.includes(b));
  const groups: string[][] = [];
  for (const name of names) {
    const group = groups.find((members) => members.every((member) => !goTogether(name, member)));
    if (group) group.push(name);
    else groups.push([name]);
  }
  const settlesAll = alternatives.every(
    ({ present, absent }) => [...present, ...absent].sort().join("\n") === names.join("\n"),
  );
  const combinations = groups.reduce((product, group) => product * (group.length + 1), 1);
  return settlesAll && combinations === alternatives.length ? groups.filter((group) => group.length > 1) : undefined;
}

function listOf(names: string[], conjunction: string): string {
  const items = names.map(code);
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}` : items.join("");
}

/** A Markdown code span. */
export function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, (gap) => (gap.includes("\n") ? " " : gap));
}
