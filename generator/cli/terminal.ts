// Messages quote names and paths from users' files, so they are printed through these.
import { printableLines } from "../base/printable.js";

export function logStdout(message: string): void {
  console.log(printableLines(message));
}

export function logStderr(message: string): void {
  console.error(printableLines(message));
}

/** Writes a report, and waits for a slow reader. One that has gone away changes nothing: the exit code needs every result. */
export function print(report: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(report, () => resolve()));
}
