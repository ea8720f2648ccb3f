// Saves the config and its lock as one change, and never over someone else's.
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../base/errors.js";
import { valueAt } from "../base/values.js";
import { removeFile, saveFiles } from "../output/save.js";
import { Workspace } from "../output/workspace.js";
import { type Lock, type Pin, pinsIn, printLock, readLock } from "./lock.js";
import { type ConfigEdit, YamlFile } from "./yaml-file.js";

/** Lies beside the lock while both files change. If the run is killed, it tells the next which pins the config has. */
interface Journal {
  version: 1;
  /** The lock before and after. */
  from: string;
  to: string;
  edits: ConfigEdit[];
}

/** The lock of a config, with what a killed update had still to write to it. */
export function currentLock(config: YamlFile): Lock {
  const lock = readLock(config.path);
  if (!existsSync(journalOf(lock))) return lock;
  const { from, to, edits } = readJournal(journalOf(lock));
  const isDue = from === printLock(lock.pins) && edits.every(({ path, value }) => valueAt(config.data, path) === value);
  return isDue ? { ...lock, pins: pinsIn(new YamlFile(journalOf(lock), to)) } : lock;
}

/** `config` and `lock` are as they were read. */
export function saveProject(config: YamlFile, lock: Lock, pins: Map<string, Pin>, edits: ConfigEdit[] = []): void {
  const [before, to, journal] = [printLock(lock.pins), printLock(pins), journalOf(lock)];
  if (edits.length === 0 && to === before && !existsSync(journal)) return;
  const { text } = config.edited(edits);
  const workspace = new Workspace(dirname(config.path));
  try {
    const now = new YamlFile(config.path);
    const lockNow = printLock(currentLock(now).pins);
    // Another run may have made the same pins, which is no conflict.
    if (now.text !== config.text || (lockNow !== before && lockNow !== to)) {
      throw new InputError("it or its lock changed while crd-gen was running, so nothing was written", {
        file: config.name,
        hint: "Run again.",
      });
    }
    const saveLock = (next: string): void => {
      if (printLock(readLock(config.path).pins) !== next) saveFiles([{ path: lock.path, text: next }]);
    };
    if (edits.length > 0) {
      // An earlier journal is carried out before this one takes its place.
      saveLock(lockNow);
      saveFiles([{ path: journal, text: JSON.stringify({ version: 1, from: lockNow, to, edits } satisfies Journal) }]);
      saveFiles([{ path: config.path, text }]);
    }
    saveLock(to);
    removeFile(journal);
  } finally {
    workspace.release();
  }
}

function journalOf({ path }: Lock): string {
  return `${path}.pending`;
}

function readJournal(path: string): Journal {
  try {
    const journal = JSON.parse(readFileSync(path, "utf8")) as Journal;
    if (journal.version === 1 && Array.isArray(journal.edits)) return journal;
  } catch {
    // It is refused below.
  }
  throw new InputError("is not what an interrupted `crd-gen update` leaves", {
    file: path,
    hint: "Delete it, and restore the config and the lock from version control.",
  });
}
