// The target of a `$ref` in Kubernetes' documents is declared once, so that nine workloads share one PodSpec. Types that
// the same kinds use go in one module, so a kind loads no type that it does not use. One that no other kind uses stays
// in its kind's own module.
import { append } from "../../base/lists.js";
import { definitionId } from "../../model/query.js";
import type { Definition } from "../../model/types.js";
import type { EmitContext } from "../kit/emitter.js";
import { SHARED_FOLDER } from "../kit/module-format.js";
import { claim } from "../kit/names.js";

export interface SharedModule {
  path: string;
  /** The named types that it declares. */
  ids: string[];
  /** The kinds that use it. The first of them emits it. */
  users: string[];
}

type SharingPlan = Map<string, SharedModule[]>;

/** Types that agree with each other, by id. Kinds of two releases may mean different things by one id. */
type AgreeingTypes = Map<string, { digest: string; users: string[] }>;

const plans = new WeakMap<EmitContext["kinds"], SharingPlan>();

/** The shared modules that a definition uses. Every thread works the same plan out from the output's list of kinds. */
export function sharedModulesOf(definition: Definition, kinds: EmitContext["kinds"]): SharedModule[] {
  let plan = plans.get(kinds);
  if (!plan) plans.set(kinds, (plan = planModules(agreeingSetsOf(kinds))));
  return plan.get(definitionId(definition)) ?? [];
}

function agreeingSetsOf(kinds: EmitContext["kinds"]): AgreeingTypes[] {
  const sets: AgreeingTypes[] = [];
  for (const kind of kinds) {
    const used = Object.entries(kind.namedTypes ?? {});
    let agreeing = sets.find((types) => used.every(([id, digest]) => (types.get(id)?.digest ?? digest) === digest));
    if (!agreeing) sets.push((agreeing = new Map() as AgreeingTypes));
    for (const [id, digest] of used) {
      if (!agreeing.get(id)?.users.push(definitionId(kind))) agreeing.set(id, { digest, users: [definitionId(kind)] });
    }
  }
  return sets;
}

function planModules(sets: AgreeingTypes[]): SharingPlan {
  const groups = new Map<string, Omit<SharedModule, "path">>();
  for (const [id, { users }] of sets.flatMap((agreeing) => [...agreeing])) {
    if (users.length > 1 && !groups.get(users.join())?.ids.push(id)) groups.set(users.join(), { ids: [id], users });
  }
  const plan: SharingPlan = new Map();
  const taken = new Set<string>();
  for (const group of groups.values()) {
    const name = nameFor(group.ids);
    const module = { ...group, path: `${SHARED_FOLDER}/${name}${claim(name.toLowerCase(), taken).slice(name.length)}` };
    for (const user of group.users) append(plan, user, module);
  }
  return plan;
}

/** A heading lists types parents first, so this is the outermost spec, or else the outermost type. */
function nameFor(ids: string[]): string {
  const id = ids.find((each) => each.endsWith("Spec")) ?? ids[0];
  return (id?.match(/[A-Za-z\d]+/g)?.at(-1) ?? "types").slice(0, 100);
}
