import { work } from "../budget.js";
import { order } from "../compare.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { fail, type Opaque } from "../values.js";

/** Build metadata is dropped, as it plays no part in comparisons. */
interface Semver extends Opaque {
  numbers: [major: bigint, minor: bigint, patch: bigint];
  prerelease: (bigint | string)[];
}

const SHAPE = /^((\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?)(?:\+([\dA-Za-z.-]+))?$/;

/** Undefined for an empty identifier, a leading zero, or a number beyond 64 bits. */
function parseIdentifier(text: string): bigint | string | undefined {
  if (/\D/.test(text)) return text;
  return /^(0|[1-9]\d{0,19})$/.test(text) && BigInt(text) < BigInt(2) ** BigInt(64) ? BigInt(text) : undefined;
}

/** Drops a `v` and leading zeros, and fills in missing numbers. */
function normalize(text: string): string {
  const [major = "", minor = "0", patch = "0", ...rest] = text.replace(/^v/, "").split(".");
  const parts = [major, minor, [patch, ...rest].join(".")];
  return parts.map((part) => (part.length > 1 ? part.replace(/^0*/, "").replace(/^(?!\d)/, "0") : part)).join(".");
}

function parse(text: string, shouldNormalize = false): Semver | undefined {
  const [, value, core, suffix, build] = SHAPE.exec(shouldNormalize ? normalize(text) : text) ?? [];
  if (!value || !core || build?.split(".").includes("")) return undefined;
  const numbers = core.split(".").map(parseIdentifier);
  const prerelease = suffix?.split(".").map(parseIdentifier) ?? [];
  if (numbers.includes(undefined) || prerelease.includes(undefined)) return undefined;
  return { type: "Semver", value, numbers, prerelease } as Semver;
}

function compareIdentifiers(left: (bigint | string)[], right: (bigint | string)[]): number {
  work(left.length);
  for (const [index, mine] of left.entries()) {
    const theirs = right[index];
    if (theirs === undefined) return 1;
    if (typeof mine !== typeof theirs) return typeof mine === "bigint" ? -1 : 1;
    if (mine !== theirs) return order(mine, theirs);
  }
  return order(left.length, right.length);
}

function compareTo(left: Semver, right: Semver): bigint {
  const isRelease = ({ prerelease }: Semver): boolean => prerelease.length === 0;
  return BigInt(
    compareIdentifiers(left.numbers, right.numbers) ||
      order(isRelease(left), isRelease(right)) ||
      compareIdentifiers(left.prerelease, right.prerelease),
  );
}

function semver(text: string, shouldNormalize?: boolean): Semver {
  return parse(text, shouldNormalize) ?? fail("not a semantic version, such as 1.2.3");
}

function isSemver(text: string, shouldNormalize?: boolean): boolean {
  return parse(text, shouldNormalize) !== undefined;
}

export const celSemver: CelPart = {
  celLibrary: {
    functions: {
      "semver(string)": { run: semver, cost: firstArgumentCost },
      "semver(string, bool)": { run: semver, cost: firstArgumentCost },
      "isSemver(string)": { run: isSemver, cost: firstArgumentCost },
      "isSemver(string, bool)": { run: isSemver, cost: firstArgumentCost },
      "Semver.major()": ({ numbers }: Semver) => BigInt.asIntN(64, numbers[0]),
      "Semver.minor()": ({ numbers }: Semver) => BigInt.asIntN(64, numbers[1]),
      "Semver.patch()": ({ numbers }: Semver) => BigInt.asIntN(64, numbers[2]),
      "Semver.compareTo(Semver)": compareTo,
      "Semver.isLessThan(Semver)": (left: Semver, right: Semver) => compareTo(left, right) < 0,
      "Semver.isGreaterThan(Semver)": (left: Semver, right: Semver) => compareTo(left, right) > 0,
    },
  },
};
