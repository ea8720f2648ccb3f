import type { SourceInfo } from "../model/types.js";

/** One file of an input. It is plain data, so that a worker thread can read it. */
export interface SourceFile {
  /** As messages name it: a path as the user would type it, `<stdin>`, or a source and the path inside it. */
  name: string;
  /** A file on disk is read when it is needed, so that a large input is never in memory at once. */
  content: { path: string } | { bytes: Uint8Array };
  size: number;
  /** Named by the user, rather than found in a folder, glob or archive. */
  explicit: boolean;
  source: SourceInfo;
}
