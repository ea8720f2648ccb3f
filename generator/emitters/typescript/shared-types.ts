// The target of a `$ref` in Kubernetes' documents gets a module of its own, so that nine workloads share one PodSpec.
import { definitionId } from "../../model/query.js";
import type { Definition } from "../../model/types.js";
import type { EmitContext } from "../kit/emitter.js";
import { SHARED_FOLDER } from "../kit/module-format.js";
import { claim } from "../kit/names.js";

/** Where the types that one kind uses are. */
export interface SharedTypes {
  /** Each type's module, by its id. */
  modules: Map<string, string>;
  /** The ids of those that this kind is the first to use, and so emits. */
  emits: string[];
}

/** Types that agree with each other. Kinds of two releases may mean different things by one id, and get a folder each. */
interface Folder {
  path: string;
  digests: Map<string, string>;
  modules: Map<string, string>;
}

const plans = new WeakMap<EmitContext["kinds"], Map<string, SharedTypes>>();

/** Every thread works the same plan out from the output's list of kinds. */
export function sharedTypesOf(definition: Definition, kinds: EmitContext["kinds"]): SharedTypes {
  let plan = plans.get(kinds);
  if (!plan) plans.set(kinds, (plan = planModules(kinds)));
  return plan.get(definitionId(definition)) ?? { modules: new Map(), emits: [] };
}

function planModules(kinds: EmitContext["kinds"]): Map<string, SharedTypes> {
  const plan = new Map<string, SharedTypes>();
  const folders: Folder[] = [];
  const taken = new Set<string>();
  for (const kind of kinds) {
    const used = Object.entries(kind.namedTypes ?? {});
    if (used.length === 0) continue;
    let folder = folders.find(({ digests }) => used.every(([id, digest]) => (digests.get(id) ?? digest) === digest));
    if (!folder) {
      const path = folders.length > 0 ? `${SHARED_FOLDER}/${folders.length + 1}` : SHARED_FOLDER;
      folders.push((folder = { path, digests: new Map(), modules: new Map() }));
    }
    const added = used.filter(([id]) => !folder.digests.has(id));
    for (const [id, digest] of added) {
      const path = `${folder.path}/${pathOf(id)}`;
      folder.digests.set(id, digest);
      folder.modules.set(id, path + claim(path.toLowerCase(), taken).slice(path.length));
    }
    plan.set(definitionId(kind), { modules: folder.modules, emits: added.map(([id]) => id) });
  }
  return plan;
}

/** `io.k8s.api.core.v1.PodSpec` gives `core-v1/PodSpec`. */
function pathOf(id: string): string {
  const words = id.replace(/^io\.k8s\.(api\.|.*\.pkg\.(apis\.)?)/, "").match(/\w+/g) ?? [];
  const name = words.pop() ?? "Type";
  return `${words.join("-").toLowerCase().slice(-100) || "types"}/${name.slice(0, 100)}`;
}
