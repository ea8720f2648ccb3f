export { explainMissing } from "./missing-kind.js";
export { whyUnserved } from "./unserved.js";
export { definitionsAmong, isDefinitionKind, readDefinitions } from "./definitions.js";
export { objectsOf, openDeployed, type Deployed, type DeployOptions } from "./deployed.js";
export { headerProblems } from "./header.js";
export { groupOf, readManifests, withObject } from "./read.js";
export { listAt, pathsMatching, spotOf, textAt, valueAt } from "./spots.js";
export type { Failure, Manifest, Unbuilt, UnknownValue } from "./types.js";
export { withCatalogs } from "./catalogs.js";
