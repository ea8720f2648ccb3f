import { hash } from "node:crypto";

/** A short fingerprint that notices change. It is no defence against forgery, which the lock file's digests are. */
export function digestOf(content: string | Uint8Array): string {
  return hash("sha256", content, "hex").slice(0, 20);
}
