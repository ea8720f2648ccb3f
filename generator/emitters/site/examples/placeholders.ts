import { matches } from "../../../../runtime/pattern.js";
import type { Constraints } from "../../../model/types.js";
import { programOf, textsMatching } from "./pattern-text.js";

const LONGEST_PLACEHOLDER = 4096;

/** By format, without its dashes. Addresses are from the ranges kept for documentation. */
const BY_FORMAT = new Map(
  Object.entries({
    bsonobjectid: "0123456789abcdef01234567",
    byte: "ZXhhbXBsZQ==",
    cidr: "10.0.0.0/16",
    creditcard: "4111111111111111",
    date: "2030-01-01",
    datetime: "2030-01-01T00:00:00Z",
    duration: "1h",
    email: "user@example.com",
    hexcolor: "#336699",
    hostname: "example.com",
    ipv4: "192.0.2.1",
    ipv4cidr: "10.0.0.0/16",
    ipv6: "2001:db8::1",
    ipv6cidr: "2001:db8::/64",
    isbn: "9780000000002",
    isbn10: "0000000000",
    isbn13: "9780000000002",
    mac: "00:00:5e:00:53:01",
    rgbcolor: "rgb(51,102,153)",
    ssn: "000-00-0000",
    uri: "https://example.com",
    url: "https://example.com",
    uuid: "00000000-0000-4000-8000-000000000000",
    uuid3: "00000000-0000-3000-8000-000000000000",
    uuid4: "00000000-0000-4000-8000-000000000000",
    uuid5: "00000000-0000-5000-8000-000000000000",
  }),
);

/** By how the field's name ends, in kebab case. */
const BY_NAME: [RegExp, string][] = [
  [/(^|-)email(-address)?$/, "user@example.com"],
  [/(^|-)(url|uri)$/, "https://example.com"],
  [/(^|-)cidr(-block|-range)?$/, "10.0.0.0/16"],
  [/(^|-)ip(-address)?$/, "192.0.2.1"],
  [/(^|-)(host|hostname|host-name|domain|domain-name|dns-name|fqdn)$/, "example.com"],
  [/^api-version$/, "example.com/v1"],
  [/^kind$/, "Example"],
  [/^protocol$/, "TCP"],
];

const NUMBERS_BY_NAME: [RegExp, number][] = [
  [/(^|-)port$/, 8080],
  [/(^|-)host-bits$/, 8],
];

/** Tried against a pattern before a text is made up from it. */
const FAMILIAR = [
  "example",
  "example.com",
  "example.com/example",
  "Example",
  "EXAMPLE",
  "/example",
  "https://example.com",
  "user@example.com",
  "1.0.0",
  "v1.0.0",
  "1h",
  "1Gi",
  "192.0.2.1",
  "10.0.0.0/16",
];

function kebabCase(name: string): string {
  const words = name.match(/[A-Z]{2,}s(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z\d]+/g) ?? ["value"];
  return words.join("-").toLowerCase();
}

/** Strings within the constraints, the most telling first. Each `variant` above zero gives different ones. */
export function* stringsFor(name: string, constraints: Constraints, variant: number): Generator<string, void> {
  const { pattern, minLength = 0, maxLength = Infinity } = constraints;
  if (minLength > LONGEST_PLACEHOLDER) return;
  for (const text of stringsToTry(kebabCase(name), constraints, variant)) {
    const { length } = [...text];
    const fitsPattern = pattern === undefined || matches(programOf(pattern), text);
    if (length >= minLength && length <= maxLength && fitsPattern) yield text;
  }
}

function* stringsToTry(name: string, constraints: Constraints, variant: number): Generator<string, void> {
  const { format = "", pattern, minLength = 0, maxLength = Infinity } = constraints;
  const numbered = (text: string): string => (variant === 0 ? text : `${text}-${variant + 1}`);
  const formatted = BY_FORMAT.get(format.replaceAll("-", ""));
  if (formatted) yield formatted.replace(/\d+/, (digits) => (variant ? String(Number(digits) + variant) : digits));

  const byName = BY_NAME.find(([ending]) => ending.test(name));
  if (byName) yield numbered(byName[1]);
  yield numbered(`my-${name}`).padEnd(minLength, "x");
  yield numbered("example").padEnd(minLength, "x").slice(0, maxLength);
  if (pattern === undefined) return;

  if (variant === 0) yield* FAMILIAR;
  yield* textsMatching(pattern, Math.max(minLength, 1), variant);
  yield "";
}

/** Numbers within the constraints, the plainest first. */
export function numbersFor(name: string, constraints: Constraints, isInteger: boolean, variant: number): number[] {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf } = constraints;
  const step = multipleOf ?? 1;
  const usual = NUMBERS_BY_NAME.find(([ending]) => ending.test(kebabCase(name)))?.[1] ?? step;
  const [lowest, highest] = [Math.ceil(minimum / step) * step, Math.floor(maximum / step) * step];
  const fits = (value: number): boolean =>
    (exclusiveMinimum ? value > minimum : value >= minimum) &&
    (exclusiveMaximum ? value < maximum : value <= maximum) &&
    (isInteger ? Number.isInteger(value) : Number.isFinite(value));
  const offset = variant * step;
  const upward = [usual, lowest, lowest + step, 2 * step, 10 * step].map((value) => value + offset);
  const downward = [highest, highest - step].map((value) => value - offset);
  // Adding zero turns -0 into 0.
  return [...upward, ...downward, (minimum + maximum) / 2].filter(fits).map((value) => value + 0);
}
