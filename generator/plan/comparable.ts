// Two versions of an object, without the differences that applying one over the other would not make.
import { withDefaults } from "../../runtime/defaults/index.js";
import { lastAppliedOf } from "../../runtime/apply/ownership.js";
import { getOwn, isObject, without, type PlainObject } from "../../runtime/objects.js";
import { leavesOf, mapAt, mapLeaves, textAt, valueAt } from "../base/values.js";
import { dataOf } from "../manifests/secrets.js";
import type { Manifest } from "../manifests/types.js";

const RANDOM_PART = "(random)";
/** A certificate and a time are each one word, as some of their characters agree between two renderings by chance. */
const WORDS = /-----BEGIN[^]*?-----END[A-Z ]*-----|\d{4}-\d\d-\d\d[T ][\d:.]+|[\w+/=]+|[^]/g;

/** Whether an object was read from a cluster, and so holds much that no one applied. */
export function isFromCluster({ object }: Manifest): boolean {
  return ["uid", "resourceVersion", "managedFields"].some((key) => key in mapAt(object, "metadata"));
}

/** `marksRandom` has each chart rendered once more, to put a mark in the place of what it makes at random. */
export async function comparable(
  old: Manifest,
  next: Manifest,
  marksRandom = false,
): Promise<[PlainObject, PlainObject]> {
  const prepared = (each: Manifest): Promise<PlainObject> =>
    marksRandom ? withRandomMarked(each) : Promise.resolve(decoded(each.object));
  const [before, after] = await Promise.all([prepared(old), prepared(next)]);
  const isSameNamespace = old.namespace === next.namespace || isFromCluster(old) || next.namespace === "";
  const trimmed = (object: PlainObject): PlainObject => ({
    ...without(object, "status"),
    metadata: without(mapAt(object, "metadata"), ...(isSameNamespace ? ["namespace"] : [])),
  });
  const [first, second] = [trimmed(before), trimmed(after)];
  if (!isFromCluster(old) || isFromCluster(next)) return [first, second];
  // Only what is applied now, or was applied last time, is compared, and in the form that the server gives it.
  const applied = lastAppliedOf(old.object);
  const shapes = [second, applied && trimmed(decoded(applied))];
  const stored = next.kind === "Secret" ? second : withDefaults(second);
  return [within(first, shapes), within(stored, shapes)] as [PlainObject, PlainObject];
}

/** A Secret with all its values under `data`, as text. */
function decoded(object: PlainObject): PlainObject {
  if (object["kind"] !== "Secret" || object["apiVersion"] !== "v1") return object;
  const entries = Array.from(dataOf(object), ([key, { text }]) => [key, text] as const);
  return { ...without(object, "stringData"), data: Object.fromEntries(entries) };
}

export async function withRandomMarked({ object, renderings }: Manifest): Promise<PlainObject> {
  const [first, second] = ((await renderings?.()) ?? []).map(decoded);
  const marked = new Map<unknown, string>();
  for (const [path, leaf] of leavesOf(first)) {
    const other = valueAt(second, path);
    if (other !== leaf) marked.set(leaf, withoutRandom(String(leaf), String(other)));
  }
  return mapLeaves(decoded(object), (leaf) => marked.get(leaf) ?? leaf) as PlainObject;
}

/** What two renderings of a text share at the start and the end, of each line where they have the same number. */
function withoutRandom(text: string, other: string): string {
  const [lines, otherLines] = [text, other].map((each) => each.split(/\n(?![A-Za-z\d+/=]+\n|\s*-----END)/)) as [
    string[],
    string[],
  ];
  if (lines.length > 1 && lines.length === otherLines.length) {
    return lines.map((line, index) => withoutRandom(line, otherLines[index] ?? "")).join("\n");
  }
  if (text === other) return text;
  const [words, otherWords] = [text, other].map((each): string[] => each.match(WORDS) ?? []) as [string[], string[]];
  const start = words.findIndex((word, index) => word !== otherWords[index]);
  const end = words.findLastIndex((word, index) => word !== otherWords[index - words.length + otherWords.length]);
  // Punctuation may agree by chance.
  const head = words.slice(0, Math.max(start, 0)).join("").replace(/^\W+$/, "");
  return (
    head +
    RANDOM_PART +
    words
      .slice(Math.max(start, end) + 1)
      .join("")
      .replace(/^\W+$/, "")
  );
}

/** A value without the fields that none of some others has. The items of a list all stay. */
function within(value: unknown, shapes: unknown[]): unknown {
  if (Array.isArray(value)) {
    const counterpart = (shape: unknown, index: number): unknown =>
      Array.isArray(shape) && textAt(value[index], "name")
        ? shape.find((item) => textAt(item, "name") === textAt(value[index], "name"))
        : getOwn(shape, index);
    return value.map((item, index) =>
      within(
        item,
        shapes.map((shape) => counterpart(shape, index)),
      ),
    );
  }
  if (!isObject(value) || !shapes.some(isObject)) return value;
  const entries = Object.entries(value).filter(([key]) => shapes.some((shape) => getOwn(shape, key) !== undefined));
  return Object.fromEntries(
    entries.map(([key, inner]) => [
      key,
      within(
        inner,
        shapes.map((shape) => getOwn(shape, key)),
      ),
    ]),
  );
}
