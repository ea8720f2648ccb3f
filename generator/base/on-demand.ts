// Dependencies that most runs never use, and whose loading a short run would notice.
import { createRequire } from "node:module";
import { once } from "../../runtime/once.js";

function onDemand<Module>(name: string): () => Module {
  return once(() => createRequire(import.meta.url)(name) as Module);
}

export const fastUri = onDemand<typeof import("fast-uri")>("fast-uri");
export const picomatch = onDemand<typeof import("picomatch")>("picomatch");
export const re2js = onDemand<typeof import("re2js")>("re2js");
export const regexpp = onDemand<typeof import("@eslint-community/regexpp")>("@eslint-community/regexpp");
