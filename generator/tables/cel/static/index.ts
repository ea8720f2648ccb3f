// Compiles a rule as the server does when a CRD is installed: it finds its type, and the most that it can cost.
import type { Call, Expression, Literal } from "../../../../runtime/cel/rule.js";
import { isName, TYPE_NAMES } from "../../../../runtime/cel/syntax.js";
import { quote, suggestion } from "../../../../runtime/validate/run.js";
import { compilePattern } from "../../pattern.js";
import { type Estimate, priceOf, sizeOf, times } from "./cost.js";
import { overloadsOf } from "./functions.js";
import { BOOL, type Bindings, type CelType, common, describeType, DYN, fits, substitute, typeNamed } from "./types.js";

export { REQUEST_BYTES, typeOfSchema } from "./schema-types.js";
export { type CelType, describeType, typeNamed } from "./types.js";

type Scope = Map<string, Estimate>;

/** By name: the numbers of arguments that it takes after its target, and what the loop adds to each step. */
const LOOPS: Record<string, [arities: number[], stepCost: number]> = {
  ".all": [[2, 3], 3],
  ".exists": [[2, 3], 4],
  ".exists_one": [[2, 3], 2],
  ".existsOne": [[2, 3], 2],
  ".filter": [[2], 13],
  ".map": [[2, 3], 12],
  ".transformList": [[3, 4], 12],
  ".transformMap": [[3, 4], 3],
  ".transformMapEntry": [[3, 4], 2],
  ".sortBy": [[2], 12],
};
const TWO_VARIABLES_SINCE = 33;
const LIST_COST = 10;
const MAP_COST = 30;

/** Throws an Error whose message says what the server would refuse. */
export function estimate(expression: Expression, variables: Record<string, CelType>, release: number): Estimate {
  const scope: Scope = new Map(
    Object.entries(variables).map(([name, type]) => [name, made(type, 1, { source: type })]),
  );
  return new Checker(release, variables["self"]?.most ?? 0).visit(expression, scope);
}

function made(type: CelType, cost: number, known: Partial<Estimate> = {}): Estimate {
  return { type, cost, size: sizeOf(type, known.source), ...known };
}

function total(parts: Estimate[]): number {
  return parts.reduce((sum, { cost }) => sum + cost, 0);
}

function demand(actual: Estimate, name: string, what: string): Estimate {
  if (actual.type.name === name || actual.type.name === "dyn") return actual;
  throw new Error(`${what} must be of type ${name}, not ${describeType(actual.type)}`);
}

function literal(value: null | boolean | number | Literal): Estimate {
  if (typeof value === "number") return made(typeNamed("int"), 0, { constant: value });
  if (typeof value === "boolean") return made(BOOL, 0);
  if (value === null) return made(typeNamed("null"), 0);
  return "bytes" in value
    ? made(typeNamed("bytes"), 0, { size: value.bytes.length })
    : made(typeNamed(Object.keys(value).join()), 0);
}

function select(target: Estimate, field: string, isOptional: boolean = false): Estimate {
  const isWrapped = target.type.name === "optional";
  const holder = isWrapped ? (target.type.of[0] ?? DYN) : target.type;
  const type = holder.name === "dyn" ? DYN : holder.name === "map" ? holder.of[1] : holder.fields?.get(field);
  if (!type) {
    const names = holder.fields?.keys();
    throw new Error(
      names
        ? `the schema declares no field ${quote(field)} here${suggestion(field, names)}`
        : `a ${describeType(holder)} has no field ${quote(field)}`,
    );
  }
  const cost = target.cost + (isOptional || target.type.name === "map" || target.type.fields ? 1 : 0);
  return made(isWrapped || isOptional ? typeNamed("optional", type) : type, cost, {
    source: isOptional ? undefined : target.source?.fields?.get(field),
  });
}

/** The one type of the items of a literal. */
function itemType(items: Estimate[], what: string, mayMix: boolean): CelType {
  const types = items.map(({ type }) => type);
  const [first = DYN] = types;
  const other = types.find((type) => !common(first, type) || (type.name === "dyn") !== (first.name === "dyn"));
  if (other && !mayMix)
    throw new Error(`the ${what} must be of one type, not ${describeType(first)} and ${describeType(other)}`);
  return types.reduce((joined, type) => common(joined, type) ?? DYN, first);
}

class Checker {
  private readonly release: number;
  /** The size that the server gives what it cannot trace to the schema, such as an item of a new list: that of `self`. */
  private readonly untracedSize: number;
  /** The list that `format` takes may mix types. */
  private formatDepth = 0;

