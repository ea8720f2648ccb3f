import { setFlagsFromString } from "node:v8";

/** Below this, a run ends before V8 has optimized much. */
const LARGE_INPUT_BYTES = 2 * 1024 * 1024;

/**
 * Every thread of a build optimizes the same recursive printers for itself, and inlining makes that compilation cost
 * more than it saves. The flag holds for the whole process, so the command sets it and the library does not.
 */
export function tuneEngineFor(files: { size: number }[]): void {
  if (files.reduce((sum, { size }) => sum + size, 0) > LARGE_INPUT_BYTES) setFlagsFromString("--no-turbo-inlining");
}
