import { fieldName } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import type { Problem } from "../types.js";

/** A reference that leads nowhere. It is sure when nothing outside the manifests is likely to mend it. */
export interface Dangling extends Problem {
  isSure: boolean;
}

export function dangling(path: Path, message: string, isSure: boolean): Dangling {
  return { field: fieldName(path), path, reason: "MissingReference", message, isSure };
}

export function listPorts(ports: unknown[]): string {
  return ports.length > 0 ? `, only ${ports.slice(0, 10).map(String).join(", ")}` : "";
}
