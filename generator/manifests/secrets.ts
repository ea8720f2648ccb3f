// A secret is marked where it enters a build, and the mark goes with it into every object that it may reach.
import { cached, groupBy } from "../base/lists.js";
import { leavesOf, mapAt } from "../base/values.js";
import type { Manifest, Secrets } from "./types.js";

/** A shorter text turns up by chance in other words, and hiding those would show what it is. */
const SHORTEST_MARK = 4;

/** Each form of each secret with what stands in for it, and the lengths of the forms that start with a character. */
const indexes = new WeakMap<Secrets, { standIns: Map<string, string>; lengths: Map<string, number[]> }>();

/** A text as it may be printed. The longest secret goes first, as it may hold a shorter one. */
export function masked(text: string, secrets: Secrets | undefined): string {
  if (!secrets?.size) return text;
  const { standIns, lengths } = cached(indexes, secrets, () => {
    const standIns = new Map(
      [...secrets].flatMap(([secret, standIn]) => formsOf(secret).map((form) => [form, standIn])),
    );
    const byStart = [...groupBy(standIns.keys(), (form) => form.charAt(0))];
    return {
      standIns,
      lengths: new Map(
        byStart.map(([start, forms]) => [start, [...new Set(forms.map(({ length }) => length))].sort((a, b) => b - a)]),
      ),
    };
  });
  let shown = "";
  // Two secrets may overlap, so every place is tried, also inside one that was found.
  for (let at = 0, hiddenUntil = 0; at < text.length; at++) {
    const length = lengths
      .get(text.charAt(at))
      ?.find((each) => at + each <= text.length && standIns.has(text.slice(at, at + each)));
    if (at >= hiddenUntil) shown += length ? standIns.get(text.slice(at, at + length)) : text.charAt(at);
    hiddenUntil = Math.max(hiddenUntil, at + (length ?? 0));
  }
  return shown;
}

/** As a message may quote it, or a template change it. */
function formsOf(secret: string): string[] {
  const encoded = Buffer.from(secret).toString("base64");
  return [
    ...new Set([encoded, secret, JSON.stringify(secret).slice(1, -1), secret.toUpperCase(), secret.toLowerCase()]),
  ];
}

export function marksOf(texts: string[]): Secrets {
  return new Map(texts.filter((text) => text.length >= SHORTEST_MARK).map((text) => [text, "(secret)"]));
}

/** Nothing when none of them is set. */
export function joinSecrets(...all: (Secrets | undefined)[]): Secrets | undefined {
  return all.some(Boolean) ? new Map(all.flatMap((secrets) => [...(secrets ?? [])])) : undefined;
}

/** What a ConfigMap or a Secret holds, as text, and under which field. */
export function dataOf(object: Record<string, unknown>): Map<string, { text: string; field: string }> {
  const entries = (object["kind"] === "Secret" ? ["data", "stringData"] : ["data"]).flatMap((field) =>
    Object.entries(mapAt(object, field)).map(([key, value]) => {
      const isEncoded = object["kind"] === "Secret" && field === "data" && !String(value).startsWith("ENC[");
      return [
        key,
        { text: isEncoded ? Buffer.from(String(value), "base64").toString() : String(value), field },
      ] as const;
    }),
  );
  return new Map(entries);
}

/** The values of the Secrets among some objects, both as they are written and decoded. */
export function secretTextsIn(objects: Record<string, unknown>[]): string[] {
  return objects
    .filter(({ kind }) => kind === "Secret")
    .flatMap((secret) => [
      ...Object.values(mapAt(secret, "data")).map(String),
      ...Array.from(dataOf(secret).values(), ({ text }) => text),
    ]);
}

/** Every scalar of some values as text. */
export function textsIn(value: unknown): string[] {
  return Array.from(leavesOf(value), ([, leaf]) => String(leaf));
}

/** Whether a file's text may hold a Secret's values. It need not be valid YAML. */
export function mayHoldSecret(text: string): boolean {
  // A mere reference to a Secret is indented, and has no data beside it.
  const hasNested = /kind["']?\s*:\s*["']?Secret\b/.test(text) && /\bdata\b/.test(text);
  return hasNested || /secretGenerator|stringData|^\{?["']?kind["']?\s*:\s*["']?Secret\b/im.test(text);
}

/** The values of the Secrets among some manifests, but for those that also serve as a name or a label. */
export function privateTextsOf(manifests: Manifest[]): string[] {
  const texts = secretTextsIn(manifests.map(({ object }) => object));
  if (texts.length === 0) return [];
  const names = manifests
    .flatMap(({ object, name }) => [name, ...textsIn(mapAt(object, "metadata", "labels"))])
    .join("\n");
  return texts.filter((text) => !names.includes(text) && !/^(true|false)$/.test(text));
}

/** A chart may put one value both in a Secret and elsewhere. This marks it there. */
export function withSecretsMarked(manifests: Manifest[]): Manifest[] {
  const secrets = marksOf(privateTextsOf(manifests));
  if (secrets.size === 0) return manifests;
  return manifests.map((manifest) => {
    const whole = [...leavesOf(manifest.object)].flat(2).join("\0");
    const held = [...secrets].filter(([text]) => whole.includes(text));
    return held.length > 0 && manifest.kind !== "Secret"
      ? { ...manifest, secrets: joinSecrets(manifest.secrets, new Map(held)) }
      : manifest;
  });
}
