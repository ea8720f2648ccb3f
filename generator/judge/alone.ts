// The judge, for a caller that has definitions in memory and no run of `validate`.
import type { PlainObject } from "../../runtime/objects.js";
import type { Document } from "../documents/index.js";
import { documentsIn } from "../documents/text.js";
import { withObject } from "../manifests/read.js";
import type { Definition } from "../model/types.js";
import { SchemaSet } from "../pipeline/schema-set.js";
import { Judge } from "./judge.js";
import { KindRegistry } from "./kinds.js";
import { StoredObjects } from "./stored.js";
import type { Fault } from "./types.js";

/** These definitions, and behind them the shipped kinds. */
export function kindsOf(definitions: Definition[]): KindRegistry {
  const defined = definitions.filter(({ resource }) => resource).map((definition) => ({ definition }));
  return new KindRegistry(new SchemaSet([], { allowEmpty: true }), defined);
}

/** Gives the faults that `validate` finds in an object of one kind, when it is the only manifest. */
export function judgeOfKind(definition: Definition): (object: PlainObject) => Fault[] {
  const judge = new Judge({ kinds: kindsOf([definition]), stored: new StoredObjects([]) }, {});
  const document = documentsIn("{}", "")[0] as Document;
  return (object) => judge.faultsOf(withObject({ document }, object));
}
