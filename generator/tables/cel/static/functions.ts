// The functions that a new rule may call, with their types.
import { type CelType, parseType } from "./types.js";

export interface Overload {
  parameters: CelType[];
  result: CelType;
  /** The first release whose server takes it in a new CRD, which is the one after the release that added it. */
  since: number;
}

const NUMBERS = ["int", "uint", "double"];
const ORDERED = [...NUMBERS, "bool", "string", "bytes", "timestamp", "duration"];

const each = (types: string[], signature: string): string =>
  types.map((type) => signature.replaceAll("T", type)).join("\n");

/** A line is names, parameters and a result. A method's name starts with a dot, and its target is its first parameter. */
const SIGNATURES: [since: number, lines: string][] = [
  [
    0,
    `! (bool) bool
    == != (A A) bool
    ${each(ORDERED, "< <= > >= (T T) bool")}
    ${NUMBERS.map((left) => each(NUMBERS, `< <= > >= (${left} T) bool`)).join("\n")}
    ${each(NUMBERS, "+ - * / (T T) T")}
    ${each(["int", "uint"], "% (T T) T")}
    ${each(["int", "double"], "- (T) T")}
    ${each(["string", "bytes", "list<A>", "duration"], "+ (T T) T")}
    + - (timestamp duration) timestamp
    + (duration timestamp) timestamp
    - (timestamp timestamp) duration
    - (duration duration) duration
    in (A list<A>) bool
    in (A map<A,B>) bool
    [] (list<A> int) A
    [] (map<A,B> A) B
    [] [?] (optional<list<A>> int) optional<A>
    [] [?] (optional<map<A,B>> A) optional<B>
    [?] (list<A> int) optional<A>
    [?] (map<A,B> A) optional<B>
    ${each(["string", "bytes", "list<A>", "map<A,B>"], "size .size (T) int")}
    ${each([...NUMBERS, "string", "timestamp", "duration"], "int (T) int")}
    ${each([...NUMBERS, "string"], "uint (T) uint")}
    ${each([...NUMBERS, "string"], "double (T) double")}
    ${each([...ORDERED, "IP", "CIDR"], "string (T) string")}
    ${each(["bool", "string"], "bool (T) bool")}
    ${each(["bytes", "string"], "bytes (T) bytes")}
    ${each(["timestamp", "string", "int"], "timestamp (T) timestamp")}
    ${each(["duration", "string"], "duration (T) duration")}
    dyn (A) dyn
    type (A) type
    matches .matches .contains .startsWith .endsWith (string string) bool
    ${each(["timestamp", "timestamp string"], ".getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek (T) int")}
    ${each(["timestamp", "timestamp string", "duration"], ".getHours .getMinutes .getSeconds .getMilliseconds (T) int")}
    .charAt .substring (string int) string
    .substring (string int int) string
    .indexOf .lastIndexOf (string string) int
    .indexOf .lastIndexOf (string string int) int
    .lowerAscii .upperAscii .trim (string) string
    .replace (string string string) string
    .replace (string string string int) string
    .split .findAll (string string) list<string>
    .split .findAll (string string int) list<string>
    .find (string string) string
    .join (list<string>) string
    .join (list<string> string) string
    ${each(ORDERED, ".isSorted (list<T>) bool")}
    ${each(ORDERED, ".min .max (list<T>) T")}
    ${each([...NUMBERS, "duration"], ".sum (list<T>) T")}
    .indexOf .lastIndexOf (list<A> A) int
    sets.contains sets.equivalent sets.intersects (list<A> list<A>) bool
    optional.of optional.ofNonZeroValue (A) optional<A>
    optional.none () optional<dyn>
    .hasValue (optional<A>) bool
    .value (optional<A>) A
    .or (optional<A> optional<A>) optional<A>
    .orValue (optional<A> A) A
    url (string) URL
    isURL isQuantity (string) bool
    .getScheme .getHost .getHostname .getPort .getEscapedPath (URL) string
    .getQuery (URL) map<string,list<string>>
    quantity (string) Quantity
    sign .asInteger (Quantity) int
    .isInteger (Quantity) bool
    .asApproximateFloat (Quantity) double
    .isGreaterThan .isLessThan (Quantity Quantity) bool
    .compareTo (Quantity Quantity) int
    ${each(["Quantity", "int"], ".add .sub (Quantity T) Quantity")}`,
  ],
  [
    30,
    `.format (string list<dyn>) string
    strings.quote (string) string`,
  ],
  [
    31,
    `ip (string) IP
    cidr (string) CIDR
    isIP isCIDR ip.isCanonical (string) bool
    .family (IP) int
    .isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast (IP) bool
    ${each(["string", "IP"], ".containsIP (CIDR T) bool")}
    ${each(["string", "CIDR"], ".containsCIDR (CIDR T) bool")}
    .ip (CIDR) IP
    .masked (CIDR) CIDR
    .prefixLength (CIDR) int`,
  ],
  [
    32,
    `format.named (string) optional<Format>
    ${each(["dns1123Label", "dns1123Subdomain", "dns1035Label"], "format.T format.TPrefix () Format")}
    format.qualifiedName format.labelValue format.uri format.uuid format.byte format.date format.datetime () Format
    .validate (Format string) optional<list<string>>`,
  ],
  [
    33,
    `.first .last (list<A>) optional<A>
    optional.unwrap .unwrapOpt (list<optional<A>>) list<A>`,
  ],
  [
    34,
    `semver (string) Semver
    semver (string bool) Semver
    isSemver (string) bool
    isSemver (string bool) bool
    .major .minor .patch (Semver) int
    .isGreaterThan .isLessThan (Semver Semver) bool
    .compareTo (Semver Semver) int`,
  ],
  [
    35,
    `.slice (list<A> int int) list<A>
    .flatten (list<dyn>) list<dyn>
    .flatten (list<dyn> int) list<dyn>
    .sort .distinct .reverse (list<A>) list<A>
    lists.range (int) list<int>`,
  ],
];

let overloads: Map<string, Overload[]> | undefined;

export function overloadsOf(name: string): Overload[] {
  if (!overloads) {
    overloads = new Map();
    for (const [since, lines] of SIGNATURES) {
      for (const line of lines.split("\n")) {
        const [names = "", parameters = "", result = ""] = line.trim().split(/ \(|\) /);
        const overload = {
          since,
          parameters: parameters.split(" ").filter(Boolean).map(parseType),
          result: parseType(result),
        };
        for (const one of names.split(" ")) overloads.set(one, [...(overloads.get(one) ?? []), overload]);
      }
    }
  }
  return overloads.get(name) ?? [];
}
