import type { GenerateOptions } from "../emitters/kit/options.js";
import type { LoadOptions } from "../model/selection.js";
import type { WriteOptions } from "../output/options.js";
import type { EmitterSource } from "./emitters.js";

/** One output folder, from flags or from `crd-gen.yaml`. */
export interface OutputOptions
  extends LoadOptions, GenerateOptions, Omit<WriteOptions, "contents" | "owner" | "formerOwners"> {
  out: string;
  /** Emitters of your own, whose files join the output. */
  emitters?: EmitterSource[] | undefined;
  /** Also writes an API reference. */
  docs?: { out: string; markdown?: boolean | undefined } | undefined;
}
