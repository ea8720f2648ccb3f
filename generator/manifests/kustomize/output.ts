import { posix } from "node:path";
import { compareText } from "../../base/order.js";
import { textAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import { outcomeOf } from "../read.js";
import { isManifest, type Manifest, type Outcome } from "../types.js";
import { ORIGIN_NOTE, withoutOriginNote } from "./files.js";
import { WRAPPER } from "./program.js";

/** An object that kustomize printed, and the staged file that it came from or that generated it. A remote one has none. */
export interface Printed {
  manifest: Manifest;
  place: string | undefined;
}

/** What a build printed, in the order of its files, and whatever in that cannot be read. */
export function readOutput(text: string, name: string): { printed: Printed[]; others: Outcome[] } {
  const outcomes = documentsIn(text, name).map((document) => outcomeOf(document, true));
  const printed = outcomes.filter(isManifest).map((manifest) => {
    const place = placeOf(textAt(manifest.object, "metadata", "annotations", ORIGIN_NOTE));
    withoutOriginNote(manifest.object);
    return { manifest, place };
  });
  const keyOf = ({ place, manifest }: Printed): string => `${place}\0${manifest.kind}\0${manifest.name}`;
  return {
    printed: printed.sort((a, b) => compareText(keyOf(a), keyOf(b))),
    others: outcomes.filter((each) => !isManifest(each)),
  };
}

function placeOf(note: string): string | undefined {
  // Nearly every note is one plain line, and there is one for each object.
  const plain = /^path: ([\w./-]+)\n?$/.exec(note)?.[1];
  const value = plain ? undefined : readable(documentsIn(note, ""))[0]?.value;
  // A patch that replaces all of an object's annotations is then named as its origin.
  if (textAt(value, "configuredBy", "kind").endsWith("Transformer")) return undefined;
  const written = plain ?? (textAt(value, "path") || textAt(value, "configuredIn"));
  return written && !textAt(value, "repo") ? posix.join(WRAPPER, written) : undefined;
}
