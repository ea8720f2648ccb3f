// What changed, as data. Where a change has `before` and `after`, one is absent when the thing came or went.

import type { Json, Resource, Rule } from "../model/types.js";

interface Values<Value> {
  before?: Value | undefined;
  after?: Value | undefined;
}

/** The properties that a schema or a kind either has or lacks. */
export type Trait =
  | "nullable"
  | "uniqueItems"
  | "keepsUnknownFields"
  | "preserveUnknown"
  | "closed"
  | "embeddedResource"
  | "metadata"
  | "exclusive"
  | "statusSubresource"
  | "immutableByController"
  | "setWhole"
  | "block"
  | "atomic"
  | "conversionWebhook";

export interface ListIdentity {
  listType: "atomic" | "set" | "map";
  keys: string[];
}

export type ChangeDetail =
  // A kind as a whole.
  | { type: "added" | "removed"; what: "kind" | "schema" | "version"; servedAs?: string[]; stored?: true }
  | { type: "selectableField"; path: string; added: boolean }
  | { type: "flavor"; before: "custom" | "builtin" | "plain"; after: "custom" | "builtin" | "plain" }
  | { type: "plural" | "singular" | "listKind" | "scope"; before: string; after: string }
  | { type: "shortNames" | "categories"; before: string[]; after: string[] }
  | ({ type: "scale" } & Values<Resource["scale"]>)
  | ({ type: "versionDeprecation" } & Values<string>)
  | { type: "storageVersion" | "storageUnseen" | "uncompared" }
  | { type: "annotation"; key: string; how: "documented" | "forgotten" | "limited" | "widened"; values?: string[] }
  // Fields.
  | { type: "fieldAdded"; required: boolean; default?: Json | undefined; wasFree: boolean }
  | { type: "fieldRemoved" }
  | { type: "dropped"; on: "write" | "update"; through: string }
  | { type: "required"; required: boolean; listed: boolean; byDefault: boolean }
  | { type: "keyRequired"; key: string; required: boolean }
  | { type: "additionalProperties"; added: boolean; wasFree?: boolean }
  | ({ type: "fieldDeprecation" } & Values<string>)
  | { type: "descriptions"; count: number }
  // Values.
  | { type: "trait"; trait: Trait; has: boolean }
  | { type: "type"; before: string; after: string }
  | { type: "listType"; before: ListIdentity; after: ListIdentity; demandsUnique: boolean }
  | { type: "alternative"; added: boolean; name: string; named: boolean }
  | ({ type: "default" } & Values<Json>)
  | { type: "enum"; how: "added" | "removed" | "gains" | "loses"; values: Json[] }
  | ({ type: "format"; checked: boolean } & Values<string>)
  | ({ type: "pattern" } & Values<string>)
  | ({ type: "limit"; keyword: string } & Values<{ limit: number; exclusive?: boolean }>)
  | { type: "demand"; demand: string; added: boolean }
  | { type: "branches"; keywords: string[]; how: "added" | "removed" | "changed" | "loosened" | "equivalent" }
  | { type: "combination"; keywords: string[]; accepted: boolean; present: string[]; among: string[] }
  // CEL.
  | { type: "ruleAdded"; rule: Rule; immutable: boolean; newFieldsOnly: boolean }
  | { type: "ruleRemoved"; rule: Rule; immutable: boolean }
  | { type: "ruleChanged" | "ruleReworded"; before: Rule; after: Rule }
  // Generated code.
  | { type: "typeName"; before: string; after: string }
  | { type: "referenceTargets"; before: string[]; after: string[] }
  | { type: "builderMethod"; method: string; field: string }
  | ({ type: "expectation" } & Values<string>);

/** Why a change that refuses nothing by itself may still break a writer. `at` is the path of the check that may notice. */
export type Doubt =
  | { type: "rule" | "enum" | "maxProperties" | "branch" | "duplicates"; at: string }
  | {
      type:
        "picksMember" | "fitsTwo" | "fitsTwoHere" | "refusedDefault" | "transitionRule" | "refusedNull" | "itemRules";
    };
