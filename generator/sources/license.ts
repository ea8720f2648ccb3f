import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const LICENSE_FILE = /^(LICEN[SC]E|COPYING)(\.(md|txt))?$/i;

// The first match wins, so a licence comes before any other whose wording it contains.
const WORDINGS: [identifier: string, wording: RegExp][] = [
  ["BUSL-1.1", /Business Source License 1\.1/i],
  ["MPL-2.0", /Mozilla Public License,? Version 2\.0/i],
  ["Apache-2.0", /Apache License,? Version 2\.0/i],
  ["MIT", /Permission is hereby granted, free of charge, to any person obtaining a copy of this software/i],
  ["BSD-3-Clause", /Redistribution and use in source and binary forms.*Neither the name/i],
  ["BSD-2-Clause", /Redistribution and use in source and binary forms/i],
];

/** The SPDX identifier of a licence text, when it is a common one. */
export function identifyLicense(text: string): string | undefined {
  const opening = text.slice(0, 2000).replace(/\s+/g, " ");
  return WORDINGS.find(([, wording]) => wording.test(opening))?.[0];
}

/** The licence of a folder, or else of the folder above it. */
export function licenseNear(folder: string): string | undefined {
  try {
    for (const place of [folder, join(folder, "..")]) {
      const name = readdirSync(place).find((entry) => LICENSE_FILE.test(entry));
      if (name) return identifyLicense(readFileSync(join(place, name), "utf8"));
    }
  } catch {
    // A licence that cannot be read is only a licence that we do not know.
  }
  return undefined;
}
