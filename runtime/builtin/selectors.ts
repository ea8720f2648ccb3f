import { utf8Length } from "../validate/metadata.js";
import type { Field, FieldRule } from "./field.js";
import { each, ifSet, needed, oneOf, required, unused, when } from "./rules.js";
import { expectKey, labelValue, QUALIFIED_NAME, qualifiedName, subdomain } from "./text.js";

const MAX_ANNOTATION_BYTES = 262144;

export function labels(field: Field): void {
  for (const entry of field.entries) {
    expectKey(entry.within, QUALIFIED_NAME);
    labelValue(entry.within);
  }
}

export function annotations(field: Field): void {
  if (!field.isSet) return;
  const form = {
    description: QUALIFIED_NAME.description,
    test: (key: string) => QUALIFIED_NAME.test(key.toLowerCase()),
  };
  for (const entry of field.entries) expectKey(entry.within, form);
  const all = field.entries.map(({ step, text }) => String(step) + text).join("");
  if (all.length * 3 > MAX_ANNOTATION_BYTES && utf8Length(all) > MAX_ANNOTATION_BYTES) {
    field.fail(`must take at most ${String(MAX_ANNOTATION_BYTES)} bytes in all`, "TooLong");
  }
}

/** The operator and values of a requirement on a set. */
export function setOperator(field: Field): void {
  const operator = field.at("operator");
  const reason = `with the operator ${operator.text}`;
  field.check({
    operator: [required, oneOf("In", "NotIn", "Exists", "DoesNotExist")],
    values: [
      when(operator.is("In", "NotIn"), needed(reason)),
      when(operator.is("Exists", "DoesNotExist"), unused(reason)),
    ],
  });
}

export function labelSelector(field: Field): void {
  const requirement = (): FieldRule => ({
    key: [required, qualifiedName],
    values: when(field.release >= 27, each(labelValue)),
  });
  field.check({ matchLabels: labels, matchExpressions: ifSet(() => each(setOperator, requirement())) });
}

/** A selector that the server also parses as a whole. */
export function usableSelector(field: Field): void {
  if (field.findings(labelSelector).length > 0) field.fail("is not a selector that can be used");
}

export function selectsEverything(selector: Field): boolean {
  return selector.at("matchLabels").keys.length + selector.at("matchExpressions").items.length === 0;
}

export function selects(selector: Field, labelMap: Field): boolean {
  const meets = (requirement: Field): boolean => {
    const label = labelMap.child(requirement.at("key").text);
    const operator = requirement.at("operator");
    const holds =
      label.isSet && (operator.is("Exists", "DoesNotExist") || label.is(...requirement.at("values").texts()));
    return holds === operator.is("In", "Exists");
  };
  return holdsAll(labelMap, selector.at("matchLabels")) && selector.at("matchExpressions").items.every(meets);
}

export function holdsAll(labelMap: Field, wanted: Field): boolean {
  return wanted.entries.every(({ step, value }) => labelMap.child(step).is(value));
}

/** The server looks at the values of a preferred term less closely than at those of a required one. */
export function nodeSelectorTerm(isRequired: boolean): FieldRule {
  const expression = (field: Field): void => {
    field.check({ key: [required, qualifiedName], values: when(isRequired && field.release >= 33, each(labelValue)) });
    if (field.at("operator").is("Gt", "Lt")) field.check({ values: oneValue });
    else setOperator(field);
  };
  const fieldRequirement = {
    key: [required, oneOf("metadata.name")],
    operator: [required, oneOf("In", "NotIn")],
    values: [oneValue, each(required, subdomain)],
  };
  return { matchExpressions: each(expression), matchFields: each(fieldRequirement) };
}

export function nodeSelector(field: Field): void {
  field.check({ nodeSelectorTerms: [required, each(nodeSelectorTerm(true))] });
}

function oneValue(field: Field): void {
  if (field.items.length !== 1) field.fail("must hold exactly one value with this operator", "Required");
}

/** The metadata of an object that a controller will make, and name itself. */
export function templateMetadata(field: Field): void {
  field.check({ labels, annotations });
  for (const entry of field.entries) {
    if (entry.step !== "labels" && entry.step !== "annotations" && entry.step !== "creationTimestamp")
      entry.check(unused("in a template"));
  }
}
