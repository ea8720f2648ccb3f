// Only a sentence that opens with the word counts: prose also lists DEPRECATED among enum values and speaks of other
// things that are deprecated, or will be.
const NOTICE =
  /^(?:[[(*]+(?:\w+, )?deprecated\b|deprecated(?:[.:!,]|$| in favou?r)|this (?:field|parameter|property|api) (?:is|has been) deprecated)/i;
const NAMED_NOTICE = /^`?(\w+)`? is deprecated/i;
const ADVICE = /\b(?:use|instead|in favou?r of|replaced|removed|no longer|recommend)\b/i;

/** What a description says of its subject's deprecation: advice when it gives some, and nothing when it is current. */
export function deprecationIn(description: string | undefined, name: string): string | undefined {
  if (!description || !/deprecated/i.test(description)) return undefined;
  const sentences = description.split(/(?<=[.!])\s+|\n(?=\s*deprecated:)/i).map((text) => text.trim());
  const start = sentences.findIndex((sentence) => NOTICE.test(sentence) || isNamedIn(sentence, name));
  if (start < 0) return undefined;
  const advice = sentences.slice(start, start + 2).filter((sentence) => ADVICE.test(sentence));
  const text = advice.join(" ").replace(/\s+/g, " ");
  return text.replace(/^deprecated[:,] (.)/i, (_notice, first: string) => first.toUpperCase()) || "It may be removed.";
}

/** Descriptions taken from Terraform spell the field's name in snake case. */
function isNamedIn(sentence: string, name: string): boolean {
  return NAMED_NOTICE.exec(sentence)?.[1]?.replaceAll("_", "").toLowerCase() === name.toLowerCase();
}
