import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { typeErrors } from "../../support/program.js";
import { ROOT, scratch } from "../../support/project.js";

const PROGRAM = `
import { jsonPatch } from "./runtime/patch.js";
import { getAt, setAt, type Pointer, type PointerEnd } from "./runtime/pointer.js";
import { kindRefTo, refTo } from "./runtime/references.js";
import { condition, isReady } from "./runtime/status.js";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function leadsTo<Expected>(): <Value>(
  pointer: PointerEnd<Widget, Value>,
  ...mismatch: Same<Value, Expected> extends true ? [] : [never]
) => void;

interface Awkward { at?: number; last?: boolean; value: string; path?: string; then?: string; __proto__?: string }
interface Tree { name: string; children?: Tree[] }
type Reference = { "~target"?: "example.com/Gadget" | "core/Secret" } & (
  | { name: string; namespace?: string; external?: never }
  | { external: string; name?: never; namespace?: never }
);
interface Widget {
  apiVersion: "example.com/v1";
  kind: "Widget";
  metadata?: { name?: string; labels?: { [key: string]: string } };
  awkward?: Awkward;
  list?: Awkward[] | null;
  map?: { [key: string]: Awkward };
  open?: { known?: number; [key: string]: unknown };
  openWithAt?: { at?: number; [key: string]: unknown };
  anything?: unknown;
  either?: string | { cat: string } | { dog: number } | number[];
  size?: "small" | "large";
  label?: string;
  note?: string | null;
  tree?: Tree;
  reference?: Reference;
  status?: { conditions?: { type: string; since: number }[] };
}
interface Gadget { apiVersion: "example.com/v2"; kind: "Gadget"; metadata?: { name?: string }; label?: string }

declare const Widget: { pointer: Pointer<Widget> };
declare const Gadget: { pointer: Pointer<Gadget> };
declare const widget: Widget;
declare const gadget: Gadget;
const { pointer } = Widget;

leadsTo<number>()(pointer.awkward.at);
leadsTo<boolean>()(pointer.list.last.last);
leadsTo<string>()(pointer.list.at(0).value);
leadsTo<string>()(pointer.map.at("key").then);
leadsTo<string>()(pointer.awkward.__proto__);
leadsTo<string>()(pointer.metadata.labels.at("team"));
leadsTo<number>()(pointer.open.known);
leadsTo<unknown>()(pointer.open.at("other").at(0));
leadsTo<number>()(pointer.openWithAt.at);
leadsTo<unknown>()(pointer.anything.at("deep"));
leadsTo<number>()(pointer.either.dog);
leadsTo<number>()(pointer.either.at(0));
leadsTo<string | null>()(pointer.note);
leadsTo<Tree>()(pointer.tree.children.at(0).children.last);
leadsTo<string>()(pointer.reference.external);
// @ts-expect-error: proves that leadsTo can fail
leadsTo<string>()(pointer.awkward.at);
// @ts-expect-error: no such field
pointer.awkward.other;
// @ts-expect-error: a map has no fields
pointer.map.key;
// @ts-expect-error: an object has no keys
pointer.tree.at("name");
// @ts-expect-error: a list has no keys
pointer.list.at("0");
// @ts-expect-error: a string has no parts
pointer.label.length;
// @ts-expect-error: the marker is not a field
pointer.reference["~target"];

export const size: "small" | "large" | undefined = getAt(widget, pointer.size);
export const next: Widget = setAt(widget, pointer.list.last, { value: "a" });
// @ts-expect-error: the value may be absent
export const label: string = getAt(widget, pointer.label);
// @ts-expect-error: another kind
getAt(gadget, pointer.label);
// @ts-expect-error: not in the enum
setAt(widget, pointer.size, "huge");

const patch = jsonPatch(Widget).replace(pointer.note, null).copy(pointer.size, pointer.label).remove(pointer.tree);
// @ts-expect-error: another kind
patch.remove(Gadget.pointer.label);
// @ts-expect-error: another kind
patch.add(Gadget.pointer.label, "a");
// @ts-expect-error: the wrong type
patch.replace(pointer.label, 1);
// @ts-expect-error: an unknown field
patch.add(pointer.awkward, { value: "a", other: 1 });
// @ts-expect-error: not every string is a size
patch.move(pointer.label, pointer.size);

declare const untyped: { apiVersion?: string; kind?: string; metadata?: { name?: string } };
export const references: Reference[] = [
  { name: "a" },
  refTo(gadget),
  refTo(untyped),
  refTo({ apiVersion: "v1", kind: "Secret", metadata: { name: "a" } }),
  // @ts-expect-error: the wrong kind
  refTo(widget),
  // @ts-expect-error: the wrong kind
  kindRefTo(widget),
  // @ts-expect-error: the right name in the wrong group
  refTo({ apiVersion: "other.com/v1", kind: "Gadget", metadata: { name: "a" } }),
];
export const mapped: Reference[] = [gadget].map(refTo);
export const mappedKinds: { kind: "Gadget"; name: string }[] = [gadget].map(kindRefTo);
// @ts-expect-error: the wrong kind
export const mappedWrongly: Reference[] = [widget].map(refTo);
export const full: { name: string; namespace: string } = refTo(gadget, { namespace: true });
export const grouped: { group: string; kind: "Gadget"; name: string } = kindRefTo(gadget, { groupAs: "group" });
// @ts-expect-error: the namespace may be absent
export const partial: { name: string; namespace: string } = refTo(gadget);

export const since: number | undefined = condition(widget, "Ready")?.since;
export const reason: string | undefined = condition(gadget, "Ready")?.reason;
export const ready: Widget[] = [widget].filter(isReady);
`;

test.each(["oldest", "newest"])("pointers, patches and references are typed on the %s compiler", (compiler) => {
  const folder = scratch({ "package.json": '{ "type": "module" }', "main.ts": PROGRAM });
  cpSync(join(ROOT, "runtime"), join(folder, "runtime"), { recursive: true });
  expect(typeErrors(folder, { compiler, include: ["main.ts"] })).toBe("");
});
