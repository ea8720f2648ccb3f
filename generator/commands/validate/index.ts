import { toYaml } from "../../../runtime/yaml/write.js";
import { fileOfText } from "../../documents/text.js";
import { asWritten, type Deployed } from "../../manifests/deployed.js";
import { SchemaSet } from "../../pipeline/schema-set.js";
import { ValidationRun } from "../../validation/run.js";
import type { Validation } from "../../validation/types.js";
import { resolveSettings, type ValidationOptions } from "../../validation/settings.js";
import { withValidation } from "../../validation/sides.js";

export interface ValidateObjectsOptions extends Omit<ValidationOptions, "schema" | "old"> {
  /** Inputs that hold schemas, or a set that several calls share so that each schema is read once. */
  schema?: string[] | SchemaSet | undefined;
  /** The stored objects. An object that has one is judged as an update. */
  old?: object[] | undefined;
}

/**
 * The API server's verdict on each object that some files, folders or globs deploy. An unreadable manifest is a result.
 * A bad schema, or finding no manifest at all, throws `InputError`.
 */
export function validateManifests(inputs: string[], options: ValidationOptions = {}): Promise<Validation> {
  return withValidation(inputs, options, (run) => Promise.resolve(run));
}

/** The same verdict on objects in memory. A result's file is `objects[N]`, and its lines are those of `toYaml`. */
export async function validateObjects(objects: object[], options: ValidateObjectsOptions = {}): Promise<Validation> {
  const { schema, old = [], ...rest } = options;
  const [inputs, shared] = schema instanceof SchemaSet ? [[], schema] : [schema, undefined];
  const settings = await resolveSettings({ ...rest, schema: inputs });
  const deployedOf = (list: object[], name: string): Deployed =>
    asWritten(
      list.map((object, index) => fileOfText(toYaml(object), `${name}[${index}]`)),
      settings,
    );
  return ValidationRun.open(deployedOf(objects, "objects"), settings, [...deployedOf(old, "old").outcomes()], {
    schemas: shared,
  });
}
