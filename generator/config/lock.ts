import { existsSync } from "node:fs";
import { stringify } from "yaml";
import { getOwn } from "../../runtime/objects.js";
import { compareText } from "../base/order.js";
import { checkFormat } from "./format.js";
import { YamlFile } from "./yaml-file.js";

/** What a remote source held when it was pinned. */
export interface Pin {
  /** The input, without credentials. */
  from: string;
  commit?: string | undefined;
  /** The digest of the manifest in a registry. */
  manifest?: string | undefined;
  /** Version and licence are kept so that a local copy gives the same output as the source itself. */
  version?: string | undefined;
  license?: string | undefined;
  /** A digest of the Helm values that it was rendered with. */
  values?: string | undefined;
  /** For a source on this machine, the digest of each URL that it leads to. */
  urls?: Record<string, string> | undefined;
  /** Set when the digest is of what the schemas mean, and not of their text. */
  digestOf?: "meaning" | undefined;
  digest: string;
}

export interface Lock {
  path: string;
  pins: Map<string, Pin>;
}

const HEADER = "# Written by crd-gen. Commit it, and move its pins with `crd-gen update`.\n";
const NEWEST_VERSION = 2;
const TEXT = { type: "string" };
const DIGEST = { type: "string", pattern: "^sha256:[0-9a-f]{64}$" };
const COMMIT = { type: "string", pattern: "^[0-9a-f]{40}$" };
const PIN_KEYS = {
  from: TEXT,
  commit: COMMIT,
  manifest: DIGEST,
  version: TEXT,
  license: TEXT,
  values: DIGEST,
  urls: { type: "object", additionalProperties: DIGEST },
  digestOf: { enum: ["meaning"] },
  digest: DIGEST,
};
const PIN = { type: "object", required: ["from", "digest"], additionalProperties: false, properties: PIN_KEYS };
const SCHEMA = {
  type: "object",
  required: ["version", "sources"],
  additionalProperties: false,
  properties: { version: { enum: [1, NEWEST_VERSION] }, sources: { type: "object", additionalProperties: PIN } },
};

/** The lock beside a config. It is empty when there is no file yet. */
export function readLock(configPath: string): Lock {
  const path = `${configPath.replace(/\.(ya?ml|json)$/, "")}.lock`;
  return { path, pins: existsSync(path) ? pinsIn(new YamlFile(path)) : new Map<string, Pin>() };
}

export function pinsIn(file: YamlFile): Map<string, Pin> {
  const advice = "Restore the lock from version control, or delete it to pin every source afresh.";
  const { sources } = checkFormat<{ sources: Record<string, Pin> }>(file, SCHEMA, advice, NEWEST_VERSION);
  return new Map(Object.entries(sources));
}

export function printLock(pins: Map<string, Pin>): string {
  const inOrder = (pin: Pin): object => Object.fromEntries(Object.keys(PIN_KEYS).map((key) => [key, getOwn(pin, key)]));
  const sources = new Map([...pins].sort(([a], [b]) => compareText(a, b)).map(([name, pin]) => [name, inOrder(pin)]));
  return HEADER + stringify({ version: NEWEST_VERSION, sources }, { lineWidth: 0 });
}
