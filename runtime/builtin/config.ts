// ConfigMaps and Secrets.
import { fromBase64, utf8Bytes } from "../formats/bytes.js";
import { isObject } from "../objects.js";
import { utf8Length } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { frozen, hasChanged } from "./changes.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import { byDefault, needed } from "./rules.js";
import { DATA_KEY, expectKey } from "./text.js";

const MAX_BYTES = 1048576;

function base64Size({ text }: Field): number {
  return Math.floor((text.replace(/[\r\n=]/g, "").length * 3) / 4);
}

function sizeLimit(field: Field, sizes: number[]): void {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total > MAX_BYTES)
    field.fail(
      `the values must take at most ${String(MAX_BYTES)} bytes (1 MiB) in all, and take ${String(total)}`,
      "TooLong",
    );
}

function lockedOnceImmutable(...keys: string[]): FieldRule {
  return (object) => {
    if (!object.old?.at("immutable").isGiven) return;
    for (const field of ["immutable", ...keys].map((key) => object.at(key))) {
      if (hasChanged(field)) field.fail("cannot be changed once immutable is true", "Forbidden");
    }
  };
}

export const configMap: Part = /* @__PURE__ */ builtinKind(() => [
  configMapData,
  lockedOnceImmutable("data", "binaryData"),
]);

function configMapData(object: Field): void {
  const [texts, binaries] = [object.at("data").entries, object.at("binaryData").entries];
  for (const entry of [...texts, ...binaries]) expectKey(entry, DATA_KEY);
  for (const entry of texts) if (object.at("binaryData").child(entry.step).isSet) entry.fail("is in binaryData too");
  sizeLimit(object.at(texts.length > 0 ? "data" : "binaryData"), [
    ...texts.map(({ text }) => utf8Length(text)),
    ...binaries.map(base64Size),
  ]);
}

export const secret: Part = /* @__PURE__ */ builtinKind(() => [{ type: [byDefault("Opaque"), frozen] }, secretData]);

/** `stringData` is written over `data`, so each key is judged in the place that wins. */
function secretData(object: Field): void {
  const entries = new Map(
    [...object.at("data").entries, ...object.at("stringData").entries].map((entry) => [String(entry.step), entry]),
  );
  const isText = (entry: Field): boolean => entry.parent.step === "stringData";
  for (const entry of entries.values()) expectKey(entry, DATA_KEY);
  const sizes = Array.from(entries.values(), (entry) => (isText(entry) ? utf8Length(entry.text) : base64Size(entry)));
  sizeLimit(object.at(object.at("data").isSet ? "data" : "stringData"), sizes);

  const { text: type } = object.at("type");
  const why = `in a Secret of type ${type}`;
  const place = (key: string): Field => entries.get(key) ?? object.at("data").child(key);
  const demand = (...keys: string[]): void => {
    for (const key of keys) if (!entries.has(key)) place(key).check(needed(why));
  };
  if (type === "kubernetes.io/tls") demand("tls.crt", "tls.key");
  if (type === "kubernetes.io/ssh-auth") place("ssh-privatekey").check(needed(why));
  if (type === "kubernetes.io/basic-auth" && !entries.has("username") && !entries.has("password")) {
    for (const key of ["username", "password"])
      place(key).fail(`a username or a password is required ${why}`, "Required");
  }
  if (type === "kubernetes.io/service-account-token")
    object.at("metadata.annotations").child("kubernetes.io/service-account.name").check(needed(why));
  if (type === "kubernetes.io/dockercfg" || type === "kubernetes.io/dockerconfigjson") {
    const entry = place(type.replace("kubernetes.io/", "."));
    demand(String(entry.step));
    if (entry.isSet && !isJsonObject(isText(entry) ? entry.text : fromBase64(entry.text)))
      entry.fail("must hold a JSON object");
  }

  // Both objects are brought to one form, so that the same content in either field is no change.
  if (!object.at("immutable").isGiven && !object.old?.at("immutable").isGiven) return;
  const bytesOf = (entry: Field): string => (isText(entry) ? utf8Bytes(entry.text) : fromBase64(entry.text));
  object.at("data").set(Object.fromEntries(Array.from(entries, ([key, entry]) => [key, bytesOf(entry)])));
  object.check(lockedOnceImmutable("data"));
}

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return value === null || isObject(value);
  } catch {
    return false;
  }
}
