import { scanCost } from "../budget.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { fail, type Opaque } from "../values.js";
import { ip, ipOf, parseIp, type Ip } from "./ip.js";

interface Cidr extends Opaque {
  /** As written, so it may have bits set beyond the prefix. */
  address: Ip;
  prefix: string;
}

function cidrOf(address: Ip, length: number): Cidr {
  return { type: "CIDR", value: `${address.value}/${String(length)}`, address, prefix: address.bits.slice(0, length) };
}

function parse(text: string): Cidr | undefined {
  const [, written = "", length] = /^([^/]*)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const address = parseIp(written);
  return address && Number(length) <= address.bits.length ? cidrOf(address, Number(length)) : undefined;
}

function cidr(text: string): Cidr {
  return parse(text) ?? fail("not a CIDR range, such as 10.0.0.0/16");
}

function containsIp({ address, prefix }: Cidr, other: Ip | string): boolean {
  const { bits } = typeof other === "string" ? ip(other) : other;
  return bits.length === address.bits.length && bits.startsWith(prefix);
}

function containsCidr(range: Cidr, other: Cidr | string): boolean {
  const { address, prefix } = typeof other === "string" ? cidr(other) : other;
  return prefix.length >= range.prefix.length && containsIp(range, address);
}

function masked({ address, prefix }: Cidr): Cidr {
  return cidrOf(ipOf(prefix.padEnd(address.bits.length, "0")), prefix.length);
}

function prefixBytes({ prefix }: Cidr): number {
  return Math.ceil(prefix.length / 8);
}

function ipCost(range: Cidr, other: Opaque | string): number {
  return scanCost(2 * prefixBytes(range)) + (typeof other === "string" ? firstArgumentCost(other) : 0);
}

function cidrCost(range: Cidr, other: Cidr | string): number {
  return ipCost(range, other) + scanCost(prefixBytes(range)) + 1;
}

export const celCidr: CelPart = {
  celLibrary: {
    functions: {
      "cidr(string)": { run: cidr, cost: firstArgumentCost },
      "isCIDR(string)": { run: (text: string) => parse(text) !== undefined, cost: firstArgumentCost },
      "string(CIDR)": ({ value }: Cidr) => value,
      "CIDR.containsIP(IP)": { run: containsIp, cost: ipCost },
      "CIDR.containsIP(string)": { run: containsIp, cost: ipCost },
      "CIDR.containsCIDR(CIDR)": { run: containsCidr, cost: cidrCost },
      "CIDR.containsCIDR(string)": { run: containsCidr, cost: cidrCost },
      "CIDR.ip()": ({ address }: Cidr) => address,
      "CIDR.masked()": masked,
      "CIDR.prefixLength()": ({ prefix }: Cidr) => BigInt(prefix.length),
    },
  },
};
