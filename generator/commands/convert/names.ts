import { pascalCase } from "../../../runtime/builder-names.js";
import { claim, identifierOf } from "../../emitters/kit/names.js";
import { groupName } from "../../model/query.js";
import type { Definition } from "../../model/types.js";
import type { ConvertedManifest } from "./types.js";

export const HELPERS = ["kindRefTo", "refTo"] as const;
export type Helper = (typeof HELPERS)[number];

/** What cannot name a constant of a module, or should not. */
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export exports
  extends false finally for function globalThis if implements import in instanceof interface let module new null package
  private protected public require return static super switch this throw true try typeof undefined var void while with
  yield`.split(/\s+/),
);

/** The identifiers of one module. */
export interface ConstantNames {
  kinds: Map<Definition, string>;
  constants: Map<ConvertedManifest, string>;
}

export function namesOf(items: ConvertedManifest[]): ConstantNames {
  const taken = new Set<string>(HELPERS);
  const definitions = [...new Set(items.map(({ definition }) => definition))];
  return { kinds: distinctNames(definitions, kindNames, taken), constants: distinctNames(items, constantNames, taken) };
}

/** Gives each thing the first of its candidates that no other thing has in the same position, or else numbers them. */
function distinctNames<Thing>(
  things: Thing[],
  candidatesOf: (thing: Thing) => string[],
  taken: Set<string>,
): Map<Thing, string> {
  const candidates = things.map(candidatesOf);
  const uses = new Map<string, number>();
  for (const list of candidates) {
    list.forEach((name, position) => uses.set(`${position} ${name}`, (uses.get(`${position} ${name}`) ?? 0) + 1));
  }
  return new Map(
    things.map((thing, index) => {
      const list = candidates[index] ?? [];
      const unique = list.find((name, position) => uses.get(`${position} ${name}`) === 1 && !taken.has(name));
      return [thing, claim(unique ?? list[0] ?? "", taken)];
    }),
  );
}

/** `Bucket`, `S3Bucket`, `BucketV1beta1`, and so on up to the whole group and version. */
function kindNames(definition: Definition): string[] {
  const [name, version] = [identifierOf(definition), pascalCase(definition.version)];
  const labels = groupName(definition.group).split(".");
  const within = (count: number): string => pascalCase(labels.slice(0, count).join(".")).replace(/^(?=\d)/, "_") + name;
  return [name, within(1), name + version, within(2), within(3), within(labels.length) + version];
}

/** `webNodeGroup`, or with its namespace, `shopWebNodeGroup`. A name that says its kind stands alone. */
function constantNames({ manifest, definition, object }: ConvertedManifest): string[] {
  const { generateName = "" } = object["metadata"] as { generateName?: string | null };
  const [name, kind] = [pascalCase(manifest.name || (generateName ?? "")), identifierOf(definition)];
  const saysKind = name.toLowerCase().includes(kind.toLowerCase()) && !RESERVED.has(lowerFirstWord(name));
  const withKind = (words: string): string => {
    if (/^\d/.test(words)) return lowerFirstWord(kind) + words;
    // A name without a letter or digit would leave the kind alone, and `Function` is a kind.
    if (words === "") return `my${kind}`;
    return lowerFirstWord(words) + (saysKind ? "" : kind);
  };
  return [withKind(name), withKind(pascalCase(manifest.namespace) + name)];
}

/** `HTTPRoute` gives `httpRoute`. */
function lowerFirstWord(name: string): string {
  return name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (word) => word.toLowerCase());
}
