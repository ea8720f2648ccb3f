import { fingerprint } from "../../objects.js";
import type { SchemaNode } from "../../schema.js";
import { INTEGER, jsonTypeOf } from "../keywords.js";
import type { Check, Flavor, Part } from "../part.js";
import type { Compiler } from "../reader.js";
import { suggestion } from "../run.js";

const LONGEST_ENUM_SHOWN = 20;

export const enums: Part = { enumCheck };

function enumCheck({ enum: members }: SchemaNode, { flavor }: Compiler): Check | undefined {
  if (!members?.length) return undefined;
  const scalars = new Set<unknown>(members);
  const words = members.filter((member): member is string => typeof member === "string");
  return (value, run) => {
    if (value === null ? flavor !== "custom" && scalars.has(null) : scalars.has(value)) return true;
    if (value === null ? flavor === "builtin" : isAlike(value, members, flavor)) return true;
    if (!run) return false;
    const shown = members.slice(0, LONGEST_ENUM_SHOWN).map((member) => JSON.stringify(member));
    if (members.length > shown.length) shown.push(`or ${String(members.length - shown.length)} more`);
    const demand = `must be ${members.length > 1 ? "one of " : ""}${shown.join(", ")}`;
    return run.report("schema", "NotSupported", demand + run.got(value) + suggestion(value, words, run));
  };
}

/** Whether a value counts as a member of an enum that does not hold that very value. */
function isAlike(value: unknown, members: unknown[], flavor: Flavor): boolean {
  if (typeof value === "object") return members.map(fingerprint).includes(fingerprint(value));
  // Go cannot tell an empty string from an absent one.
  if (typeof value !== "number" && typeof value !== "bigint") return flavor === "builtin" && value === "";
  const number = Number(value);
  if (flavor !== "custom") return members.includes(number);
  // The server converts the value to each member's Go type: 1.5 becomes 1, and 65 becomes "A".
  const isCodePoint = jsonTypeOf(value) === INTEGER && number >= 0 && number <= 0x10ffff;
  return members.includes(Math.trunc(number)) || (isCodePoint && members.includes(String.fromCodePoint(number)));
}
