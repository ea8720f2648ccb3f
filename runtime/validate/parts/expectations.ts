import { isCidr, isIpv4, isIpv6 } from "../../formats/addresses.js";
import type { Part } from "../part.js";

const EXPECTED = {
  cidr: "a CIDR range such as 10.0.0.0/16",
  "ipv4-cidr": "an IPv4 CIDR range such as 10.0.0.0/16",
  "ipv6-cidr": "an IPv6 CIDR range such as fd00::/64",
  "ip-range": "an IP range such as 10.0.0.0/16",
};

/** What a controller needs of a string that the schema leaves free. */
export const expectations: Part = {
  check: ({ expects }) =>
    expects &&
    ((value, run) => {
      if (typeof value !== "string" || value === "") return true;
      const isRightFamily = expects === "cidr" || value.includes(":") === (expects === "ipv6-cidr");
      if (expects === "ip-range" ? isBrokenRange(value) : !isRightFamily || !isCidr(value))
        run?.report("warning", "Invalid", `should be ${EXPECTED[expects]}${run.got(value)}`);
      return true;
    }),
};

/** Whether a text is written as an address or a range, and is neither. A name, or a size such as `/24`, is not. */
function isBrokenRange(text: string): boolean {
  const isNumeric = /^(?:\d+\.[\d.]*|[\da-f]*:[\da-f:.]*)(?:\/\d*)?$/i.test(text);
  return isNumeric && !isCidr(text) && !isIpv4(text, "padded") && !isIpv6(text, "padded");
}
