import { getOwn } from "../../objects.js";
import type { Path } from "../../result.js";
import type { Part } from "../part.js";
import { stepsOf } from "../updates.js";

/** The fields under `spec` that only their descriptions call required. */
export const neededFields: Part = {
  check: ({ needs }) =>
    needs &&
    ((spec, run) => {
      if (!run || isOnlyObserved(spec)) return true;
      for (const { at, anyOf } of needs) {
        const hasOne = (holder: unknown): boolean => anyOf.some((name) => getOwn(holder, name) !== undefined);
        for (const [path, holder] of objectsAt(spec, at, [])) {
          // Crossplane merges `initProvider` into `forProvider`.
          const initial = path[0] === "forProvider" && ["initProvider", ...path.slice(1)].reduce<unknown>(getOwn, spec);
          if (hasOne(holder) || hasOne(initial)) continue;
          const others = anyOf.length > 1 ? `; set it, or ${anyOf.slice(1).join(" or ")}` : "";
          run.report("warning", "Required", `is required, its description says${others}`, ...path, anyOf[0] as string);
        }
      }
      return true;
    }),
};

/** Crossplane needs no parameters for a resource that it neither creates nor updates. */
function isOnlyObserved(spec: unknown): boolean {
  const policies = getOwn(spec, "managementPolicies");
  return Array.isArray(policies)
    ? !["*", "Create", "Update"].some((policy) => policies.includes(policy))
    : getOwn(spec, "managementPolicy") === "ObserveOnly";
}

function objectsAt(value: unknown, [step, ...rest]: string[], path: Path): [Path, object][] {
  if (typeof value !== "object" || !value) return [];
  if (step === undefined) return [[path, value]];
  return (step === "*" ? stepsOf(value) : [step]).flatMap((key) => objectsAt(getOwn(value, key), rest, [...path, key]));
}
