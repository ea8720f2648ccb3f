/** A file in memory. Its path is relative to the output folder, with `/` between segments. */
export interface GeneratedFile {
  path: string;
  content: string;
}
