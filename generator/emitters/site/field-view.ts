import type { ListedValues, Reference } from "../../model/facts.js";
import { groupName, mustBeGiven } from "../../model/query.js";
import type { Definition, Field, Json, Rule, Type } from "../../model/types.js";
import { describeChoice, describeConstraints } from "../kit/prose.js";
import { quote } from "../kit/text.js";
import { requestExample } from "./examples/requests.js";
import type { Snippet } from "./examples/snippets.js";
import { descriptionOf, layersOf, operationOf, type FieldNode } from "./field-tree.js";
import { kindPage, type Linker } from "./links.js";
import { marksOf, whyOptional, type Mark } from "./marks.js";
import type { Entry, Site } from "./site.js";
import { code, factIfAny, joined, linkified, paragraphs, plain, withCode, type Fact, type TextSpan } from "./spans.js";
import { count } from "../../base/wording.js";

export interface PageContext {
  site: Site;
  entry: Entry;
  link: Linker;
}

/** All that a page says of one field, in neither HTML nor Markdown. */
export interface FieldView {
  name: string;
  /** Such as `spec.rules[].name`. */
  path: string;
  anchor: string;
  type: TextSpan[];
  badges: Mark[];
  description: TextSpan[][];
  facts: Fact[];
  /** For an operation, a request that fits it. */
  example: Snippet | undefined;
  /** The builder's members for it, such as `withTags()`. */
  methods: string[];
  children: FieldView[];
  /** Stands in for `children`: the anchor of the field that shows them. */
  sameAs: string | undefined;
  /** What lies inside, such as "3 fields". */
  contents: string;
  /** Its children show when the page opens. */
  open: boolean;
}

const EXPECTED = {
  cidr: "A CIDR range",
  "ipv4-cidr": "An IPv4 CIDR range",
  "ipv6-cidr": "An IPv6 CIDR range",
  "ip-range": "An IP range",
};
const REFERS_BY = { name: "by name", kind: "by kind and name", selector: "by labels", secret: "by name" };

export function fieldView(node: FieldNode, context: PageContext, parentPath = ""): FieldView {
  const { field, layers, anchor, sameAs } = node;
  const name = node.role ? `(${field.name})` : field.name;
  const path = parentPath ? `${parentPath}.${name}` : name;
  const steps = layers.map((layer) => (layer.type === "list" ? "[]" : layer.type === "map" ? ".*" : "")).join("");
  const inside = (sameAs ?? node).children;
  const depth = anchor.split(".").length;
  const { definition } = context.entry;
  const description = descriptionOf(node);
  const operation = operationOf(node, definition);
  // Neither an operation, nor its responses and media types, is a key that could be left out.
  const isKey = !definition.operations || !/^[^.]*(\.body\.[^.]*|\.responses(\.[^.]*){0,2})?$/.test(anchor);
  const isData = depth > 3 || (depth === 3 && !/^[^.]*\.responses\./.test(anchor));
  const opens = (depth === 1 && !isMetadata(layers)) || (depth === 2 && mustBeGiven(field) && node.children.length > 3);
  return {
    name,
    path,
    anchor,
    type: operation ? [plain(operation.id)] : definition.operations && !isData ? [] : typeLabel(layers, context),
    badges: node.role ? [] : marksOf(node).filter((mark) => isKey || mark !== "optional"),
    description: paragraphs(description),
    facts: [
      ...factIfAny("Optional", node.role ? [] : linkified(whyOptional(field, description, definition))),
      ...fieldFacts(node),
      ...typeFacts(layers, context),
      ...notesOf(field),
    ],
    example: operation && requestExample(operation, context.entry),
    methods: methodsOf(node),
    children: node.children.map((child) => fieldView(child, context, path && path + steps)),
    sameAs: sameAs?.anchor,
    contents: operation
      ? "Request and responses"
      : count(inside.length, inside[0]?.role === "alternative" ? "alternative" : "field"),
    open: definition.operations ? depth > 1 && /^[^.]*\.(body(\.[^.]*)?|\w+)$/.test(anchor) : opens,
  };
}

function isMetadata(layers: Type[]): boolean {
  return layers.some((layer) => layer.type === "object" && layer.metadata);
}

function methodsOf({ builder, field }: FieldNode): string[] {
  if (!builder) return [];
  const set = builder.set === undefined ? `with(${quote(field.name)}, …)` : `${builder.set}()`;
  return builder.mixin === undefined ? [set] : [set, `${builder.mixin}()`];
}

/** Such as `map<string[]>`. `enclosing` holds the unions being spelled, which may contain themselves. */
function typeLabel(layers: Type[], context: PageContext, enclosing: Type[] = []): TextSpan[] {
  const [type, ...inner] = layers;
  if (!type) return [plain("…")];
  const label = bareLabel(type, inner, context, enclosing);
  return type.nullable ? [...label, plain(" | null")] : label;
}

