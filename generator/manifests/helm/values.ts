// The values of a release, and which of them a rendered field came from. Helm does not say, so this goes by likeness.
import { isDeepStrictEqual } from "node:util";
import { printJson } from "../../../runtime/json.js";
import { isObject } from "../../../runtime/objects.js";
import { once } from "../../../runtime/once.js";
import type { Path } from "../../../runtime/result.js";
import { InputError } from "../../base/errors.js";
import { cached, highestBy } from "../../base/lists.js";
import { textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { documentsIn, readable } from "../../documents/text.js";
import { describeOrigin, isOddEntry, originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { FieldOrigin, FieldQuery, Manifest } from "../types.js";

/** A file of values, a block of them, or one that a flag sets. Of a release's layers, later ones win. */
export interface ValuesLayer {
  /** What Helm is given as a values file, unless `flag` is set. */
  text: string;
  flag?: string;
  /** The real path of its file, where that is in a repository. */
  path?: string;
  readonly value: unknown;
  /** Why its file cannot be read. */
  error?(): InputError | undefined;
  /** Nothing where the user cannot edit it. */
  originAt(path: Path): FieldOrigin | undefined;
}

/** Only a finding needs a layer's value, so it is read when one does. */
function layerOf(
  text: string,
  read: () => Document | undefined,
  originAt: (path: Path, document: Document) => FieldOrigin | undefined,
): ValuesLayer {
  const document = once(read);
  return {
    text,
    get value() {
      return document()?.value;
    },
    originAt: (path) => document() && originAt(path, document() as Document),
  };
}

export function layerOfFile(path: string, repository: Repository): ValuesLayer {
  const layer = layerOf(
    repository.textAt(path),
    () => readable(repository.documentsAt(path))[0],
    (at, document) => (repository.extent === "remote" ? undefined : { document, path: at }),
  );
  const error = (): InputError | undefined => repository.documentsAt(path).find((each) => each instanceof InputError);
  return Object.assign(layer, { path, error });
}

/** With no name, it is a file that the user cannot edit. */
export function layerOfText(text: string, name?: string): ValuesLayer {
  return layerOf(
    text,
    () => readable(documentsIn(text, name ?? ""))[0],
    (path, document) => (name ? { document, path } : undefined),
  );
}

/** The values that a manifest's field holds, as a mapping or as YAML text. `text` is that text decoded. */
export function layerOfField(manifest: Manifest, field: Path, text?: string): ValuesLayer {
  const value = text ?? valueAt(manifest.object, field) ?? {};
  if (typeof value === "string")
    return layerOf(
      value,
      () => readable(documentsIn(value, ""))[0],
      (inner) => originOf(manifest, field, { inner }),
    );
  return { text: printJson(value), value, originAt: (path) => originOf(manifest, [...field, ...path]) };
}

/** One value, by a flag such as `--set`. */
export function layerOfFlag(
  flag: string,
  key: string,
  text: string,
  origin: () => FieldOrigin | undefined,
): ValuesLayer {
  const value = key
    .split(/(?<!\\)\./)
    .reduceRight<unknown>((inner, step) => ({ [step.replace(/\\|\[\d+\]/g, "")]: inner }), text);
  return { text: "", flag: `${flag}=${key}=${text}`, value, originAt: origin };
}

/** Where the layers set a path, or else the most of it. */
export function originOfValue(layers: ValuesLayer[], path: Path): FieldOrigin | undefined {
  const depthIn = ({ value }: ValuesLayer): number =>
    path.findLastIndex((_, index) => valueAt(value, path.slice(0, index + 1)) !== undefined) + 1;
  const layer = highestBy(
    layers.filter((each) => each.value !== undefined),
    depthIn,
  ).at(-1);
  return layer?.originAt(path.slice(0, depthIn(layer)));
}

interface ValueNode {
  layer: ValuesLayer;
  path: Path;
  value: unknown;
}

const nodes = new WeakMap<ValuesLayer, ValueNode[]>();

function nodesOf(layer: ValuesLayer): ValueNode[] {
  return cached(nodes, layer, () => {
    const found: ValueNode[] = [{ layer, path: [], value: layer.value }];
    for (const { path, value } of found) {
      const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(isObject(value) ? value : {});
      for (const [step, inner] of entries) found.push({ layer, path: [...path, step], value: inner });
    }
    return found.slice(1);
  });
}

/**
 * The value that a field of a rendered object was made from, where one stands out: it is equal, or part of the text, and
 * its keys are the field's or are named on the template's line.
 */
export function traceValue(
  { object, name }: Manifest,
  field: FieldQuery,
  layers: ValuesLayer[],
  templateLine = "",
): FieldOrigin | undefined {
  let path = [...field.path, ...(field.inner ?? [])];
  const written = valueAt(object, field.path);
  const root = field.inner ? readable(documentsIn(String(written), ""))[0]?.value : object;
  const at = (steps: Path): unknown => valueAt(root, steps.slice(field.inner ? field.path.length : 0));
  // A missing field is missing from its parent.
  while (at(path) === undefined && path.length > 1) path = path.slice(0, -1);
  const whole = at(path);
  const isLabels = isObject(whole) && /labels$|annotations|selector$/i.test(String(path.at(-1)));
  const [odd] = (isLabels && Object.entries(whole).find(([key, value]) => isOddEntry(key, value))) || [];
  if (odd !== undefined) path = [...path, odd];
  const wanted = at(path);

  const scoreOf = (node: ValueNode): number => {
    const [mine = [], theirs = []] = [node.path, path].map((steps) =>
      steps.filter((step) => typeof step === "string").reverse(),
    );
    const differs = mine.findIndex((step, index) => step !== theirs[index]);
    const shared = differs === -1 ? mine.length : differs;
    const isNamed = templateLine.split(/[^\w-]+/).includes(mine[0] ?? "") && templateLine.includes(`.${mine[0]}`);
    const isScalar = typeof node.value !== "object" && typeof wanted !== "object";
    const [text = "", wantedText = ""] = isScalar ? [node.value, wanted].map(String) : [];
    const isEqual = isScalar
      ? text === wantedText
      : shared + Number(isNamed) > 0 && isDeepStrictEqual(node.value, wanted);
    const isPart = isScalar && text.length > 2 && wantedText.includes(text) && (isNamed || /[^a-z\d./:-]/.test(text));
    const isDistinctive = typeof node.value === "string" && text.length > 2;
    if (field.isKey && shared === 0) return 0;
    if (isEqual ? !(shared || isNamed || isDistinctive) : !isPart) return 0;
    // In a list of applications, it is the one with the object's name.
    const isItsOwn = node.path.some(
      (step, index) =>
        typeof step === "number" && textAt(node.layer.value, ...node.path.slice(0, index + 1), "name") === name,
    );
    return (isEqual ? 4 : 1) + 2 * shared + 3 * Number(isNamed) + 4 * Number(isItsOwn);
  };
  const candidates = layers.flatMap(nodesOf).filter((node) => scoreOf(node) > 0);
  const best = highestBy(candidates, scoreOf);
  const places = new Set(best.map((node) => JSON.stringify(node.path)));
  const winner = best.at(-1);
  if (!winner || places.size === 1) return winner?.layer.originAt(winner.path);
  // Aliases of one anchor are one place.
  const origins = best.map((node) => node.layer.originAt(node.path));
  return new Set(origins.map((origin) => origin && describeOrigin(origin))).size === 1 ? origins.at(-1) : undefined;
}
