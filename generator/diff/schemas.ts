import { isDeepStrictEqual } from "node:util";
import { addIfNew } from "../base/lists.js";
import { identifierOf, typeNames } from "../emitters/kit/names.js";
import { definitionId, resolve } from "../model/query.js";
import type { Field, ObjectType, Type } from "../model/types.js";
import { compareBranches } from "./branches.js";
import { compareConstraints, compareUnchecked } from "./constraints.js";
import { compareDefaults, compareNullability } from "./defaults.js";
import {
  addedAdditional,
  addedField,
  compareFields,
  compareObjects,
  compareOpenness,
  isDocumentedAlike,
} from "./fields.js";
import { breaks, cosmetic, unless, type Difference } from "./difference.js";
import { compareBuilderNames, compareFacts, compareTargets } from "./generated.js";
import { isObserved } from "./observers.js";
import {
  EVERYONE,
  flatten,
  ITEM,
  changeAt,
  type SchemaPosition,
  type ComparedDefinitions,
  type ComparedTypes,
  type Step,
} from "./position.js";
import { comparePatternKeys, comparePlainKeywords, pairedItems, pairedPatterns } from "./plain.js";
import { compareRules } from "./rules.js";
import { changedShape, compareListTypes, isWider } from "./shapes.js";
import type { Audience, Change } from "./types.js";
import { compareUnions } from "./unions.js";

/** The changes between two schemas of one kind. `isCompared` says which other definitions get their own comparison. */
export function compareSchemas(pair: ComparedDefinitions, isCompared: (definitionId: string) => boolean): Change[] {
  const { before, after } = pair;
  if (before.named.size === 0 && isDeepStrictEqual(before.root, after.root)) return [];
  return new Comparison(pair, isCompared).run();
}

/** Walks two schemas in step. */
class Comparison {
  private readonly pair: ComparedDefinitions;
  private readonly isCompared: (definitionId: string) => boolean;
  private readonly changes: Change[] = [];
  private readonly redescribed: Step[][] = [];
  private readonly entered = new Set<string>();
  private readonly names: { before: Map<ObjectType, string>; after: Map<ObjectType, string> };
  private readonly renamed: string[] = [];

  constructor(pair: ComparedDefinitions, isCompared: (definitionId: string) => boolean) {
    this.pair = pair;
    this.isCompared = isCompared;
    this.names = { before: typeNames(pair.before), after: typeNames(pair.after) };
  }

  run(): Change[] {
    const { before, after } = this.pair;
    // Nothing says which way a plain schema's values travel.
    this.compare(before.root, after.root, { path: [], audiences: after.resource ? ["writers"] : EVERYONE });
    const [onlyPath, ...otherPaths] = this.redescribed;
    if (onlyPath) {
      const difference = cosmetic({ type: "descriptions", count: this.redescribed.length });
      this.report({ path: otherPaths.length ? [] : onlyPath, audiences: [] }, [difference]);
    }
    return this.changes;
  }

  private compare(
    before: Type,
    after: Type,
    location: SchemaPosition,
    parent?: ComparedTypes,
    isRedescribed = false,
  ): void {
    const place: ComparedTypes = {
      ...location,
      before: flatten(before, this.pair.before),
      after: flatten(after, this.pair.after),
      shared: before.type === "named" || after.type === "named",
      ...(parent && { parent }),
    };
    if (isRedescribed || place.before.description !== place.after.description) this.redescribed.push(place.path);

    const isUnion = place.before.type === "union" || place.after.type === "union";
    if (!isUnion && place.before.type !== place.after.type) {
      this.report(place, [changedShape(place)]);
      // The keywords of unrelated types have nothing to say to each other.
      if (!isWider(place.after, place.before) && !isWider(place.before, place.after)) return;
    }
    this.report(place, compareNullability(place));
    this.report(place, compareDefaults(place, this.pair));
    if (isUnion) this.compareMembers(place, before, after);
    else this.compareKeywords(place);
    if (isUnion || !this.mayEnter(place, before, after)) return;

    if (place.before.type === "list" && place.after.type === "list") {
      this.report(place, compareListTypes(place.before, place.after, place));
      for (const [step, old, item] of pairedItems(place.before, place.after))
        this.compare(old, item, this.below(place, step), place);
    } else if (place.before.type === "map" && place.after.type === "map") {
      this.compare(place.before.values, place.after.values, this.below(place, ITEM), place);
    } else {
      const [old, current] = [resolve(before, this.pair.before), resolve(after, this.pair.after)];
      if (old.type === "object" && current.type === "object") this.compareObjects(old, current, place);
    }
  }

  private compareKeywords(place: ComparedTypes): void {
    this.report(place, compareConstraints(place));
    this.report(place, compareBranches(place, this.pair));
    this.report(place, comparePlainKeywords(place, this.pair));
    this.report(place, compareRules(place, this.pair));
    this.report(place, compareUnchecked(place));
    if (place.before.type === place.after.type) this.report(place, compareOpenness(place));
    this.report(place, compareFacts(place));
  }

  private compareMembers(place: ComparedTypes, before: Type, after: Type): void {
    // A type that is not a union brings its keywords along as the one member.
    const ownKeywords = (type: ComparedTypes["before"]): ComparedTypes["before"] =>
      type.type === "union" ? type : { type: "unknown" };
    this.compareKeywords({ ...place, before: ownKeywords(place.before), after: ownKeywords(place.after) });
    if (!this.mayEnter(place, before, after)) return;
    const { differences, kept } = compareUnions(place, before, after, this.pair);
    this.report(place, differences);
    for (const member of kept) {
      const location = { path: place.path, audiences: place.audiences, contested: place.contested || member.contested };
      this.compare(member.before, member.after, location, place);
    }
  }

