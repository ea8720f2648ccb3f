// The Kubernetes API conventions. They hold for every kind, whatever its family.

import { apiVersionOf, fieldOf } from "../model/query.js";
import type { Definition, Rule } from "../model/types.js";
import { deprecationIn } from "./descriptions/deprecation.js";
import { addNote, hasFields, type FieldSite } from "./dialect.js";

export function readKindConventions(definition: Definition): void {
  const { resource, root, kind } = definition;
  const advice = deprecationIn(root.description, kind);
  if (resource && advice) resource.deprecated ??= `${apiVersionOf(definition)} ${kind} is deprecated. ${advice}`;
}

export function readFieldConventions(site: FieldSite): void {
  const { field } = site;
  const deprecated = deprecationIn(field.type.description, field.name);
  if (deprecated) field.deprecated ??= deprecated;
  if (isFrozenByRule(site)) field.immutable = "schema";
  const note = noteOnShape(site);
  if (note) addNote(field, note);
}

/** Each list of rules without its spaces. Every field of an object asks about the same list. */
const compactRules = new WeakMap<Rule[], Set<string>>();

function isFrozenByRule({ field, parent }: FieldSite): boolean {
  const freezes = (rules: Rule[] | undefined, suffix: string): boolean => {
    if (!rules) return false;
    const texts = compactRules.get(rules) ?? new Set(rules.map(({ rule }) => rule.replace(/\s/g, "")));
    compactRules.set(rules, texts);
    return texts.has(`self${suffix}==oldSelf${suffix}`) || texts.has(`oldSelf${suffix}==self${suffix}`);
  };
  return freezes(field.type.rules, "") || freezes(parent.rules, `.${field.name}`);
}

function noteOnShape({ field, object, parent }: FieldSite): string | undefined {
  if (!object) return undefined;
  if (field.name === "conditions" && hasFields(object, "type", "status", "lastTransitionTime")) {
    return "Read one with `condition(object, type)`, and `Ready` with `isReady(object)`.";
  }
  if (hasFields(object, "matchLabels", "matchExpressions")) {
    return "A label selector: every label and expression must match, so `{}` matches everything.";
  }
  if (hasFields(object, "nodeSelectorTerms")) {
    return "A node selector: a node must meet all of any one term, and an empty term matches no node.";
  }
  if (field.name === "matchExpressions" && hasFields(object, "key", "operator", "values")) {
    const rule = "`In` and `NotIn` need `values`, and `Exists` and `DoesNotExist` take none.";
    return fieldOf(parent, "matchFields") ? `${rule} \`Gt\` and \`Lt\` take one integer.` : rule;
  }
  return undefined;
}
