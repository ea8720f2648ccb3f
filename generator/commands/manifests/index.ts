export { explainMissing } from "./missing-kind.js";
export { whyUnserved } from "./unserved.js";
export { definitionsAmong, isDefinitionKind, readDefinitions } from "./definitions.js";
export { groupOf, readManifests, type Manifest } from "./read.js";
