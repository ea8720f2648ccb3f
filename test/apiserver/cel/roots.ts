// What rules see of an object's identity, at the root and in an embedded resource.
import { INT, object, revealing, STRING, withRules } from "../../support/cel.js";

const IDENTITY = ["self.apiVersion", "self.kind", "has(self.metadata.generateName)", "size(self.metadata.name)"].map(
  revealing,
);

export const ROOT_SCHEMA = withRules(
  object({
    kind: withRules(STRING, "self == 'Other'"),
    metadata: object({ name: withRules(STRING, "self.startsWith('good')") }),
    size: { ...INT, default: 5 },
    template: withRules(
      object(
        { apiVersion: STRING, kind: STRING, size: INT },
        { "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
      ),
      ...IDENTITY,
      "self == oldSelf",
    ),
  }),
  ...IDENTITY,
  { rule: "has(self.template)", fieldPath: ".template", reason: "FieldValueRequired" },
  { rule: "self.metadata.name != 'long'", message: "too long to show", messageExpression: `'${"é".repeat(2561)}'` },
  { rule: "self.metadata.name != 'long'", messageExpression: `'${"é".repeat(2560)}'` },
  "self.size < 5",
  "self == oldSelf",
  "self.metadata.name == oldSelf.metadata.name",
);

const pod = { apiVersion: "v1", kind: "Pod" };

export const ROOT_CASES = [
  { metadata: { name: "good" }, size: 1 },
  { metadata: { name: "long", labels: { a: "b" } } },
  { metadata: { generateName: "good-" } },
  { metadata: { name: "bare" }, template: pod },
  { metadata: { name: "named" }, template: { ...pod, metadata: { name: "inner" }, size: 1 } },
  {
    metadata: { name: "labelled" },
    template: { ...pod, metadata: { generateName: "a", labels: { a: "b" } }, more: 1 },
  },
];
