import { spend, work } from "../budget.js";
import type { CelPart, CelCompiler, Evaluate } from "../library.js";
import type { Expression } from "../rule.js";
import { FIRST_INSTANT } from "../time.js";
import {
  fail,
  isA,
  list,
  NO_OVERLOAD,
  optional,
  read,
  sizeOf,
  type List,
  type Optional,
  type Value,
} from "../values.js";

function asOptional(value: Value): Optional {
  return isA(value, "optional") ? value : fail(NO_OVERLOAD);
}

function isZero(value: Value): boolean {
  if (typeof value !== "object" || value === null) return !value && !Number.isNaN(value);
  // The server's own lists and maps never count as zero, even when empty.
  if (value.type === "list" || value.type === "map") return !value.source && sizeOf(value) === 0;
  if (value.type === "timestamp") return value.value === FIRST_INSTANT;
  return ["uint", "duration", "bytes"].includes(value.type) && !value.value;
}

function unwrap({ items }: List): List {
  work(items.length);
  return list(items.map((item) => asOptional(read(item)).value).filter((value): value is Value => value !== undefined));
}

/** `or` and `orValue` evaluate their argument only when they need it. */
function fallBack([first, second]: Expression[], compiler: CelCompiler, keep: (present: Optional) => Value): Evaluate {
  const [preferred, alternative] = [compiler.compile(first), compiler.compile(second)];
  return (frame) => {
    const result = asOptional(preferred(frame));
    return result.value === undefined ? alternative(frame) : keep(result);
  };
}

function mapPresent(
  [target, name, body]: Expression[],
  compiler: CelCompiler,
  wrap: (result: Value) => Value,
): Evaluate {
  const source = compiler.compile(target);
  const transform = compiler.declare([name as string]).compile(body);
  const slot = compiler.variables.length;
  return (frame) => {
    const { value } = asOptional(source(frame));
    spend(2);
    if (value === undefined) return optional();
    // The server evaluates the target twice.
    source(frame);
    frame[slot] = value;
    return wrap(transform(frame));
  };
}

function wrapped(value: Value): Optional {
  spend(1);
  return optional(value);
}

export const celOptionals: CelPart = {
  celLibrary: {
    functions: {
      "optional.of(any)": optional,
      "optional.ofNonZeroValue(any)": (value: Value) => (isZero(value) ? optional() : optional(value)),
      "optional.none()": optional,
      "optional.unwrap(list)": unwrap,
      "list.unwrapOpt()": unwrap,
      "any.hasValue()": (value: Value) => asOptional(value).value !== undefined,
      "any.value()": (target: Value) => {
        const { value } = asOptional(target);
        return value === undefined ? fail("optional.none() dereference") : value;
      },
      "list.first()": ({ items }: List) => optional(read(items[0])),
      "list.last()": ({ items }: List) => optional(read(items.at(-1))),
    },
    macros: {
      ".or/2": { build: (args, compiler) => fallBack(args, compiler, (present) => present) },
      ".orValue/2": { build: (args, compiler) => fallBack(args, compiler, (present) => present.value as Value) },
      ".optMap/3": { variables: 1, build: (args, compiler) => mapPresent(args, compiler, wrapped) },
      ".optFlatMap/3": { variables: 1, build: (args, compiler) => mapPresent(args, compiler, (result) => result) },
    },
  },
};
