import { perText } from "../../base/memo.js";

// Only a sentence that opens with a notice counts. Prose also lists DEPRECATED among enum values, and speaks of other
// things that are deprecated or will be.
const NOTICE = /^(?:deprecated(?:[.:!,]|$| in favou?r)|this (?:field|parameter|api) (?:is|has been) deprecated)/i;
const NAMED_NOTICE = /^`?(\w+)`? is deprecated/i;
/** Such as `[Deprecated]` or `(Output, Deprecated)`. Further into the text, these mark one value of the field. */
const OPENING_TAG = /^(?:\w+\. )*[[(*]+(?:\w+, )?deprecated\b/i;

const SENTENCE_END = /(?<=[.!])(?<!\b(?:i\.e|e\.g)\.)\s+|\n(?=[^\S\n]*deprecated:)/i;
const ADVICE = /^deprecated:|\b(?:use|instead|in favou?r of|replaced|removed|no longer|recommend)\b/i;

const mentionsDeprecation = perText((text) => /deprecated/i.test(text));

/** What a description says of its subject's deprecation, or nothing when the subject is current. */
export function deprecationIn(description: string | undefined, name: string): string | undefined {
  if (!description || !mentionsDeprecation(description)) return undefined;
  const sentences = description.split(SENTENCE_END).map((sentence) => sentence.replace(/\s+/g, " ").trim());
  const start = OPENING_TAG.test(description)
    ? 0
    : sentences.findIndex((sentence) => NOTICE.test(sentence) || isNamedIn(sentence, name));
  if (start < 0) return undefined;

  const advice = sentences.slice(start, start + 3).filter((sentence) => ADVICE.test(sentence));
  const text = advice.join(" ").replace(/^deprecated[:,] (.)/i, (_notice, first: string) => first.toUpperCase());
  return text || "Avoid it in new manifests.";
}

/** Descriptions taken from Terraform spell the field's name in snake case. */
function isNamedIn(sentence: string, name: string): boolean {
  return NAMED_NOTICE.exec(sentence)?.[1]?.replaceAll("_", "").toLowerCase() === name.toLowerCase();
}
