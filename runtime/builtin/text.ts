// The forms that names and paths take.
import {
  isDnsLabel,
  isLabelValue,
  isQualifiedName,
  isSubdomain,
  pathSegmentRule,
  type NameRule,
} from "../validate/metadata.js";
import { quote } from "../validate/run.js";
import type { Field, FieldRule } from "./field.js";

/** A form of text, and how to describe it after "must be". */
export interface Form {
  test: (text: string) => boolean;
  description: string;
}

const ENDS = "starting and ending with a letter or digit";

export const DNS_LABEL: Form = {
  test: isDnsLabel,
  description: `at most 63 lowercase letters, digits and "-", ${ENDS}`,
};

export const LETTER_LABEL: Form = {
  test: (text) => isDnsLabel(text) && !/^\d/.test(text),
  description: `at most 63 lowercase letters, digits and "-", starting with a letter and not ending with "-"`,
};

export const SUBDOMAIN: Form = {
  test: isSubdomain,
  description: `at most 253 lowercase letters, digits, "-" and ".", each part ${ENDS}`,
};

export const QUALIFIED_NAME: Form = {
  test: isQualifiedName,
  description: `an optional DNS subdomain and "/", then at most 63 letters, digits, "-", "_" and ".", ${ENDS}`,
};

const LABEL_VALUE: Form = { test: isLabelValue, description: `at most 63 letters, digits, "-", "_" and ".", ${ENDS}` };

export const DATA_KEY: Form = {
  test: (text) => /^[-.\w]{1,253}$/.test(text) && text !== "." && !text.startsWith(".."),
  description: `at most 253 letters, digits, "-", "_" and ".", and neither be "." nor start with ".."`,
};

/** Fails when there is text, and it is not of the form. */
export function expect(field: Field, form: Form): void {
  const { text } = field;
  if (text && !form.test(text)) field.reject(`must be ${form.description}`, "Invalid", form.test);
}

export function shaped(pattern: RegExp, description: string): FieldRule {
  return (field) => {
    expect(field, { test: (text) => pattern.test(text), description });
  };
}

/** The form of an entry's key. */
export function expectKey(entry: Field, form: Form): void {
  const key = String(entry.step);
  if (!form.test(key)) entry.fail(`the key ${quote(key)} must be ${form.description}`, "Invalid", form.test);
}

export function dnsLabel(field: Field): void {
  expect(field, DNS_LABEL);
}

export function letterLabel(field: Field): void {
  expect(field, LETTER_LABEL);
}

export function subdomain(field: Field): void {
  expect(field, SUBDOMAIN);
}

export function qualifiedName(field: Field): void {
  expect(field, QUALIFIED_NAME);
}

export function dataKey(field: Field): void {
  expect(field, DATA_KEY);
}

export function labelValue(field: Field): void {
  expect(field, LABEL_VALUE);
}

export function pathSegment(field: Field): void {
  const problem = pathSegmentRule(field.text, false);
  if (problem) field.reject(problem);
}

export function prefixedPath(field: Field): void {
  const test = (text: string): boolean => {
    const [, domain = ""] = /^([^/]+)\/[-\w/.~%!$&'()*+,;=:]+$/.exec(text) ?? [];
    return isSubdomain(domain);
  };
  expect(field, { test, description: "a domain and a path, such as example.com/name" });
}

export function driverName(field: Field): void {
  const test = (text: string): boolean => text.length <= 63 && isSubdomain(text.toLowerCase());
  expect(field, { test, description: "a domain name of at most 63 characters" });
}

export function noBacksteps(field: Field): void {
  if (/(^|\/)\.\.(\/|$)/.test(field.text)) field.reject(`must not have ".." as a step`);
}

export function relativePath(field: Field): void {
  if (field.text.startsWith("/")) field.reject("must be a relative path");
  noBacksteps(field);
}

export function unpadded(field: Field): void {
  if (field.text !== field.text.trim()) field.reject("must not start or end with white space");
}

export function portNumber(field: Field): void {
  if (field.number < 1 || field.number > 65535) field.reject("must be a port from 1 to 65535");
}

export function portName(field: Field): void {
  const test = (text: string): boolean =>
    text.length <= 15 && /^[a-z\d]+(-[a-z\d]+)*$/.test(text) && /[a-z]/.test(text);
  expect(field, {
    test,
    description: `at most 15 lowercase letters, digits and single inner "-", with a letter among them`,
  });
}

export function portNumberOrName(field: Field): void {
  field.check(field.text ? portName : portNumber);
}

/** The number in a count or a percentage, as in `3` or `25%`. */
export function countIn(field: Field): number {
  return /^\d+%$/.test(field.text) ? parseInt(field.text) : field.number;
}

export function countOrPercent(field: Field): void {
  if (typeof field.value === "string" ? !/^\d+%$/.test(field.text) : field.number < 0) {
    field.reject("must be a count such as 1, or a percentage such as 25%");
  }
}

export function atMostWhole(field: Field): void {
  if (field.text && countIn(field) > 100) field.reject("must be at most 100%");
}

export const labelName: NameRule = (name, isPrefix) => nameProblem(DNS_LABEL, name, isPrefix);

function nameProblem(form: Form, name: string, isPrefix: boolean): string | undefined {
  return form.test(isPrefix ? name.replace(/[^]-$/, "a") : name) ? undefined : `must be ${form.description}`;
}
