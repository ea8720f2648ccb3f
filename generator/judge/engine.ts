// The one place where the generator puts an object to the validation engine.
import type { PlainObject } from "../../runtime/objects.js";
import type { ValidateOptions, Warning } from "../../runtime/result.js";
import type { KindTable } from "../../runtime/table.js";
import { validateKind } from "../../runtime/validate/index.js";
import { KindValidator } from "../../runtime/validate/kind.js";
import { Run, type RunFinding } from "../../runtime/validate/run.js";
import { cached } from "../base/lists.js";
import type { Definition } from "../model/types.js";
import { liveTable } from "../tables/index.js";
import { withSchemaChecks } from "./crd/index.js";
import type { CheckName, Fault } from "./types.js";

const validators = new WeakMap<Definition, KindValidator>();
const tables = new WeakMap<Definition, KindTable>();

export function tableOf(definition: Definition): KindTable {
  return cached(tables, definition, () => {
    const { flavor, group, version } = definition;
    const isCrd = flavor === "builtin" && group === "apiextensions.k8s.io" && version === "v1";
    return isCrd ? withSchemaChecks(liveTable(definition)) : liveTable(definition);
  });
}

/** What the API server's own validation finds in an object, which is an update if the options hold `old`. */
export function serverFaults(definition: Definition, object: unknown, options: ValidateOptions = {}): Fault[] {
  const run = new FaultRun(options.unknownFields, definition.kind === "Secret");
  const { issues, warnings } = validateKind(tableOf(definition), object, options, run);
  // An object that cannot even be walked gets an issue that did not come through the run.
  return [...issues, ...warnings].map((fault) => ({ check: "decoding", severity: "error", ...fault }));
}

/** An object as the server has it after decoding, pruned and with the defaults of its schema, whatever its faults. */
export function decodedBy(definition: Definition, object: PlainObject): PlainObject {
  const validator = cached(validators, definition, () => new KindValidator(tableOf(definition)));
  return validator.decode(object, new Run("ignore", true));
}

class FaultRun extends Run {
  override suggestions = new Map<unknown, string | undefined>();

  override publish(finding: RunFinding): Warning & Fault {
    const { stage, reason, path, source } = finding;
    return {
      ...super.publish(finding),
      check: checkOf(finding),
      severity: stage === "warning" ? "warning" : "error",
      ...(source && { source }),
      ...(reason === "UnknownField" && { suggestion: this.suggestions.get(path.at(-1)) }),
    };
  }
}

function checkOf({ stage, reason, source, isByPresence }: RunFinding): CheckName {
  if (source) return "rule";
  if (isByPresence !== undefined) return isByPresence ? "presence" : "alternatives";
  if (stage === "decoding" || reason === "UnknownField") return "decoding";
  return stage === "schema" || stage === "lists" ? "schema" : "object";
}
