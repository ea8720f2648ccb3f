import { utf8Length } from "../../validate/metadata.js";
import { work } from "../budget.js";
import { CelError, isA, type Slot } from "../values.js";

/** The server's price for visiting all of a value. */
export function traversalCost(value: Slot): number {
  work(typeof value === "string" ? 1 + value.length / 4 : 1);
  if (value instanceof CelError) return 1;
  if (typeof value === "string") return Math.floor(utf8Length(value) * 0.1);
  if (isA(value, "bytes")) return Math.floor(value.value.length * 0.1);
  if (isA(value, "list")) return total(value.items);
  return isA(value, "map") ? total(value.keys().flatMap((key) => [key, value.find(key) ?? null])) : 1;
}

function total(values: Slot[]): number {
  return values.reduce<number>((sum, value) => sum + traversalCost(value), 0);
}
