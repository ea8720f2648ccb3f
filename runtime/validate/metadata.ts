// The server's rules for ObjectMeta. Decoding has already reported values of the wrong type, so they are skipped here.
import { fingerprint, isObject, type PlainObject } from "../objects.js";
import type { Path } from "../result.js";
import { quote, type RunFinding, type Run } from "./run.js";

/** Says what is wrong with a name, if anything. A prefix is a `generateName`. */
export type NameRule = (name: string, isPrefix: boolean) => string | undefined;

export const DNS_LABEL: RegExp = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
export const DNS_SUBDOMAIN: RegExp = /^[a-z0-9]+(?:(?:-+|\.)[a-z0-9]+)*$/;
export const LABEL_VALUE: RegExp = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;

const ENDS = "starting and ending with a letter or digit";
const LABEL_SHAPE = `at most 63 letters, digits, "-", "_" and ".", ${ENDS}`;
const QUALIFIED_SHAPE = `must be an optional DNS subdomain and "/", then ${LABEL_SHAPE}`;

const MAX_ANNOTATION_BYTES = 262144;

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

export function isSubdomain(text: string): boolean {
  return text.length <= 253 && DNS_SUBDOMAIN.test(text);
}

export function isLabelValue(text: string): boolean {
  return text.length <= 63 && LABEL_VALUE.test(text);
}

export function isQualifiedName(text: string): boolean {
  const slash = text.indexOf("/");
  return slash < 0 ? isLabelValue(text) : isSubdomain(text.slice(0, slash)) && isLabelValue(text.slice(slash + 1));
}

export const subdomainRule: NameRule = (name, isPrefix) =>
  // In a prefix, the server puts one letter in place of a last dash and the character before it.
  isSubdomain(isPrefix ? name.replace(/[^]-$/, "a") : name)
    ? undefined
    : `must be at most 253 lowercase letters, digits, "-" and ".", each part ${ENDS}`;

export const pathSegmentRule: NameRule = (name, isPrefix) =>
  /[/%]/.test(name) || (!isPrefix && /^\.\.?$/.test(name)) ? `must not be "." or "..", or hold "/" or "%"` : undefined;

/** Checks an object's decoded metadata, and reports under `metadata`. */
export function checkMetadata(metadata: PlainObject, nameRule: NameRule, run: Run, isRoot: boolean): void {
  const { name, generateName, namespace, labels, annotations, finalizers, ownerReferences } = metadata;
  if (name) checkName("name", name, nameRule, run);
  if (generateName) checkName("generateName", generateName, nameRule, run);
  if (typeof namespace === "string" && namespace && !isDnsLabel(namespace)) {
    refuse(run, ["namespace"], `must be at most 63 lowercase letters, digits and "-", ${ENDS}${run.got(namespace)}`);
  }
  if (isObject(labels)) checkLabels(labels, run);
  if (isObject(annotations)) checkAnnotations(annotations, run);
  if (Array.isArray(finalizers)) checkFinalizers(finalizers, run);
  if (Array.isArray(ownerReferences)) checkOwners(ownerReferences, run, isRoot);
}

/** The server names a key or index of metadata in its message alone. So does `field`, while `path` is exact. */
export function refuse(run: Run, path: Path, message: string, reason: RunFinding["reason"] = "Invalid"): void {
  const unnamedStep = path.length - 1;
  run.findings.push({ stage: "object", reason, message, path: ["metadata", ...path], below: 0, unnamedStep });
}

function checkName(key: "name" | "generateName", name: unknown, rule: NameRule, run: Run): void {
  const problem = typeof name === "string" && rule(name, key === "generateName");
  if (problem) refuse(run, [key], problem + run.got(name));
}

function checkLabels(labels: PlainObject, run: Run): void {
  for (const key of Object.keys(labels)) {
    const value = labels[key];
    if (!isQualifiedName(key)) refuse(run, ["labels", key], `the key ${quote(key)} ${QUALIFIED_SHAPE}`);
    if (typeof value === "string" && value && !isLabelValue(value)) {
      refuse(run, ["labels", key], `the value of ${quote(key)} must be ${LABEL_SHAPE}${run.got(value)}`);
    }
  }
}

