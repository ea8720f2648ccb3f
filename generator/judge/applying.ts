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

const MOST_REQUEST_BYTES = 3 * 1024 * 1024;
const MOST_STORED_BYTES = 1.5 * 1024 * 1024;
const MOST_ANNOTATION_BYTES = 256 * 1024;

/** JSON takes at most six bytes for a character of YAML. */
const MAY_BE_TOO_LARGE = MOST_ANNOTATION_BYTES / 6;

/** `own` are the faults that the server's validation has found. */
export function applyFaults(subject: Subject, own: Fault[]): Fault[] {
  const { manifest } = subject;
  return [...(isAppliedOnServer(manifest) ? repeatedItems(subject, own) : []), ...sizeFaults(manifest)];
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

function sizeFaults(manifest: Manifest): Fault[] {
  const size = sizeOf(manifest);
  if (size === 0) return [];
  const tooLarge = (make: typeof issueAt, problem: string): Fault[] => {
    const message = `is too large for ${problem}`;
    return [{ ...make("deployer", "TooLong", [], message), safeMessage: message }];
  };
  const takes = (most: number): string => `which takes ${String(most)} bytes; its JSON has ${String(size)}`;
  if (size > MOST_REQUEST_BYTES) return tooLarge(issueAt, `a request to the server, ${takes(MOST_REQUEST_BYTES)}`);
  if (size > MOST_STORED_BYTES)
    return tooLarge(warningAt, `etcd with its default settings, ${takes(MOST_STORED_BYTES)}`);

  // Client-side apply keeps a copy of the object in an annotation.
  const keepsCopy = !isAppliedOnServer(manifest) && !manifest.build?.isHelmRelease && !syncOption(manifest, "Replace");
  const annotated = size + sizeOfAnnotations(manifest);
  if (!keepsCopy || annotated <= MOST_ANNOTATION_BYTES) return [];
  const copy = `whose copy of it would take ${String(annotated)} of the ${String(MOST_ANNOTATION_BYTES)} bytes that annotations may`;
  return tooLarge(warningAt, `\`kubectl apply\`, ${copy}; use --server-side, or ServerSideApply=true in Argo CD`);
}

/** The bytes of an object's JSON, or 0 where its text is too short for that to matter. */
function sizeOf({ object, document }: Manifest): number {
  const { text } = document.source;
  const mayHaveAliases = text.includes("&") && text.includes("*");
  if (text.length < MAY_BE_TOO_LARGE && !mayHaveAliases) return 0;
  const json = printJson(object);
  // Go escapes these, with six bytes each.
  return Buffer.byteLength(json) + 5 * (json.match(/[<>&]/g)?.length ?? 0);
}

/** All but the value of the one that holds the copy. */
function sizeOfAnnotations({ object }: Manifest): number {
  const others = Object.entries(mapAt(object, "metadata", "annotations")).filter(([key]) => key !== LAST_APPLIED);
  return Buffer.byteLength(LAST_APPLIED + others.flat().join(""));
}
