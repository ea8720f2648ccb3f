import { isCidr, isIpv4, isIpv6 } from "../formats/addresses.js";
import type { Field, FieldRule } from "./field.js";
import { expect } from "./text.js";

/** An address as a string of 32 or 128 bits. Nothing when it is none. Leading zeros pass, as they do in older fields. */
export function bitsOf(text: string): string | undefined {
  const bits = (digits: string, radix: number, width: number): string =>
    parseInt(digits, radix).toString(2).padStart(width, "0");
  const ipv4 = (address: string): string =>
    address
      .split(".")
      .map((octet) => bits(octet, 10, 8))
      .join("");
  if (isIpv4(text, "padded")) return ipv4(text);
  if (!isIpv6(text, "padded")) return undefined;
  const [head = "", tail = ""] = text.split("::").map((half) =>
    half
      .split(":")
      .map((group) => (group.includes(".") ? ipv4(group) : group && bits(group, 16, 16)))
      .join(""),
  );
  return (head + tail.padStart(128 - head.length, "0")).replace(/^0{80}1{16}/, "");
}

export interface Network {
  address: string;
  prefix: string;
}

export function networkOf(text: string): Network | undefined {
  const [written = "", length] = text.split("/");
  const address = isCidr(text) ? bitsOf(written) : undefined;
  return address === undefined ? undefined : { address, prefix: address.slice(0, Number(length)) };
}

export function ipAddress(field: Field): void {
  if (bitsOf(field.text) === undefined) field.reject("must be an IP address such as 10.0.0.1 or fd00::1");
  else unambiguous(field, field.text);
}

/** From 1.36, a new value may not be one that programs read in different ways. */
export function unambiguous(field: Field, text: string): void {
  if (field.release < 36 || isStored(field)) return;
  const [address = "", length = ""] = text.split("/");
  const network = networkOf(text);
  if (!(isIpv4(address, "strict") || isIpv6(address, "strict")) || /^0./.test(length))
    field.reject("must not have leading zeros");
  else if (address.includes(":") && bitsOf(address)?.length === 32)
    field.reject("must not be an IPv4 address written as IPv6");
  else if (network?.address.includes("1", network.prefix.length))
    field.reject("must have no bits set beyond the prefix, as 10.0.0.0/16 has none");
}

/** The server lets a Service or a NetworkPolicy keep what it has, and Endpoints that are left alone. */
function isStored(field: Field): boolean {
  const { root } = field;
  if (!root.old || !root.at("kind").is("Service", "NetworkPolicy", "Endpoints", "EndpointSlice", "Node", "Pod"))
    return false;
  const holds = (place: Field): boolean => place.is(field.value) || [...place.items, ...place.entries].some(holds);
  return holds(root.old);
}

export function cidr(field: Field): void {
  if (!isCidr(field.text)) field.reject("must be a CIDR range such as 10.0.0.0/16");
  else unambiguous(field, field.text);
}

/** An address that traffic can be sent to. */
export function routableAddress(field: Field): void {
  ipAddress(field);
  const bits = bitsOf(field.text) ?? "";
  const special = bits.length === 32 ? /^(0+$|01111111|1010100111111110|1110{21})/ : /^(0+1?$|1111111010|1{8}.{4}0010)/;
  if (special.test(bits)) field.reject("must not be an unspecified, loopback or link-local address");
}

/** Newer fields take only the usual spelling of an address. */
export function isCanonical(text: string): boolean {
  if (isIpv4(text, "strict")) return true;
  const bits = isIpv6(text, "strict") ? bitsOf(text) : undefined;
  if (bits?.length !== 128) return false;
  const full = `:${Array.from(bits.matchAll(/.{16}/g), ([group]) => parseInt(group, 2).toString(16)).join(":")}:`;
  const [zeros] = Array.from(full.matchAll(/:(0:){2,}/g), ([run]) => run).sort((a, b) => b.length - a.length);
  return text === (zeros ? full.replace(zeros, "::") : full).replace(/^:(?!:)|(?<!:):$/g, "");
}

export function cidrOfFamily(family: 4 | 6): FieldRule {
  const test = (text: string): boolean => networkOf(text)?.address.length === (family === 4 ? 32 : 128);
  return (field) => {
    expect(field, {
      test,
      description: `an IPv${String(family)} range such as ${family === 4 ? "10.0.0.0/16" : "fd00::/64"}`,
    });
  };
}

/** A list with at most one address or range of each family. */
export function onePerFamily(field: Field): void {
  const families = field.texts().map((text) => text.includes(":"));
  if (new Set(families).size < families.length) field.fail("may hold one IPv4 and one IPv6 value at most");
}