  private compareObjects(before: ObjectType, after: ObjectType, place: ComparedTypes): void {
    this.compareNames(before, after, place);
    this.report(place, compareObjects(before, after));
    this.report(place, compareTargets(before, after));

    const [oldFields, fields] = [fieldsOf(before, after), fieldsOf(after, before)];
    for (const name of new Set([...fields.keys(), ...oldFields.keys()])) {
      const [old, field, location] = [oldFields.get(name), fields.get(name), this.below(place, name)];
      if (!field) {
        this.report(location, [breaks({ type: "fieldRemoved" })]);
      } else if (!old) {
        // Whether a field must be there is a demand on its parent.
        const audiences = [...new Set([...location.audiences, ...(field.required ? place.audiences : [])])];
        this.report({ ...location, audiences }, [addedField(field, place, this.pair)]);
      } else {
        const audiences = [...new Set([...location.audiences, ...place.audiences])];
        this.report({ ...location, audiences }, compareFields(old, field, this.pair));
        this.compare(old.type, field.type, location, place, !isDocumentedAlike(old, field));
      }
    }
    if (!this.pair.after.operations && after.fields.some(({ name }) => !oldFields.has(name))) {
      this.report(place, compareBuilderNames(before, after, this.pair));
    }
    this.report(place, comparePatternKeys(before, after));
    for (const [old, values] of pairedPatterns(before, after))
      this.compare(old, values, this.below(place, ITEM), place);
    if (after.additional) {
      if (before.additional) this.compare(before.additional, after.additional, this.below(place, ITEM), place);
      else this.report(place, [addedAdditional(place, this.pair)]);
    }
  }

  /** Types are named after their parents, so only the outermost rename is worth a line. */
  private compareNames(before: ObjectType, after: ObjectType, place: ComparedTypes): void {
    const [old, name] = [this.nameOf(before, "before"), this.nameOf(after, "after")];
    if (!old || !name || old === name || this.renamed.some((outer) => old === outer || old.startsWith(`${outer}_`)))
      return;
    this.renamed.push(old);
    this.report(place, [breaks({ type: "typeName", before: old, after: name })]);
  }

  /** A type that another module declares has that module's name. */
  private nameOf(object: ObjectType, side: keyof ComparedDefinitions): string | undefined {
    const name = this.names[side].get(object);
    if (name !== undefined || object.metadata) return name;
    const kind = [...this.pair[side].named.values()].find(({ type }) => type === object)?.definedBy;
    return kind && identifierOf({ kind });
  }

  /** A named type is entered once for each setting that could change what its changes mean. That ends recursion too. */
  private mayEnter(place: ComparedTypes, before: Type, after: Type): boolean {
    if (!place.shared) return true;
    const isWatched = place.contested === true || (place.parent !== undefined && isObserved(place.parent));
    const listKeys = place.parent?.after.type === "list" ? place.parent.after.mapKeys : undefined;
    if (!isWatched && !listKeys && place.path.length > 0 && this.hasOwnComparison(before, after)) return false;
    if (before.type !== "named" || after.type !== "named") return true;
    const key = JSON.stringify([before.id, after.id, place.audiences, isWatched, place.contested === true, listKeys]);
    return addIfNew(this.entered, key);
  }

  private hasOwnComparison(before: Type, after: Type): boolean {
    if (this.pair.after.resource || before.type !== "named" || after.type !== "named") return false;
    const kind = this.pair.after.named.get(after.id)?.definedBy;
    const isSame = kind !== undefined && kind === this.pair.before.named.get(before.id)?.definedBy;
    return isSame && this.isCompared(definitionId({ ...this.pair.after, kind }));
  }

  private below(place: ComparedTypes, step: Step): SchemaPosition {
    const isStatus = step === "status" && place.path.length === 0 && this.pair.after.resource !== undefined;
    // Below an operation, all is sent but its responses. Below a webhook it is the other way round.
    const isOfOperation = this.pair.after.operations !== undefined && place.path.length === 1;
    const isRead = isOfOperation && (step === "responses") !== /^\w+ webhook /.test(String(place.path[0]));
    const audiences: Audience[] = isOfOperation ? [isRead ? "readers" : "writers"] : place.audiences;
    return {
      path: [...place.path, step],
      audiences: isStatus ? this.statusAudiences() : audiences,
      contested: place.contested === true,
    };
  }

  /** Without the subresource, `status` is written and validated along with the rest. */
  private statusAudiences(): Audience[] {
    return this.pair.after.resource?.statusSubresource ? ["readers"] : EVERYONE;
  }

  private report(location: SchemaPosition, differences: Iterable<Difference>): void {
    for (const difference of differences) {
      const doubt = location.contested && difference.acceptsMore ? ({ type: "fitsTwo" } as const) : undefined;
      this.changes.push(changeAt(this.pair.after, location, unless(doubt, difference)));
    }
  }
}

/** An object's fields. ObjectMeta has its names whether or not a schema repeats them, as the other side's may. */
function fieldsOf(object: ObjectType, other: ObjectType): Map<string, Field> {
  const implied =
    object.metadata && other.metadata ? other.fields.filter(({ name }) => ["name", "generateName"].includes(name)) : [];
  const fields: Field[] = [...implied.map(({ name }): Field => ({ name, type: { type: "string" } })), ...object.fields];
  return new Map(fields.map((field) => [field.name, field]));
}