  constructor(release: number, untracedSize: number) {
    this.untracedSize = untracedSize;
    this.release = release;
  }

  visit(expression: Expression | undefined = null, scope: Scope): Estimate {
    if (Array.isArray(expression)) return this.visitCall(expression, scope);
    if (typeof expression !== "string") return literal(expression);
    if (expression.startsWith("'")) {
      const constant = expression.slice(1, -1);
      return made(typeNamed("string"), 0, { size: Array.from(constant).length, constant });
    }
    const [name = "", ...fields] = expression.split(".");
    const variable = scope.get(name);
    if (variable) return fields.reduce((target, field) => select(target, field), variable);
    if (TYPE_NAMES.includes(expression)) return made(typeNamed("type"), 1, { size: this.untracedSize });
    throw new Error(`${quote(name)} is not declared${suggestion(name, scope.keys())}`);
  }

  private visitCall([name, ...operands]: Call, scope: Scope): Estimate {
    const visit = (operand: Expression | undefined): Estimate => this.visit(operand, scope);
    const [target, second] = operands;
    if (name === "." || name === ".?")
      return (second as string).split(".").reduce((from, field) => select(from, field, name === ".?"), visit(target));
    if (name === "has" && operands.length === 1) return made(BOOL, Math.max(1, visit(target).cost - 1));
    if (name === "&&" || name === "||")
      return made(BOOL, total(operands.map((operand) => demand(visit(operand), "bool", `each side of ${name}`))));
    if (name === "?:") return conditional(...(operands.map(visit) as [Estimate, Estimate, Estimate]));
    if (name === "?") {
      const item = demand(visit(target), "optional", "an item after ?");
      return made(item.type.of[0] ?? DYN, item.cost);
    }
    if (name === "@list" || name === "@map") return this.collection(name, operands.map(visit));
    if (name === "@message") throw new Error("a rule cannot build a message");
    if ((name === ".optMap" || name === ".optFlatMap") && isName(second)) {
      const optional = demand(visit(target), "optional", `the target of ${name.slice(1)}()`);
      const body = this.visit(operands[2], new Map(scope).set(second, made(optional.type.of[0] ?? DYN, 1)));
      return made(name === ".optMap" ? typeNamed("optional", body.type) : body.type, 2 * optional.cost + body.cost + 3);
    }
    if (Object.hasOwn(LOOPS, name) && LOOPS[name]?.[0].includes(operands.length - 1))
      return this.loop(name, operands, scope);

    if (name === ".format") this.formatDepth++;
    const args = operands.map(visit);
    if (name === ".format") this.formatDepth--;
    return this.call(name, args);
  }

  private collection(name: string, parts: Estimate[]): Estimate {
    const mayMix = this.formatDepth > 0;
    if (name === "@list") {
      const type = typeNamed("list", itemType(parts, "items of a list", mayMix));
      return made(type, total(parts) + LIST_COST, { size: parts.length, items: parts });
    }
    const [keys, values] = [0, 1].map((side) => parts.filter((_, index) => index % 2 === side)) as [
      Estimate[],
      Estimate[],
    ];
    const type = typeNamed("map", itemType(keys, "keys of a map", mayMix), itemType(values, "values of a map", mayMix));
    return made(type, total(parts) + MAP_COST, { size: keys.length });
  }

  private call(name: string, args: Estimate[]): Estimate {
    const spelt = /\w/.test(name) && name !== "in" ? `${name.replace(/^\./, "")}()` : name;
    const candidates = overloadsOf(name);
    if (candidates.length === 0)
      throw new Error(`there is no ${name.startsWith(".") ? "method" : "function"} ${spelt}`);
    const fitting = candidates.flatMap(({ parameters, result, since }) => {
      const bindings: Bindings = new Map();
      const isMatch =
        parameters.length === args.length &&
        args.every(({ type }, index) => fits(parameters[index] ?? DYN, type, bindings));
      return isMatch ? [{ type: substitute(result, bindings), since }] : [];
    });
    const [chosen] = fitting;
    if (!chosen)
      throw new Error(
        `${spelt} cannot be applied to ${args.map(({ type }) => describeType(type)).join(" and ") || "nothing"}`,
      );
    if (chosen.since > this.release)
      throw new Error(`a new rule can call ${spelt} only from Kubernetes 1.${chosen.since} on`);
    checkLiterals(name, args);

    const type = fitting.every((other) => other.type.name === chosen.type.name) ? chosen.type : DYN;
    const [target] = args;
    if (name === "[]" && target) return this.within(target, -1, type, total(args) + 1);
    const isUnpriced = this.release < 32 && /^(isQ|q)uantity$/.test(name);
    const [cost, size] = isUnpriced ? [1] : priceOf(name, args);
    const isSized = size !== undefined && type.name !== "bool";
    return made(type, total(args) + cost, isSized ? { size } : {});
  }

