import { isIpv4, isIpv6 } from "../../formats/addresses.js";
import { scanCost } from "../budget.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { fail, sizeOf, type Opaque } from "../values.js";

/** Its `value` is the canonical text. */
export interface Ip extends Opaque {
  /** A character for each bit: 32 or 128 of them. */
  bits: string;
}

const LONGEST_ADDRESS = 45;

function toBits(groups: string[], radix: number, width: number): string {
  return groups.map((group) => parseInt(group, radix).toString(2).padStart(width, "0")).join("");
}

function ipv6Bits(text: string): string {
  const halves = text.split("::").map((half) => half.split(":").filter(Boolean));
  const [head = "", tail = ""] = halves.map((groups) =>
    groups.map((group) => (group.includes(".") ? toBits(group.split("."), 10, 8) : toBits([group], 16, 16))).join(""),
  );
  return head + tail.padStart(128 - head.length, "0");
}

/** The server refuses zones, and IPv4 addresses dressed as IPv6. */
export function parseIp(text: string): Ip | undefined {
  if (text.length > LONGEST_ADDRESS) return undefined;
  if (isIpv4(text, "strict")) return ipOf(toBits(text.split("."), 10, 8));
  const bits = isIpv6(text, "strict") ? ipv6Bits(text) : undefined;
  return bits && !/^0{80}1{16}/.test(bits) ? ipOf(bits) : undefined;
}

export function ipOf(bits: string): Ip {
  const groups = (size: RegExp, radix: number): string[] =>
    Array.from(bits.matchAll(size), ([group]) => parseInt(group, 2).toString(radix));
  const value = bits.length === 32 ? groups(/.{8}/g, 10).join(".") : abbreviate(groups(/.{16}/g, 16).join(":"));
  return { type: "IP", value, bits };
}

/** The first of the longest runs of zeros becomes `::`. */
function abbreviate(address: string): string {
  const [longest] = [...address.matchAll(/(^|:)0(:0)+(:|$)/g)].sort(
    ([left], [right]) => right.replaceAll(":", "").length - left.replaceAll(":", "").length,
  );
  return longest ? `${address.slice(0, longest.index)}::${address.slice(longest.index + longest[0].length)}` : address;
}

export function ip(text: string): Ip {
  return parseIp(text) ?? fail("not an IP address, such as 10.0.0.1 or fd00::1");
}

function isUnspecified({ bits }: Ip): boolean {
  return !bits.includes("1");
}

function isLoopback({ value }: Ip): boolean {
  return value.startsWith("127.") || value === "::1";
}

function isLinkLocalUnicast({ value }: Ip): boolean {
  return /^(169\.254\.|fe[89ab]\w:)/.test(value);
}

function isGlobalUnicast(address: Ip): boolean {
  const isMulticast = address.bits.startsWith(address.bits.length === 32 ? "1110" : "11111111");
  const isLocal = isUnspecified(address) || isLoopback(address) || isLinkLocalUnicast(address);
  return !isMulticast && !isLocal && address.value !== "255.255.255.255";
}

export const celIp: CelPart = {
  celLibrary: {
    functions: {
      "ip(string)": { run: ip, cost: firstArgumentCost },
      "isIP(string)": { run: (text: string) => parseIp(text) !== undefined, cost: firstArgumentCost },
      "ip.isCanonical(string)": {
        run: (text: string) => ip(text).value === text,
        cost: (text: string) => scanCost(2 * sizeOf(text)),
      },
      "string(IP)": ({ value }: Ip) => value,
      "IP.family()": ({ bits }: Ip) => (bits.length === 32 ? BigInt(4) : BigInt(6)),
      "IP.isUnspecified()": isUnspecified,
      "IP.isLoopback()": isLoopback,
      "IP.isLinkLocalMulticast()": ({ value }: Ip) => /^(224\.0\.0\.|ff\w2:)/.test(value),
      "IP.isLinkLocalUnicast()": isLinkLocalUnicast,
      "IP.isGlobalUnicast()": isGlobalUnicast,
    },
  },
};
