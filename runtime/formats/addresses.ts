import type { Part } from "../validate/part.js";
import { formatCheck } from "./format.js";

/** Whether a number in an address may start with zeros. The server allows them for `ipv4` and `cidr`, not for `ipv6`. */
type Zeros = "padded" | "strict";

const MAC = /^(?:[\da-f]{2}([:-])[\da-f]{2}(?:\1[\da-f]{2})+|[\da-f]{4}(?:\.[\da-f]{4})+)$/i;
const MAC_DIGITS = [12, 16, 40];

export const addressFormats: Part = {
  check: formatCheck,
  formats: {
    ipv4: {
      expected: "an IPv4 address such as 10.0.0.1",
      custom: (text) => text.includes(".") && (isIpv4(text, "padded") || isIpv6(text, "padded")),
      plain: (text) => isIpv4(text, "strict"),
    },
    ipv6: { expected: "an IPv6 address such as fd00::1", custom: (text) => isIpv6(text, "strict") },
    cidr: { expected: "a CIDR range such as 10.0.0.0/16", custom: isCidr },
    mac: {
      expected: "a MAC address such as 00:1a:2b:3c:4d:5e",
      custom: (text) => MAC.test(text) && MAC_DIGITS.includes(text.replace(/[:.-]/g, "").length),
    },
  },
};

export function isCidr(text: string): boolean {
  const [, address = "", bits] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  return isIpv4(address, "padded") ? Number(bits) <= 32 : isIpv6(address, "padded") && Number(bits) <= 128;
}

export function isIpv4(text: string, zeros: Zeros): boolean {
  const octet = zeros === "padded" ? /^\d+$/ : /^(?:0|[1-9]\d*)$/;
  const octets = text.split(".");
  return octets.length === 4 && octets.every((digits) => octet.test(digits) && Number(digits) <= 255);
}

export function isIpv6(text: string, zeros: Zeros): boolean {
  const tailStart = text.lastIndexOf(":") + 1;
  const endsInIpv4 = tailStart > 0 && isIpv4(text.slice(tailStart), zeros);
  const halves = (endsInIpv4 ? `${text.slice(0, tailStart)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => (half ? half.split(":") : []));
  const group = zeros === "padded" ? /^(?=.)0*[\da-f]{0,4}$/i : /^[\da-f]{1,4}$/i;
  const hasRightCount = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return hasRightCount && groups.every((digits) => group.test(digits));
}
