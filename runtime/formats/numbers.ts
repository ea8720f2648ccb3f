import type { Part } from "../validate/part.js";
import { formatCheck } from "./format.js";

/** The first digits of each issuer's cards, and the lengths that they have. */
const CARD_ISSUERS: [prefix: RegExp, lengths: number[]][] = [
  [/^4/, [13, 16]],
  [/^(?:5[1-5]|6011|65|35)/, [16]],
  [/^(?:3[47]|2131|1800)/, [15]],
  [/^3(?:0[0-5]|[68])/, [14]],
];

export const registeredNumberFormats: Part = {
  check: formatCheck,
  formats: {
    isbn: { expected: "an ISBN", custom: (text) => isIsbn10(text) || isIsbn13(text) },
    isbn10: { expected: "an ISBN of 10 digits", custom: isIsbn10 },
    isbn13: { expected: "an ISBN of 13 digits", custom: isIsbn13 },
    creditcard: { expected: "a credit card number", custom: isCardNumber },
    ssn: {
      expected: "a social security number such as 123-45-6789",
      custom: (text) => /^\d{3}[- ]\d\d[- ]\d{4}$/.test(text),
    },
  },
};

function checksum(digits: string, weigh: (digit: number, index: number) => number): number {
  return digits.split("").reduce((sum, digit, index) => sum + weigh(digit === "X" ? 10 : Number(digit), index), 0);
}

function withoutSeparators(text: string): string {
  return text.replace(/[\t\n\f\r -]/g, "");
}

function isIsbn10(text: string): boolean {
  const digits = withoutSeparators(text);
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = withoutSeparators(text);
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, index) => digit * (index % 2 ? 3 : 1)) % 10 === 0;
}

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  if (!CARD_ISSUERS.some(([prefix, lengths]) => prefix.test(digits) && lengths.includes(digits.length))) return false;
  // Luhn's check: every second digit from the right counts as the digit sum of its double.
  const luhn = (digit: number, index: number): number =>
    (digits.length - index) % 2 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return checksum(digits, luhn) % 10 === 0;
}