function checkAnnotations(annotations: PlainObject, run: Run): void {
  let allText = "";
  for (const key of Object.keys(annotations)) {
    const value = annotations[key];
    allText += typeof value === "string" ? key + value : key;
    if (!isQualifiedName(key.toLowerCase()))
      refuse(run, ["annotations", key], `the key ${quote(key)} ${QUALIFIED_SHAPE}`);
  }
  if (allText.length * 3 > MAX_ANNOTATION_BYTES && utf8Length(allText) > MAX_ANNOTATION_BYTES) {
    refuse(run, ["annotations"], `must take at most ${String(MAX_ANNOTATION_BYTES)} bytes in all`, "TooLong");
  }
}

export function utf8Length(text: string): number {
  let bytes = 0;
  for (const character of text)
    bytes += character.length > 1 ? 4 : character < "\x80" ? 1 : character < "\u0800" ? 2 : 3;
  return bytes;
}

function checkFinalizers(finalizers: unknown[], run: Run): void {
  finalizers.forEach((name, index) => {
    if (typeof name === "string" && !isQualifiedName(name)) {
      refuse(run, ["finalizers", index], `${quote(name)} ${QUALIFIED_SHAPE}`);
    }
  });
  if (finalizers.includes("orphan") && finalizers.includes("foregroundDeletion")) {
    refuse(run, ["finalizers"], `cannot hold both "orphan" and "foregroundDeletion"`);
  }
}

function checkOwners(owners: unknown[], run: Run, isRoot: boolean): void {
  let firstController: PlainObject | undefined;
  owners.forEach((owner, index) => {
    if (!isObject(owner)) return;
    const { apiVersion = "", kind, controller } = owner;
    const path = ["ownerReferences", index];
    if (typeof apiVersion === "string" && !/^([^/]*\/)?[^/]+$/.test(apiVersion)) {
      refuse(run, [...path, "apiVersion"], `must be a version, or a group and a version such as "apps/v1"`);
    }
    for (const key of ["kind", "name", "uid"]) if (!owner[key]) refuse(run, [...path, key], "must not be empty");
    if (kind === "Event" && (apiVersion === "v1" || apiVersion === "/v1"))
      refuse(run, path, "an Event cannot be an owner");
    if (controller !== true) return;
    // At the root, the server first drops owners that are exact repeats.
    const isSecond = firstController && !(isRoot && fingerprint(owner) === fingerprint(firstController));
    if (isSecond) refuse(run, path, "only one owner may be the controller");
    firstController ??= owner;
  });
}

/** What an update may not do to metadata. Fields that it leaves out are taken from the stored object or the request. */
export function checkMetadataUpdate(metadata: PlainObject, old: PlainObject, run: Run): void {
  for (const key of ["name", "namespace", "uid"]) {
    if (metadata[key] && old[key] && metadata[key] !== old[key]) refuse(run, [key], "cannot be changed");
  }
  const { finalizers, deletionTimestamp, deletionGracePeriodSeconds: gracePeriod } = metadata;
  const onlyByDeleting = "is set by deleting the object, not by updating it";
  if (gracePeriod !== undefined && gracePeriod !== old["deletionGracePeriodSeconds"]) {
    refuse(run, ["deletionGracePeriodSeconds"], onlyByDeleting);
  }
  if (!old["deletionTimestamp"]) {
    if (deletionTimestamp) refuse(run, ["deletionTimestamp"], onlyByDeleting);
  } else if (Array.isArray(finalizers)) {
    const before: unknown[] = [old["finalizers"]].flat();
    const addsOne = finalizers.some((name) => !before.includes(name));
    if (addsOne) refuse(run, ["finalizers"], "cannot be added to while the object is being deleted", "Forbidden");
  }
}
