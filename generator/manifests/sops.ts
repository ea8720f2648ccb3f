import { getOwn, isObject, without } from "../../runtime/objects.js";
import { leavesOf } from "../base/values.js";
import { withObject } from "./read.js";
import type { Manifest, UnknownValue } from "./types.js";

export function isEncrypted({ object, document }: Manifest): boolean {
  const sops = getOwn(object, "sops");
  return isObject(sops) && ("mac" in sops || "version" in sops || document.source.text.includes("ENC["));
}

/** A manifest as it will be once SOPS has decrypted it, as far as that can be known. Nothing is decrypted here. */
export function asDecrypted(manifest: Manifest): Manifest {
  if (!isEncrypted(manifest)) return manifest;
  const object = without(manifest.object, "sops");
  const encrypted = [...leavesOf(object)]
    .filter(([, value]) => typeof value === "string" && value.startsWith("ENC["))
    .map(([path]): UnknownValue => ({ path, cause: "encrypted value" }));
  return { ...withObject(manifest, object), unknowns: [...(manifest.unknowns ?? []), ...encrypted] };
}
