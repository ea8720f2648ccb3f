// JSON Schema takes some values that the generated type does not describe. `parse` and `is` promise the type too.
import { getOwn, isObject, serialized, setOwn } from "../../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import { breaksType, type Run } from "../run.js";
import { adopt, type PlainJudge, schemaOfItem } from "./judge.js";

interface Typing {
  judge: PlainJudge;
  run: Run;
  /** The caller goes on to use the value that it gave, and not the copy. */
  isGuard: boolean;
}

/** Takes a valid value and what it was copied from. Gives it with numbers for its bigints, where that rounds none. */
export function holdToType(schema: Schema, value: unknown, given: unknown, typing: Typing): unknown {
  const { judge, run, isGuard } = typing;
  const node = nodeOf(schema);
  if (node.union) {
    const member = judge.trial.members.get(node)?.get(value);
    return member ? holdToType(member, value, given, typing) : value;
  }
  if (!node.type && !node.enum) return value;
  if (isGuard && (given === undefined || typeof given === "bigint" || serialized(given) !== given)) {
    return run.report("schema", "TypeInvalid", "is not JSON");
  }
  if (run.isTyped && lacksImpliedType(node, value)) {
    run.report("schema", "TypeInvalid", `must be ${node.type === "array" ? "a list" : "an object"}, to have its type`);
    return value;
  }
  if (typeof value === "bigint" || typeof value === "number") return exactNumber(node, value, run);

  const enter = (step: string | number, inner: Schema | undefined, child: unknown): void => {
    if (!inner) return;
    const start = run.findings.length;
    const held = holdToType(inner, child, isGuard ? (given as { [step: string]: unknown })[step] : child, typing);
    if (held !== child) setOwn(value as object, step, held);
    run.nest(start, step);
  };
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) enter(index, schemaOfItem(node, index), item);
  } else if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) {
      const promised = run.isTyped && node.conditional?.includes(key) ? getOwn(node.properties ?? {}, key) : undefined;
      const start = run.findings.length;
      if (promised) adopt(judge.findingsOf(promised, child).filter(breaksType), run);
      run.nest(start, key);
      enter(key, promised ?? judge.schemasOfKey(node, key)[0], child);
    }
  }
  return value;
}

/** `properties` or `items` without `type` give a type, but refuse no value of another. */
export function lacksImpliedType({ anyType, type, nullable }: SchemaNode, value: unknown): boolean {
  if (!anyType || (value === null && nullable)) return false;
  return type === "array" ? !Array.isArray(value) : !isObject(value);
}

function exactNumber(node: SchemaNode, value: number | bigint, run: Run): number | bigint {
  if (Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER) return Number(value);
  if (typeof value === "bigint") {
    run.report(run.isTyped ? "schema" : "warning", "TypeInvalid", "is beyond 2^53, so a number would round it");
  } else if (node.type === "integer") {
    run.report("warning", "Invalid", "is beyond 2^53, so it may have been rounded when it was read");
  }
  return value;
}
