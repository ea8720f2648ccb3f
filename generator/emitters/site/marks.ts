import { mustBeGiven } from "../../model/query.js";
import type { Definition, Field } from "../../model/types.js";
import type { FieldNode } from "./field-tree.js";

/** The marks beside a field's name, and what a page's legend says of each. */
export const MARKS = {
  required: "It must be given whenever the object that holds it is.",
  "required by rule": "A rule demands it in some cases, which its entry states.",
  "required (controller)": "The API server accepts an object without it, and the controller then cannot carry it out.",
  optional: "It may be left out.",
  immutable: "The API server refuses a change.",
  "immutable by rule": "The API server refuses a change in some cases, which its entry states.",
  "immutable (controller)": "The API server accepts a change, and the controller then refuses to carry it out.",
  deprecated: "It is still accepted, but its authors advise against it.",
};

export type Mark = keyof typeof MARKS;

const SAYS_REQUIRED =
  /(?:^|[.(\n] ?)(?:Required|REQUIRED)(?:[.:)]|$)|\b[Tt]his (?:field )?is (?:a )?required(?: field)?\./;

const WHO_MAY_DEMAND = {
  custom: "so the API server accepts an object without it. The controller, or the service behind it, may not.",
  builtin: "and the API server does not demand it in every case.",
  plain: "so a value without it is valid. The service may still refuse it.",
};

export function presenceOf(field: Field): Mark {
  if (mustBeGiven(field)) return "required";
  if (field.requiredByRule) return "required by rule";
  return field.requiredByController ? "required (controller)" : "optional";
}

export function marksOf({ field, enforced }: FieldNode): Mark[] {
  const marks = [presenceOf(field)];
  if (typeof enforced?.immutable === "string") marks.push("immutable by rule");
  if (field.immutable) marks.push(field.immutable === "controller" ? "immutable (controller)" : "immutable");
  if (field.deprecated !== undefined) marks.push("deprecated");
  return marks;
}

export function saysRequired(description = ""): boolean {
  return SAYS_REQUIRED.test(description);
}

/** Why a field is marked optional though its description calls it required. Empty when the two agree. */
export function whyOptional(field: Field, description: string | undefined, { flavor }: Definition): string {
  if (presenceOf(field) !== "optional" || !saysRequired(description)) return "";
  if (field.type.default !== undefined) return "The description calls it required, but its default fills it in.";
  return `The description calls it required. The schema does not, ${WHO_MAY_DEMAND[flavor]}`;
}
