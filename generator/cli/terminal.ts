// Messages quote names and paths from users' files, so they are printed through these.
import { printableLines } from "../base/printable.js";

export function say(message: string): void {
  console.log(printableLines(message));
}

export function sayAside(message: string): void {
  console.error(printableLines(message));
}
