// Without a conversion webhook the server changes only `apiVersion`, and then prunes the object by that version's schema.

import { apiVersionOf, fieldOf } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import { breaks, mayBreak } from "./difference.js";
import { changeAt, fieldText, ITEM, type Step, WHOLE_KIND } from "./position.js";
import type { Change } from "./types.js";

/** A field of one version that is dropped on the way through another. */
interface Loss {
  of: Definition;
  through: Definition;
  path: Step[];
}

/** The data that the served versions of one kind lose after a change, and did not lose before it. */
export function newLosses(before: Definition[], after: Definition[]): Change[] {
  if (before.length === 0 || !isPrunedOnly(after)) return [];
  const [wasStored, stored] = [storageOf(before), storageOf(after)];
  if (!stored) {
    const successor = after.find(({ version }) => version === wasStored?.version);
    return successor ? [changeAt(successor, WHOLE_KIND, mayBreak({ type: "storageUnseen" }))] : [];
  }
  const wasPrunedOnly = isPrunedOnly(before);
  const others = after.filter((definition) => definition !== stored);
  const keyOf = ({ of, path }: Loss): string => `${of.version} ${fieldText(path)}`;
  const known = new Set(
    (wasPrunedOnly && wasStored ? before.flatMap((definition) => lossesOf(definition, wasStored)) : []).map(keyOf),
  );
  const onWrite = others
    .flatMap((definition) => lossesOf(definition, stored))
    .filter((loss) => !known.has(keyOf(loss)));

  // A field that comes only to the storage version holds no data yet, so a version that was always served may lack it.
  const onUpdate = others
    .filter(({ version }) => !wasPrunedOnly || !before.some((old) => old.version === version))
    .flatMap((definition) => lossesOf(stored, definition))
    .filter(({ path }) => before.some((old) => declares(old.root, path)));

  const change = ({ of, through, path }: Loss, on: "write" | "update"): Change => {
    const detail = { type: "dropped", on, through: apiVersionOf(through) } as const;
    const audiences = [path[0] === "status" ? ("readers" as const) : ("writers" as const)];
    return changeAt(of, { path, audiences }, breaks(detail));
  };
  return [...onWrite.map((loss) => change(loss, "write")), ...onUpdate.map((loss) => change(loss, "update"))];
}

/** The version whose schema prunes every write of a kind, if no webhook comes between. */
export function pruningVersion(versions: Definition[]): Definition | undefined {
  return isPrunedOnly(versions) ? storageOf(versions) : undefined;
}

function storageOf(versions: Definition[]): Definition | undefined {
  return versions.find(({ resource }) => resource?.storage);
}

/** Only a CRD says how it is stored. */
function isPrunedOnly([first]: Definition[]): boolean {
  return first?.resource?.storedVersions !== undefined && !first.resource.conversion && !first.keepsUnknownFields;
}

function lossesOf(of: Definition, through: Definition): Loss[] {
  return of === through ? [] : droppedBy(through.root, of.root, []).map((path) => ({ of, through, path }));
}

/** The places of a type from which pruning by another takes something. */
function droppedBy(pruner: Type, type: Type, path: Step[]): Step[][] {
  if (type.type === "object" && type.metadata) return [];
  const isOpen = "preserveUnknown" in pruner;
  const below = (inner: Type | undefined, own: Type, step: Step): Step[][] =>
    inner ? droppedBy(inner, own, [...path, step]) : isOpen ? [] : [[...path, step]];
  if (type.type === "list")
    return below(pruner.type === "list" ? pruner.items : isOpen ? undefined : NO_FIELDS, type.items, ITEM);

  const ofAnyKey = pruner.type === "map" ? pruner.values : pruner.type === "object" ? pruner.additional : undefined;
  const declared = type.type === "object" ? type.fields : [];
  const ofDeclared = declared.flatMap(({ name, type: own }) =>
    below(fieldOf(pruner, name)?.type ?? ofAnyKey, own, name),
  );
  const ofOtherKeys = type.type === "map" ? type.values : "preserveUnknown" in type ? ANY_VALUE : undefined;
  if (!ofOtherKeys) return ofDeclared;
  const others = pruner.type === "object" ? pruner.fields.filter(({ name }) => !fieldOf(type, name)) : [];
  return [
    ...ofDeclared,
    ...below(ofAnyKey, ofOtherKeys, ITEM),
    ...others.flatMap(({ name, type: inner }) => below(inner, ofOtherKeys, name)),
  ];
}

const ANY_VALUE: Type = { type: "unknown", preserveUnknown: true };
/** What the server prunes by where a schema says nothing: it keeps scalars, and no key of an object. */
const NO_FIELDS: Type = { type: "unknown" };

/** Whether a type can hold something at a path. */
function declares(type: Type | undefined, [step, ...rest]: Step[]): boolean {
  if (!type || step === undefined) return type !== undefined;
  const inner =
    type.type === "list"
      ? type.items
      : type.type === "map"
        ? type.values
        : typeof step === "string"
          ? fieldOf(type, step)?.type
          : undefined;
  return inner ? declares(inner, rest) : "preserveUnknown" in type;
}
