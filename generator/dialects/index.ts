import type { FieldDescription, ReferenceFact } from "../model/facts.js";
import { objectWithin, visitFields } from "../model/query.js";
import type { Definition } from "../model/types.js";
import { configConnector } from "./config-connector/index.js";
import { readFieldConventions, readKindConventions } from "./conventions.js";
import { readCoreType } from "./core-types.js";
import { crossplane } from "./crossplane/index.js";
import type { Dialect } from "./dialect.js";
import type { KindIndex } from "./kinds.js";
import { kubeform } from "./kubeform.js";
import { kubernetes } from "./kubernetes.js";
import { describeOpenFields } from "./open-fields.js";
import { readStoredField } from "./stored-fields.js";
import { applyReferenceFacts } from "./user-facts.js";

export { kindIndex, type KindIndex } from "./kinds.js";
export { checkOpenFields } from "./open-fields.js";
export { checkKindsExist, checkReferenceFacts } from "./user-facts.js";

/** A kind belongs to the first of these that recognizes it. */
const DIALECTS: Dialect[] = [configConnector, crossplane, kubeform, kubernetes];

export interface DialectContext {
  kinds: KindIndex;
  references: ReferenceFact[];
  fields?: FieldDescription[];
}

/** Adds to a definition, in place, what its family's conventions say. Doing so again changes nothing. */
export function applyDialects(definition: Definition, { kinds, references, fields = [] }: DialectContext): void {
  if (definition.flavor === "plain") return;
  const dialect = DIALECTS.find((candidate) => candidate.recognizes(definition));
  if (dialect) definition.family = dialect.family;
  if (dialect?.annotations) definition.annotations = dialect.annotations(definition);

  dialect?.readKind?.(definition);
  readKindConventions(definition);
  visitFields(definition, (field, path, parent) => {
    const site = { field, path, parent, object: objectWithin(field.type, definition), definition, kinds };
    readFieldConventions(site);
    readCoreType(site);
    readStoredField(site);
    dialect?.readField(site);
  });
  applyReferenceFacts(definition, references);
  describeOpenFields(definition, fields);
}
