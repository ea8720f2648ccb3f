// A change as the lines of a diff, which the text and the Markdown report share.
import { structuredPatch } from "diff";
import { printJson } from "../../../runtime/json.js";
import { toYaml } from "../../../runtime/yaml/write.js";
import { count } from "../../base/wording.js";
import type { FieldChange, ObjectChange, Plan } from "../../plan/types.js";
import { loggable, subjectOf } from "../findings/reporter.js";

const LONGEST_INLINE = 100;
const MOST_EDITS = 2000;

/** Such as `Deployment shop/web (prod, HelmRelease shop/web)`. */
export function titleOfChange(change: ObjectChange): string {
  const { cluster, build } = change;
  const goesWithoutSaying = cluster === "in-cluster" || build?.endsWith(cluster ?? "");
  const where = [goesWithoutSaying ? undefined : cluster, build].filter(Boolean).join(", ");
  return subjectOf(change) + (where && ` (${where})`);
}

/** Each starts with `+`, `-` or a space, and is safe to print. */
export function linesOfFields(fields: FieldChange[]): string[] {
  return fields.flatMap(linesOfField).map(loggable);
}

function linesOfField({ field, before, after }: FieldChange): string[] {
  const values = [before, after];
  const isShort = (value: unknown): boolean =>
    printJson(value).length <= LONGEST_INLINE && !(typeof value === "string" && value.includes("\n"));
  if (values.every((value) => value === undefined || isShort(value))) {
    return values.flatMap((value, index) =>
      value === undefined ? [] : `${index ? "+" : "-"} ${field}: ${printJson(value)}`,
    );
  }
  const [first = "", second = ""] = values.map((value) =>
    value === undefined ? "" : typeof value === "string" ? value.replace(/\n?$/, "\n") : blockOf(value),
  );
  const hunks = structuredPatch("", "", first, second, "", "", { context: 2, maxEditLength: MOST_EDITS })?.hunks;
  if (!hunks?.length)
    return [`  ${field}: ${hunks ? "changed in what is hidden, or in its last line break" : "rewritten"}`];
  return [
    `  ${field}:`,
    ...hunks.flatMap(({ lines }, index) => [
      ...(index > 0 ? ["    …"] : []),
      ...lines.map((line) => `${line[0]}   ${line.slice(1)}`),
    ]),
  ];
}

/** `toYaml` takes only objects, so the value is written under a key that is then cut off. */
function blockOf(value: unknown): string {
  return toYaml({ value })
    .replace(/^value:\s?/, "")
    .replace(/^ {2}/gm, "");
}

/** Such as `1 to create, 0 to update, 2 to delete; 1 change destroys something.` */
export function countChanges({ changes, account }: Pick<Plan, "changes" | "account">): string {
  const isPartial = account.unreadable + account.failedBuilds + account.unavailable > 0;
  const caveat = isPartial ? " in what could be read and built" : "";
  if (changes.length === 0) return `No changes${caveat}.`;
  const counts = ["create", "update", "delete"].map(
    (wanted) => `${changes.filter(({ action }) => action === wanted).length} to ${wanted}`,
  );
  const destructive = changes.filter(({ destroys }) => destroys).length;
  return `${counts.join(", ")}${caveat}${destructive > 0 ? `; ${count(destructive, "change destroys", "changes destroy")} something` : ""}.`;
}
