// What the server says of a name that lacks its form. One name can have several faults.
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE } from "../validate/metadata.js";

const ENDS = "and must start and end with an alphanumeric character";
const LOWER = "must consist of lower case alphanumeric characters";
const MIXED = "consist of alphanumeric characters, '-', '_' or '.'";
const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";

function examples(pattern: string, ...texts: string[]): string {
  return `(e.g. ${texts.map((text) => `'${text}', `).join(" or ")}regex used for validation is '${pattern}')`;
}

function unless(isMet: boolean, fault: string): string[] {
  return isMet ? [] : [fault];
}

function lengthFaults(text: string, most: number): string[] {
  return unless(text.length <= most, `must be no more than ${String(most)} characters`);
}

export function dnsLabelFaults(text: string): string[] {
  const form = `a lowercase RFC 1123 label ${LOWER} or '-', ${ENDS} ${examples(LABEL, "my-name", "123-abc")}`;
  return [
    ...lengthFaults(text, 63),
    ...unless(DNS_LABEL.test(text), DNS_SUBDOMAIN.test(text) ? "must not contain dots" : form),
  ];
}

export function letterLabelFaults(text: string): string[] {
  const form = `a DNS-1035 label ${LOWER} or '-', start with an alphabetic character, and end with an alphanumeric character ${examples("[a-z]([-a-z0-9]*[a-z0-9])?", "my-name", "abc-123")}`;
  return [...lengthFaults(text, 63), ...unless(DNS_LABEL.test(text) && !/^\d/.test(text), form)];
}

export function subdomainFaults(text: string): string[] {
  const form = `a lowercase RFC 1123 subdomain ${LOWER}, '-' or '.', ${ENDS} ${examples(`${LABEL}(\\.${LABEL})*`, "example.com")}`;
  return [...lengthFaults(text, 253), ...unless(DNS_SUBDOMAIN.test(text), form)];
}

export function labelValueFaults(text: string): string[] {
  const form = `a valid label must be an empty string or ${MIXED}, ${ENDS} ${examples(`(${NAME})?`, "MyValue", "my_value", "12345")}`;
  return [...lengthFaults(text, 63), ...unless(!text || LABEL_VALUE.test(text), form)];
}

export function qualifiedNameFaults(text: string): string[] {
  const form = `must ${MIXED}, ${ENDS} ${examples(NAME, "MyName", "my.name", "123-abc")}`;
  const [name = "", prefix, ...more] = text.split("/").reverse();
  if (more.length > 0)
    return [`a qualified name ${form} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`];
  const ofPrefix = prefix ? subdomainFaults(prefix) : unless(prefix === undefined, "must be non-empty");
  const ofName = [
    ...unless(name !== "", "must be non-empty"),
    ...lengthFaults(name, 63),
    ...unless(LABEL_VALUE.test(name), form),
  ];
  return [...ofPrefix.map((fault) => `prefix part ${fault}`), ...ofName.map((fault) => `name part ${fault}`)];
}

export function dataKeyFaults(text: string): string[] {
  const form = `a valid config key must ${MIXED} ${examples("[-._a-zA-Z0-9]+", "key.name", "KEY_NAME", "key-name")}`;
  return [...lengthFaults(text, 253), ...unless(/^[-.\w]+$/.test(text), form)];
}

export function portFaults(port: unknown): string[] {
  if (typeof port !== "string")
    return unless(Number(port) >= 1 && Number(port) <= 65535, "must be between 1 and 65535, inclusive");
  return [
    ...lengthFaults(port, 15),
    ...unless(/^[-a-z\d]+$/.test(port), "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)"),
    ...unless(/[a-z]/.test(port), "must contain at least one letter (a-z)"),
    ...unless(!port.includes("--"), "must not contain consecutive hyphens"),
    ...unless(!/^-|-$/.test(port), "must not begin or end with a hyphen"),
  ];
}
