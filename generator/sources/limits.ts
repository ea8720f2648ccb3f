import { InputError } from "../base/errors.js";
import { mebibytes } from "./read.js";

/** How long a server may stay silent, in milliseconds. */
export function silenceLimit(): number {
  return Math.ceil(setting("CRD_GEN_TIMEOUT", 30) * 1000);
}

/** How long one download or program may take in all, in milliseconds. */
export function durationLimit(): number {
  return Math.min(silenceLimit() * 20, 2 ** 31 - 1);
}

/** The most bytes that one input may download, and the most that it may unpack to. */
export function sizeLimit(): number {
  return Math.floor(setting("CRD_GEN_MAX_MIB", 1024) * 2 ** 20);
}

/** The size that the cache is trimmed to, in bytes. */
export function cacheLimit(): number {
  return Math.floor(setting("CRD_GEN_CACHE_MAX_MIB", 2048) * 2 ** 20);
}

export function overSizeLimit(name: string): InputError {
  return new InputError(`is larger than the limit of ${mebibytes(sizeLimit())}`, {
    file: name,
    hint: "Name a smaller part of it, or raise CRD_GEN_MAX_MIB.",
  });
}

function setting(variable: string, fallback: number): number {
  const text = process.env[variable];
  if (!text) return fallback;
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InputError(`${variable} is ${JSON.stringify(text)}, which is not a positive number`, {
    hint: `Unset it to use the default, ${fallback}.`,
  });
}
