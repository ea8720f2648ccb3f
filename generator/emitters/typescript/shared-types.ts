// The target of a `$ref` in Kubernetes' documents is declared once, so that nine workloads share one PodSpec. Types that
// the same kinds use go in one module, so a kind loads no type that it does not use. One that no other kind uses stays
// in its kind's own module.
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

type Plan = Map<string, SharedModule[]>;

/** Types that agree with each other, by id. Kinds of two releases may mean different things by one id. */
type Family = Map<string, { digest: string; users: string[] }>;

const plans = new WeakMap<EmitContext["kinds"], Plan>();

/** The shared modules that a definition uses. Every thread works the same plan out from the output's list of kinds. */
export function sharedModulesOf(definition: Definition, kinds: EmitContext["kinds"]): SharedModule[] {
  let plan = plans.get(kinds);
  if (!plan) plans.set(kinds, (plan = planModules(familiesOf(kinds))));
  return plan.get(definitionId(definition)) ?? [];
}

function familiesOf(kinds: EmitContext["kinds"]): Family[] {
  const families: Family[] = [];
  for (const kind of kinds) {
    const used = Object.entries(kind.namedTypes ?? {});
    let family = families.find((types) => used.every(([id, digest]) => (types.get(id)?.digest ?? digest) === digest));
    if (!family) families.push((family = new Map() as Family));
    for (const [id, digest] of used) {
      if (!family.get(id)?.users.push(definitionId(kind))) family.set(id, { digest, users: [definitionId(kind)] });
    }
  }
  return families;
}

function planModules(families: Family[]): Plan {
  const plan: Plan = new Map();
  const byUsers = new Map<string, SharedModule>();
  const taken = new Set<string>();
  for (const [id, { users }] of families.flatMap((family) => [...family])) {
    if (users.length === 1 || byUsers.get(users.join())?.ids.push(id)) continue;
    // A heading lists types parents first, so the module is named for its outermost type.
    const name = (id.match(/[A-Za-z\d]+/g)?.at(-1) ?? "types").slice(0, 100);
    const module = {
      path: `${SHARED_FOLDER}/${name}${claim(name.toLowerCase(), taken).slice(name.length)}`,
      ids: [id],
      users,
    };
    byUsers.set(users.join(), module);
    for (const user of users) if (!plan.get(user)?.push(module)) plan.set(user, [module]);
  }
  return plan;
}
