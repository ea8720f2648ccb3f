import { withBuilder } from "./kind-parts/builder.js";
import { defineValidated, describer } from "./kind-parts/validator.js";
import type { Kind, Typed } from "./kind-types.js";
import type { KindBody, KindNames } from "./table.js";
import { valueOrThrow } from "./validator.js";

export { defineList } from "./kind-parts/validator.js";

/** A kind with all of its parts. */
export function defineKind<T extends Typed, Builder, Plural extends string, Scope extends string, Facts>(
  names: KindNames,
  body: () => KindBody,
): Kind<T, Builder, Plural, Scope, Facts> {
  const kind = defineValidated<T, Plural, Scope, Facts>(names, body);
  return withBuilder(
    kind,
    () => kind["~table"]().schema,
    (object, options) => valueOrThrow(kind.validate(object, options), object, describer(names.kind)),
  );
}
