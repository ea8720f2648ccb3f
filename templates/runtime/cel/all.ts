import type { Part } from "../validate/part.js";

export const CEL_MODULES: { module: string; name: string; part: Part }[] = [];

export const CEL_PARTS: Part[] = [];