function bareLabel(type: Type, inner: Type[], context: PageContext, enclosing: Type[]): TextSpan[] {
  const { definition, ownPage } = context.entry;
  switch (type.type) {
    case "list": {
      if (type.tuple?.prefix.length) return [plain("tuple")];
      const item = typeLabel(inner, context, enclosing);
      const isUnion = item.some((span) => span.text.includes(" | "));
      return isUnion ? [plain("("), ...item, plain(")[]")] : [...item, plain("[]")];
    }
    case "map":
      return [plain("map<"), ...typeLabel(inner, context, enclosing), plain(">")];
    case "named": {
      const name = definition.named.get(type.id)?.name ?? type.id;
      const page = ownPage(type);
      if (page) return [{ text: name, href: context.link(kindPage(page)) }];
      const [target] = inner;
      const nameSaysMore = !target || target.type === "object" || enclosing.includes(target);
      return nameSaysMore ? [plain(name)] : typeLabel(inner, context, enclosing);
    }
    case "union": {
      const labelOf = (member: Type): TextSpan[] =>
        typeLabel(layersOf(member, definition, ownPage), context, [...enclosing, type]);
      return enclosing.includes(type) ? [plain("…")] : joined(type.members.map(labelOf), " | ");
    }
    case "object":
      return [plain(type.metadata === "object" ? "ObjectMeta" : type.metadata === "list" ? "ListMeta" : "object")];
    case "intOrString":
      return [plain("integer | string")];
    case "unknown":
      return [plain(type.never ? "not allowed" : "any")];
    default:
      return [plain(type.type)];
  }
}

function fieldFacts({ field, enforced }: FieldNode): Fact[] {
  const standIns = (field.requiredByController?.standIns ?? []).map((name) => code(name));
  // A dialect may have taken the sentence from the description.
  const isNews = !!field.deprecated && !oneLine(field.type.description ?? "").includes(oneLine(field.deprecated));
  return [
    ...factIfAny("Deprecated", isNews ? linkified(field.deprecated ?? "") : []),
    ...factIfAny("Required", withCode(field.requiredByRule ?? "")),
    ...factIfAny(
      "Required",
      standIns.length > 0 ? [plain("Unless "), ...joined(standIns, " or "), plain(" is given.")] : [],
    ),
    ...factIfAny("Immutable", typeof enforced?.immutable === "string" ? withCode(enforced.immutable) : []),
  ];
}

function notesOf(field: Field): Fact[] {
  return (field.notes ?? []).map((note) => ({ label: "Note", value: withCode(note) }));
}

/** The facts of a type, then those of its items or values, each labelled with what it is about. */
function typeFacts(layers: Type[], context: PageContext): Fact[] {
  const facts: Fact[] = [];
  let subject = "";
  for (const layer of layers) {
    if (layer.type === "object" && layer.reference) facts.push(referenceFact(layer.reference, context));
    for (const { label, ...content } of layerFacts(layer)) {
      const fact = { label: subject ? `${subject} ${label.toLowerCase()}` : label, ...content };
      // The default of a `$ref` overrides its target's.
      if (label !== "Default" || !facts.some((earlier) => earlier.label === fact.label)) facts.push(fact);
    }
    if (layer.type === "list") subject = "Item";
    if (layer.type === "map") subject = "Entry";
  }
  return facts;
}

function layerFacts(type: Type): Fact[] {
  const limits = describeConstraints(type);
  if ("preserveUnknown" in type && type.type === "object") limits.push("Other keys are kept.");
  if (type.type === "string" && type.expects) limits.push(`${EXPECTED[type.expects]}, or the controller refuses it.`);
  return [
    ...factIfAny("Default", type.default === undefined ? [] : [literal(type.default)]),
    ...factIfAny("Values", joined((type.constraints?.enum ?? []).map(literal))),
    ...(type.type === "string" && type.listed ? [listedFact(type.listed)] : []),
    ...factIfAny("Limits", limits.length > 0 ? withCode(limits.join(" ")) : []),
    ...factIfAny(
      "Choice",
      type.type === "object" && type.choice ? withCode(describeChoice(type.choice).replaceAll("\n- ", "\n• ")) : [],
    ),
    ...(type.rules ?? []).map(ruleFact),
    ...(type.unchecked ?? []).map((sentence) => ({ label: "Unchecked", value: withCode(sentence) })),
  ];
}

function listedFact({ values, partial, loose }: ListedValues): Fact {
  const others = partial ? "There are others." : loose ? "A near miss draws a warning." : "Any other draws a warning.";
  return { label: "Listed values", value: [...joined(values.map(literal)), plain(`. ${others}`)] };
}

function literal(value: Json): TextSpan {
  return code(JSON.stringify(value));
}

function ruleFact({ rule, message, messageExpression }: Rule): Fact {
  const source = [code(rule.trim())];
  if (message) return { label: "Rule", value: linkified(oneLine(message)), detail: source };
  const wording = messageExpression ? [plain("\nIts message is "), code(messageExpression.trim())] : [];
  return { label: "Rule", value: [...source, ...wording] };
}

function referenceFact({ by, targets }: Reference, { site, entry, link }: PageContext): Fact {
  const named = targets.map((target): TextSpan => {
    const kind = site.find(target);
    if (!kind) return plain(`${target.kind} (${groupName(target.group)})`);
    const isSameVersion = ({ definition }: { definition: Definition }): boolean =>
      definition.version === entry.definition.version && definition.resource?.deprecated === undefined;
    return { text: kind.name, href: link(kindPage((kind.versions.find(isSameVersion) ?? kind.preferred).definition)) };
  });
  const subject = named.length > 0 ? joined(named, " or ") : [plain(by === "secret" ? "A Secret" : "Another resource")];
  return { label: "Refers to", value: [...subject, plain(`, ${REFERS_BY[by]}`)] };
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