  /** A key (0) or a value (-1) of a list or map. */
  private within(holder: Estimate, side: 0 | -1, type: CelType, cost: number): Estimate {
    const source = holder.source?.of.at(side);
    return made(type, cost, source ? { source } : { size: this.untracedSize });
  }

  private loop(name: string, [target, ...rest]: Expression[], scope: Scope): Estimate {
    const range = this.visit(target, scope);
    const { type } = range;
    if (!["list", "map", "dyn"].includes(type.name))
      throw new Error(`${name.slice(1)}() cannot loop over a ${describeType(type)}`);
    const hasTwo = name.startsWith(".transform") || (name !== ".map" && rest.length === 3);
    if (hasTwo && this.release < TWO_VARIABLES_SINCE)
      throw new Error(`a new rule can loop with two variables only from Kubernetes 1.${TWO_VARIABLES_SINCE} on`);
    const value = this.within(range, -1, type.of.at(-1) ?? DYN, 1);
    const key = type.name === "list" ? made(typeNamed("int"), 1) : this.within(range, 0, type.of[0] ?? DYN, 1);
    const variables = hasTwo ? [key, value] : [type.name === "list" ? value : key];
    const inner = new Map(scope);
    variables.forEach((variable, index) => inner.set(rest[index] as string, variable));

    const bodies = rest.slice(variables.length).map((body) => this.visit(body, inner));
    const last = bodies.at(-1) as Estimate;
    const isTest = /^\.(all|exists|filter)/.test(name);
    for (const test of isTest ? bodies : bodies.slice(0, -1))
      demand(test, "bool", `the condition of ${name.slice(1)}()`);
    const steps = range.cost + 1 + times(range.size, total(bodies) + (LOOPS[name]?.[1] ?? 0));
    const { size } = range;
    if (name === ".filter" || name === ".sortBy")
      return made(typeNamed("list", (variables[0] as Estimate).type), steps + LIST_COST, { size });
    if (isTest) return made(BOOL, steps + (/one$/i.test(name) ? 1 : 0));
    if (name === ".transformMapEntry") return made(demand(last, "map", "an entry").type, steps + MAP_COST, { size });
    const result = name === ".transformMap" ? typeNamed("map", key.type, last.type) : typeNamed("list", last.type);
    return made(result, steps + (result.name === "map" ? MAP_COST : LIST_COST), { size });
  }
}

function conditional(test: Estimate, yes: Estimate, no: Estimate): Estimate {
  demand(test, "bool", "the condition of ?:");
  const type = common(yes.type, no.type);
  if (!type)
    throw new Error(
      `the branches of ?: must be of one type, not ${describeType(yes.type)} and ${describeType(no.type)}`,
    );
  return made(type, test.cost + Math.max(yes.cost, no.cost), { size: Math.max(yes.size, no.size) });
}

/** The server reads patterns, durations and times that are written out when it compiles a rule. */
function checkLiterals(name: string, [first, second]: Estimate[]): void {
  if (/^\.?(matches|find|findAll)$/.test(name) && typeof second?.constant === "string") {
    try {
      compilePattern(second.constant);
    } catch (cause) {
      throw new Error(`the regex ${quote(second.constant)} is invalid: ${(cause as Error).message}`, { cause });
    }
  }
  const text = first?.constant;
  if (typeof text !== "string") return;
  if (name === ".format" && second?.items) checkFormat(text, second.items);
  const isBadDuration = name === "duration" && !/^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+)$/.test(text);
  const isBadTime = name === "timestamp" && !/^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[-+]\d\d:\d\d)$/.test(text);
  if (isBadDuration || isBadTime) throw new Error(`${quote(text)} is not a ${name}`);
}

function checkFormat(text: string, items: Estimate[]): void {
  const verbs = Array.from(text.matchAll(/%(?:\.\d*)?(.)/gs), ([, verb = ""]) => verb).filter((verb) => verb !== "%");
  if (verbs.length !== items.length)
    throw new Error(`the format has ${verbs.length} places for ${items.length} values`);
  verbs.forEach((verb, index) => {
    const type = items[index]?.type.name ?? "dyn";
    const isWrong =
      !"sdfeboxX".includes(verb) || (verb === "d" && !/^(u?int|double|dyn)$/.test(type)) || type === "object";
    if (isWrong) throw new Error(`%${verb} cannot format a value of type ${type}`);
  });
}
