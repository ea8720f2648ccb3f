import { createRequire } from "node:module";
import type { ReadSettings } from "../../runtime/yaml/events.js";
import { LIMITS } from "../base/limits.js";

// On Node 20 the CommonJS build parses three times as fast. The ES module makes its state with an object spread, which
// gives every document's state a new hidden class.
const { parseEvents } = createRequire(import.meta.url)("js-yaml") as typeof import("js-yaml");

export const READ_SETTINGS: ReadSettings = { ...LIMITS, parseEvents };
