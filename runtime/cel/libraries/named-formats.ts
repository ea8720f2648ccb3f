import { byteFormat, identifierFormats } from "../../formats/encodings.js";
import { dateFormats } from "../../formats/times.js";
import { uriFormat } from "../../formats/uri.js";
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, utf8Length } from "../../validate/metadata.js";
import type { Part } from "../../validate/part.js";
import { scanCost } from "../budget.js";
import type { CelPart } from "../library.js";
import { list, optional, sizeOf, type Opaque, type Optional } from "../values.js";

interface NamedFormat extends Opaque {
  /** What is wrong with a text. Rules can count these, so there are as many as the server gives. */
  problems: (text: string) => string[];
  /** The length of the regex that the server prices the check as. */
  regexLength: number;
}

const ENDS = "starting and ending with a letter or digit";

/** A name's length and its shape are separate problems. */
function nameProblems(text: string, maxLength: number, shape: RegExp, expected: string): string[] {
  const problems = utf8Length(text) > maxLength ? [`must be no more than ${String(maxLength)} characters`] : [];
  return shape.test(text) ? problems : [...problems, `must be ${expected}`];
}

function labelProblems(text: string): string[] {
  return nameProblems(text, 63, DNS_LABEL, `lowercase letters, digits and "-", ${ENDS}`);
}

function rfc1035LabelProblems(text: string): string[] {
  return nameProblems(
    text,
    63,
    /^[a-z]([-a-z\d]*[a-z\d])?$/,
    `lowercase letters, digits and "-", starting with a letter and not ending with "-"`,
  );
}

function subdomainProblems(text: string): string[] {
  return nameProblems(text, 253, DNS_SUBDOMAIN, `lowercase letters, digits, "-" and ".", each part ${ENDS}`);
}

function wordProblems(text: string): string[] {
  return nameProblems(text, 63, LABEL_VALUE, `letters, digits, "-", "_" and ".", ${ENDS}`);
}

function qualifiedNameProblems(text: string): string[] {
  const parts = text.split("/");
  if (parts.length > 2) return [`must hold at most one "/"`];
  const name = parts.pop() ?? "";
  const ofPrefix = parts.flatMap((prefix) => (prefix ? subdomainProblems(prefix) : ["must be non-empty"]));
  const ofName = [...(name ? [] : ["must be non-empty"]), ...wordProblems(name)];
  return [...ofPrefix.map((problem) => `prefix part ${problem}`), ...ofName.map((problem) => `name part ${problem}`)];
}

/** In a prefix, the server puts one letter in place of a last dash and the character before it. */
function asPrefix(problems: NamedFormat["problems"]): NamedFormat["problems"] {
  return (text) => problems(text.replace(/[\0-\x7f]-$/, "a"));
}

function schemaFormat(part: Part, name: string, problem: string): NamedFormat["problems"] {
  return (text) => (part.formats?.[name]?.custom(text) ? [] : [problem]);
}

function definitionOf(name: string): [NamedFormat["problems"], regexLength: number] | undefined {
  switch (name) {
    case "dns1123Label":
      return [labelProblems, 30];
    case "dns1123LabelPrefix":
      return [asPrefix(labelProblems), 30];
    case "dns1035Label":
      return [rfc1035LabelProblems, 30];
    case "dns1035LabelPrefix":
      return [asPrefix(rfc1035LabelProblems), 30];
    case "dns1123Subdomain":
      return [subdomainProblems, 60];
    case "dns1123SubdomainPrefix":
      return [asPrefix(subdomainProblems), 60];
    case "qualifiedName":
      return [qualifiedNameProblems, 60];
    case "labelValue":
      return [(text) => (text ? wordProblems(text) : []), 40];
    case "uri":
      return [schemaFormat(uriFormat, name, "invalid URI"), 1103];
    case "uuid":
      return [schemaFormat(identifierFormats, name, "does not match the UUID format"), 70];
    case "byte":
      return [schemaFormat(byteFormat, name, "invalid base64"), 84];
    case "date":
    case "datetime":
      return [schemaFormat(dateFormats, name, `invalid ${name}`), 71];
    default:
      return undefined;
  }
}

function named(name: string): NamedFormat | undefined {
  const definition = definitionOf(name);
  return definition && { type: "Format", value: name, problems: definition[0], regexLength: definition[1] };
}

function format(name: string): NamedFormat {
  return named(name) as NamedFormat;
}

function validate({ problems }: NamedFormat, text: string): Optional {
  const found = problems(text);
  return found.length ? optional(list(found)) : optional();
}

export const celNamedFormats: CelPart = {
  celLibrary: {
    functions: {
      "format.named(string)": (name: string) => optional(named(name)),
      "Format.validate(string)": {
        run: validate,
        cost: ({ regexLength }: NamedFormat, text: string) => scanCost(1 + sizeOf(text)) * Math.ceil(regexLength / 4),
      },
      "format.dns1123Label()": () => format("dns1123Label"),
      "format.dns1123Subdomain()": () => format("dns1123Subdomain"),
      "format.dns1035Label()": () => format("dns1035Label"),
      "format.dns1123LabelPrefix()": () => format("dns1123LabelPrefix"),
      "format.dns1123SubdomainPrefix()": () => format("dns1123SubdomainPrefix"),
      "format.dns1035LabelPrefix()": () => format("dns1035LabelPrefix"),
      "format.qualifiedName()": () => format("qualifiedName"),
      "format.labelValue()": () => format("labelValue"),
      "format.uri()": () => format("uri"),
      "format.uuid()": () => format("uuid"),
      "format.byte()": () => format("byte"),
      "format.date()": () => format("date"),
      "format.datetime()": () => format("datetime"),
    },
  },
};
