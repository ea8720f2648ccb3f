import type { Path } from "../../../runtime/result.js";
import { issueAt, warningAt } from "../faults.js";
import type { Fault } from "../types.js";

/** A reference that leads nowhere. It is sure when nothing outside the manifests is likely to mend it. */
export function dangling(path: Path, message: string, isSure: boolean): Fault {
  return (isSure ? issueAt : warningAt)("reference", "MissingReference", path, message);
}

export function listPorts(ports: unknown[]): string {
  return ports.length > 0 ? `, only ${ports.slice(0, 10).map(String).join(", ")}` : "";
}
