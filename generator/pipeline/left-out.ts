// A catalog is thousands of other people's files. One that cannot be used costs only itself, unless it was asked for.
import { basename, dirname } from "node:path";
import { InputError } from "../base/errors.js";
import { groupBy } from "../base/lists.js";
import { count } from "../base/wording.js";
import { compareText } from "../base/order.js";
import { definitionId } from "../model/query.js";
import { type Heading, type LoadOptions, selected } from "../model/selection.js";
import type { ScannedKind, ScannedPiece } from "./scan.js";

const MOST_NAMED = 3;

/** Why a catalog's file cannot be used, if it cannot. */
export function faultOf({ file, scan }: ScannedPiece): InputError | undefined {
  return scan.fault && new InputError(scan.fault.problem, { ...scan.fault.details, file: file.name });
}

/** A sentence for each unusable file whose kind the filters leave in. Throws for one that `include` names. */
export function unusableFiles(pieces: ScannedPiece[], options: LoadOptions): string[] {
  return pieces.flatMap((piece) => {
    const { catalog, name, source } = piece.file;
    const fault = faultOf(piece);
    if (!fault || !catalog) return [];
    const kind: Heading = { ...catalog, flavor: "custom", origin: { file: name, format: "json-schema", source } };
    if (isAskedFor(kind, options)) throw fault;
    if (!isSelected(kind, options)) return [];
    const { problem, details } = fault;
    return new InputError(`${problem}, so it is left out`, { ...details, hint: undefined }).message;
  });
}

/** Kinds cannot share a name that differs only in case or hyphens. A CRD keeps it, or else the first of the files. */
export function withoutClashes(
  entries: ScannedKind[],
  options: LoadOptions,
): { kept: ScannedKind[]; leftOut: string[] } {
  const isGuess = (entry: ScannedKind): boolean => entry.origin.format === "json-schema" && !isAskedFor(entry, options);
  const nameOf = (entry: ScannedKind): string =>
    definitionId({ ...entry, kind: entry.kind.replace(/[-_]/g, "").toLowerCase() });
  const leftOut = new Map<ScannedKind, string>();
  for (const rivals of groupBy(
    entries.filter(({ flavor }) => flavor !== "plain"),
    nameOf,
  ).values()) {
    if (rivals.length === 1) continue;
    rivals.sort((a, b) => Number(isGuess(a)) - Number(isGuess(b)) || compareText(a.origin.file, b.origin.file));
    const [first, ...others] = rivals as [ScannedKind, ...ScannedKind[]];
    for (const other of others.filter(isGuess)) {
      const sentence = `its kind would share a name with ${first.kind}, of ${first.origin.file}, so it is left out`;
      leftOut.set(other, `${other.origin.file}: ${sentence}`);
    }
  }
  return { kept: entries.filter((entry) => !leftOut.has(entry)), leftOut: [...leftOut.values()] };
}

/** A sentence for each folder of a catalog whose files are named for kinds, but in a layout of its own. */
export function otherLayouts(pieces: ScannedPiece[], { include = [] }: LoadOptions): string[] {
  if (include.length > 0 || !pieces.some(({ file }) => file.catalog)) return [];
  const strays = pieces
    .filter(({ file, scan }) => !file.catalog && scan.headings.length === 0)
    .map(({ file }) => file.name)
    .filter((name) => /[-_]v\d+[a-z\d]*\.json$/.test(name));
  return [...groupBy(strays, dirname)].map(
    ([folder, names]) =>
      `${folder}: left out ${count(names.length, "file")}, such as ${basename(names[0] ?? "")}, as a catalog's paths are ` +
      "<group>/<kind>_<version>.json; a template reads any other layout",
  );
}

/** A file's name does not say how its kind is capitalised. */
function isSelected(heading: Heading, { include, exclude }: LoadOptions): boolean {
  const lowered = (globs: string[] = []): string[] => globs.map((glob) => glob.toLowerCase());
  const options = { include: lowered(include), exclude: lowered(exclude) };
  return selected([{ ...heading, kind: heading.kind.toLowerCase() }], options).length > 0;
}

function isAskedFor(heading: Heading, { include = [], exclude }: LoadOptions): boolean {
  const naming = include.filter((glob) => glob.split("/").at(-1)?.toLowerCase() === heading.kind.toLowerCase());
  return naming.length > 0 && isSelected(heading, { include: naming, exclude });
}

/** One sentence for all the kinds whose spelling is a guess, as a whole catalog has hundreds. */
export function guessedKinds(kinds: Pick<Heading, "group" | "version" | "kind" | "isKindGuessed">[]): string[] {
  const ids = kinds.filter(({ isKindGuessed }) => isKindGuessed).map(definitionId);
  if (ids.length === 0) return [];
  const named =
    ids.slice(0, MOST_NAMED).join(", ") + (ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "");
  return [
    `the capitalisation of ${count(ids.length, "kind")} is a guess, as the catalog does not state it (${named}); to state one, name it in full with --include`,
  ];
}
