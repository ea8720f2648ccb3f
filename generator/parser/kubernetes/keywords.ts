import { nearest } from "../../../runtime/suggest.js";
import type { Cursor } from "../cursor.js";

/** Keywords that say what a value is made of. */
const STRUCTURE_KEYWORDS: string[] = ["type", "properties", "additionalProperties", "items", "$ref"];

/** Keywords that describe a schema without restricting its values. */
export const ANNOTATION_KEYWORDS: Set<string> = new Set(
  `description title default nullable deprecated example examples externalDocs readOnly writeOnly discriminator xml
   id $id $schema $comment $anchor $defs definitions contentEncoding contentMediaType`.split(/\s+/),
);

const KNOWN_KEYWORDS = new Set([
  ...STRUCTURE_KEYWORDS,
  ...ANNOTATION_KEYWORDS,
  ...`required enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
      multipleOf minItems maxItems uniqueItems minProperties maxProperties allOf anyOf oneOf not if then else
      additionalItems patternProperties propertyNames dependencies x-kubernetes-preserve-unknown-fields
      x-kubernetes-embedded-resource x-kubernetes-int-or-string x-kubernetes-list-type x-kubernetes-list-map-keys
      x-kubernetes-map-type x-kubernetes-validations x-kubernetes-patch-strategy x-kubernetes-patch-merge-key
      x-kubernetes-group-version-kind x-kubernetes-unions x-kubernetes-selectable-fields`.split(/\s+/),
]);

/** A misspelt keyword would silently loosen the types. Words that resemble no keyword are somebody's extension. */
export function refuseMisspeltKeywords(cursor: Cursor): void {
  for (const word of Object.keys(cursor.mapping())) {
    if (KNOWN_KEYWORDS.has(word)) continue;
    const guess = nearest(word, KNOWN_KEYWORDS);
    const isTypo = guess && guess[0] === word[0]?.toLowerCase() && Math.abs(guess.length - word.length) <= 1;
    if (isTypo) cursor.at(word).fail("is not a schema keyword", `Did you mean "${guess}"?`);
  }
}
