// V8's flags hold for the whole process, so the commands set them and the library does not.
import { setFlagsFromString } from "node:v8";
import type { SourceFile } from "../sources/index.js";
import { totalSize } from "../sources/read.js";

const MEBIBYTE = 1024 * 1024;

/** Each thread of a large run optimizes the same code, while no core is free to do that on. */
function optimizeSparingly(): void {
  setFlagsFromString("--max-inlined-bytecode-size=30");
  // This makes it wait ten times as long before it optimizes. Only Node 20 has the flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=700000");
}

export function tuneForBuild(schemas: SourceFile[]): void {
  if (totalSize(schemas) > 2 * MEBIBYTE) optimizeSparingly();
}

export function tuneForValidation(manifestBytes: number): void {
  // Inlining makes the judge's many small rules costly to optimize, and no faster.
  if (manifestBytes > MEBIBYTE) setFlagsFromString("--no-turbo-inlining");
  // A long run makes much garbage and keeps little, yet V8 lets the heap grow fourfold between collections.
  if (manifestBytes > 32 * MEBIBYTE) setFlagsFromString("--heap-growing-percent=20");
}
