import { randomUUID } from "node:crypto";
import { fstatSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Definition } from "../model/types.js";
import { explainDiskError } from "../output/disk-errors.js";

// References resolve only once every file is parsed. Until then the models of a large input wait in a spool file,
// so that memory does not grow with the input.

/** Parsed definitions, or where a spool holds them. */
export type Spooled = Definition[] | { file: number; position: number; length: number };

/**
 * A temporary file with no name, so that not even a killed run leaves it behind. Nothing where none can be made, as in
 * a read-only container: the models then stay in memory.
 */
export function openSpool(): number | undefined {
  const path = join(tmpdir(), `crd-gen-${randomUUID()}`);
  try {
    const spool = openSync(path, "ax+", 0o600);
    unlinkSync(path);
    return spool;
  } catch {
    return undefined;
  }
}

/** Only one thread writes to a spool. Any may read from it. */
export function spool(definitions: Definition[], file: number | undefined): Spooled {
  if (file === undefined) return definitions;
  const bytes = serialize(definitions);
  const position = fstatSync(file).size;
  try {
    writeFileSync(file, bytes);
  } catch (error) {
    throw explainDiskError(error, tmpdir());
  }
  return { file, position, length: bytes.length };
}

export function readSpooled(spooled: Spooled): Definition[] {
  if (Array.isArray(spooled)) return spooled;
  const bytes = Buffer.allocUnsafe(spooled.length);
  readSync(spooled.file, bytes, 0, spooled.length, spooled.position);
  return deserialize(bytes) as Definition[];
}
