import { named } from "../../../support/manifests.js";
import { crdGen, readTree } from "../../../support/project.js";

export const map = (name, rest = {}) => named("v1", "ConfigMap", name, rest);
export const moduleOf = (...objects) =>
  `const objects: object[] = ${JSON.stringify(objects)};\nexport default objects;\n`;
export const render = (cwd, ...flags) => crdGen(["render", "app.ts", "-o", "out", ...flags], { cwd });
export const yamlIn = (folder) => Object.keys(readTree(folder)).filter((path) => path.endsWith(".yaml"));
