// What the server would accept as a create, but cannot be applied in the way that the object's deployer applies it.
import { misfitsOf } from "../../runtime/apply/merge.js";
import { LAST_APPLIED } from "../../runtime/apply/ownership.js";
import { shapeOf } from "../../runtime/apply/shape.js";
import { printJson } from "../../runtime/json.js";
import { fieldName } from "../../runtime/objects.js";
import { mapAt, textAt, valueAt } from "../base/values.js";
import type { Manifest } from "../manifests/types.js";
import { tableOf } from "./engine.js";
import { issueAt, warningAt } from "./faults.js";
import type { Fault, Subject } from "./types.js";

const MOST_ANNOTATION_BYTES = 256 * 1024;

/** JSON takes at most six bytes for a character of YAML. */
const MAY_BE_TOO_LARGE = MOST_ANNOTATION_BYTES / 6;

/** `own` are the faults that the server's validation has found. */
export function applyFaults(subject: Subject, own: Fault[]): Fault[] {
  const { manifest } = subject;
  if (isAppliedOnServer(manifest)) return repeatedItems(subject, own);
  const keepsNoCopy = manifest.build?.isHelmRelease === true || syncOption(manifest, "Replace") === true;
  return keepsNoCopy ? [] : tooLargeForAnnotation(subject);
}

export function isAppliedOnServer(manifest: Manifest): boolean {
  return syncOption(manifest, "ServerSideApply") ?? manifest.build?.appliesOnServer ?? false;
}

/** In Argo CD, an object's own annotation overrides its Application's options. */
function syncOption({ object, build }: Manifest, name: string): boolean | undefined {
  if (build?.deployer === "flux") return undefined;
  const options = textAt(object, "metadata", "annotations", "argocd.argoproj.io/sync-options");
  return options
    ? [true, false].find((value) => options.split(/\s*,\s*/).includes(`${name}=${String(value)}`))
    : undefined;
}

/** Server-side apply tells a list's items apart by their keys. A custom resource's schema already demands that. */
function repeatedItems({ manifest, definition }: Subject, own: Fault[]): Fault[] {
  if (definition?.flavor !== "builtin") return [];
  const known = new Set(
    own.filter(({ reason }) => reason === "Duplicate").flatMap(({ path }) => [path, path.slice(0, -1)].map(fieldName)),
  );
  return misfitsOf(shapeOf(tableOf(definition)), manifest.object).flatMap(({ path, repeatedKeys }) => {
    if (!repeatedKeys || known.has(fieldName(path))) return [];
    const same = repeatedKeys.length > 0 ? `has the same ${repeatedKeys.join(" and ")} as` : "repeats";
    const message = `${same} an earlier item, which server-side apply refuses; ${manifest.build?.name ?? "it"} is applied that way`;
    const [only, ...more] = repeatedKeys;
    const place =
      only && more.length === 0 && valueAt(manifest.object, [...path, only]) !== undefined ? [...path, only] : path;
    return issueAt("deployer", "Duplicate", place, message);
  });
}

/** Client-side apply keeps a copy of the object in an annotation. */
function tooLargeForAnnotation({ manifest: { object, document } }: Subject): Fault[] {
  const { text } = document.source;
  const mayHaveAliases = text.includes("&") && text.includes("*");
  if (text.length < MAY_BE_TOO_LARGE && !mayHaveAliases) return [];
  const json = printJson(object);
  // Go escapes these, with six bytes each.
  const escapes = json.match(/[<>&]/g)?.length ?? 0;
  const others = Object.entries(mapAt(object, "metadata", "annotations")).filter(([key]) => key !== LAST_APPLIED);
  const size = Buffer.byteLength(LAST_APPLIED + json + others.flat().join("")) + 5 * escapes;
  if (size <= MOST_ANNOTATION_BYTES) return [];
  const message = `is too large for \`kubectl apply\`, whose copy of it would take ${String(size)} of the ${String(MOST_ANNOTATION_BYTES)} bytes that annotations may; use --server-side, or ServerSideApply=true in Argo CD`;
  return [{ ...warningAt("deployer", "TooLong", [], message), safeMessage: message }];
}
