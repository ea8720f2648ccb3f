/** The emitter of the API reference. */
export const SITE_EMITTER = "site";

/** A file in memory. Its path is relative to the output folder, with `/` between segments. */
export interface GeneratedFile {
  path: string;
  content: string;
  /** The name of the emitter that made it, which the pipeline fills in for the record. */
  emitter?: string;
  /** It is laid out as crd-gen lays out its own modules, which lets Prettier take short cuts. */
  isRegular?: true;
  /** It is a copy of our runtime, in which only top-level statements start a line with a word. Prettier is kept off it. */
  isVerbatim?: true;
}
