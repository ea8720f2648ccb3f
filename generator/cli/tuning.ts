// V8's flags hold for the whole process, so the commands set them and the library does not.
import { setFlagsFromString } from "node:v8";
import type { SourceFile } from "../sources/index.js";
import { totalSize } from "../sources/read.js";

const MEBIBYTE = 1024 * 1024;

/** Each thread of a large build optimizes the same recursive printers, while no core is free to do that on. */
export function tuneForBuild(schemas: SourceFile[]): void {
  if (totalSize(schemas) <= 2 * MEBIBYTE) return;
  setFlagsFromString("--no-turbo-inlining");
  // This makes it wait ten times as long before it optimizes. Only Node 20 has the flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=700000");
}

/** A long run makes much garbage and keeps little, yet V8 lets the heap grow fourfold between collections. */
export function tuneForValidation(manifestBytes: number): void {
  if (manifestBytes > 4 * MEBIBYTE) setFlagsFromString("--heap-growing-percent=20");
}
