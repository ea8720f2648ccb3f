// The checks of built-in kinds, of CRDs and of embedded pods. A run loads only those that its manifests need.
import type { KindTable } from "../../runtime/table.js";
import type { Part } from "../../runtime/validate/part.js";
import { childTypes } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import { builtinPartOf } from "../tables/builtin.js";
import { tableWith } from "../tables/live.js";
import type { Problem } from "./types.js";

const builtinParts: Record<string, Part> = {};
let definitionChecks: typeof import("./crd/index.js") | undefined;
let podChecks: typeof import("./embedded.js") | undefined;

const loadParts = async (): Promise<void> =>
  void Object.assign(builtinParts, await import("../../runtime/builtin/all.js"));
const loadDefinitionChecks = async (): Promise<void> => void (definitionChecks = await import("./crd/index.js"));
const loadPodChecks = async (): Promise<void> => void (podChecks = await import("./embedded.js"));

/** They share modules, which not every loader can link for two imports at once. */
async function inTurn(loads: (() => Promise<void>)[]): Promise<void> {
  for (const load of loads) await load();
}

/** Nothing when they are all loaded. */
export function loadAllChecks(): Promise<void> | undefined {
  if (Object.keys(builtinParts).length > 0 && definitionChecks && podChecks) return undefined;
  return inTurn([loadParts, loadDefinitionChecks, loadPodChecks]);
}

/** Nothing when all that the kind needs is loaded. */
export function loadChecksOf(definition: Definition): Promise<void> | undefined {
  const part = builtinPartOf(definition);
  const loads = [
    ...(part && !builtinParts[part.name] ? [loadParts] : []),
    ...(isCrd(definition) && !definitionChecks ? [loadDefinitionChecks] : []),
    ...(embedsPods(definition) && !podChecks ? [loadPodChecks] : []),
  ];
  return loads.length > 0 ? inTurn(loads) : undefined;
}

export function checkedTable(definition: Definition): KindTable {
  const part = builtinPartOf(definition);
  const table = tableWith(definition, part && loaded(builtinParts[part.name]));
  return isCrd(definition) ? loaded(definitionChecks).withSchemaChecks(table) : table;
}

export function embeddedProblems(definition: Definition, object: unknown, release: number | undefined): Problem[] {
  return embedsPods(definition) ? loaded(podChecks).podProblems(definition.root, object, holdsPodPart, release) : [];
}

function loaded<Checks>(checks: Checks | undefined): Checks {
  if (!checks) throw new Error("a kind was judged before its checks were loaded");
  return checks;
}

function isCrd({ group, version, flavor }: Definition): boolean {
  return flavor === "builtin" && group === "apiextensions.k8s.io" && version === "v1";
}

function embedsPods({ flavor, root }: Definition): boolean {
  return flavor === "custom" && holdsPodPart(root);
}

const holding = new WeakMap<Type, boolean>();

function holdsPodPart(type: Type): boolean {
  let holds = holding.get(type);
  if (holds === undefined) {
    const isPodPart = type.type === "object" && /\.v1\.(PodTemplateSpec|PodSpec|Container)$/.test(type.coreType ?? "");
    holding.set(type, (holds = isPodPart || childTypes(type).some(holdsPodPart)));
  }
  return holds;
}
