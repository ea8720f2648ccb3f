// A CustomResourceDefinition, apart from its schemas. Those take the compilers that only `crd-gen validate` has.
import { isRequestUri } from "../formats/uri.js";
import type { Part } from "../validate/part.js";
import { frozen, ifNew } from "./changes.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import {
  always,
  byDefault,
  choice,
  each,
  forbidden,
  ifGiven,
  maxBytes,
  needed,
  oneOf,
  refuseRepeats,
  required,
  unused,
  when,
} from "./rules.js";
import { expect, LETTER_LABEL, letterLabel, shaped, subdomain } from "./text.js";
import { clientConfig, reviewVersions } from "./webhooks.js";

function kindName(field: Field): void {
  const description = `at most 63 letters, digits and "-", starting with a letter and not ending with "-"`;
  expect(field, { test: (text) => LETTER_LABEL.test(text.toLowerCase()), description });
}

function names(field: Field): void {
  const { text: kind } = field.at("kind");
  const aliases = each(required, letterLabel);
  field.check({
    kind: [required, kindName],
    plural: [required, letterLabel],
    singular: when(kind !== "", [byDefault(kind.toLowerCase()), letterLabel], letterLabel),
    listKind: [when(kind !== "", byDefault(`${kind}List`)), kindName],
    shortNames: aliases,
    categories: aliases,
  });
  if (kind && field.at("listKind").is(kind)) field.at("listKind").fail("must differ from kind");
}

function pathUnder(...roots: string[]): FieldRule {
  return shaped(
    new RegExp(`^\\.(${roots.join("|")})\\.`),
    `a path under ${roots.map((root) => `.${root}`).join(" or ")}`,
  );
}

/** The published schema cannot tell a struct without fields from a free-form object. */
function noFields(field: Field): void {
  const { unknownFields = "error" } = field.subject.run;
  for (const entry of unknownFields === "ignore" ? [] : field.entries) {
    const message = `unknown field ${JSON.stringify(entry.step)}`;
    if (unknownFields === "warn") entry.warn("UnknownField", message);
    else entry.fail(message, "UnknownField");
  }
}

function version(field: Field): void {
  const column = {
    name: required,
    type: choice("integer", "number", "string", "boolean", "date"),
    format: ifGiven(oneOf("int32", "int64", "float", "double", "byte", "date", "date-time", "password")),
    jsonPath: [required, shaped(/^\./, `a path that starts with "."`)],
  };
  const warning = [
    when(field.at("deprecationWarning").isSet, required),
    maxBytes(256),
    shaped(/^( |[^\p{C}\p{Z}])*$/u, "printable text"),
  ];
  const scale = {
    specReplicasPath: [required, pathUnder("spec")],
    statusReplicasPath: [required, pathUnder("status")],
    labelSelectorPath: pathUnder("spec", "status"),
  };
  field.check({
    name: [required, letterLabel],
    deprecationWarning: when(
      field.at("deprecated").isGiven,
      warning,
      forbidden("unless deprecated is true", "Invalid"),
    ),
    additionalPrinterColumns: each(column),
    subresources: { scale, status: noFields },
    schema: always({ openAPIV3Schema: required }),
  });
}

function versions(field: Field): void {
  field.check(each(version));
  refuseRepeats(field.items.map((item) => item.at("name")));
  if (field.items.filter((item) => item.at("storage").isGiven).length !== 1)
    field.fail("must have exactly one version with storage: true");
  const dropped = field.old?.root
    .at("status.storedVersions")
    .texts()
    .find((name) => !field.texts("name").includes(name));
  if (dropped) field.fail(`must keep ${dropped}, in which objects may still be stored`);
}

function conversion(field: Field): void {
  const why = "when the strategy is Webhook";
  const webhook = always({
    clientConfig: [needed(why), ifGiven(clientConfig)],
    conversionReviewVersions: reviewVersions,
  });
  const none = { clientConfig: forbidden(`except ${why}`), conversionReviewVersions: unused(`except ${why}`) };
  field.check({
    strategy: choice("None", "Webhook"),
    webhook: when(field.at("strategy").is("Webhook"), webhook, none),
  });
}

/** The groups of the Kubernetes project need a link to their review. */
function approval(object: Field): void {
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(object.at("spec.group").text)) return;
  const test = (text: string): boolean =>
    text.startsWith("unapproved") || (/^[a-z][-+.a-z\d]*:\/\/[^/]/i.test(text) && isRequestUri(text));
  const link = (field: Field): void => {
    expect(field, { test, description: `a URL, or a reason that starts with "unapproved"` });
  };
  object
    .at("metadata.annotations")
    .child("api-approved.kubernetes.io")
    .check(ifNew(needed("for a group of the Kubernetes project"), link));
}

export function definitionRules(object: Field): FieldRule {
  const name = object.at("metadata.name");
  const expected = `${object.at("spec.names.plural").text}.${object.at("spec.group").text}`;
  if (name.isGiven && !name.is(expected)) name.reject(`must be the plural and the group: ${JSON.stringify(expected)}`);
  object
    .at("metadata.generateName")
    .check(unused("here, as the name follows from the plural and the group", "Invalid"));
  // Tools write this default out, which is no use of a deprecated field.
  if (object.at("spec.preserveUnknownFields").is(false)) object.at("spec.preserveUnknownFields").excuse();
  const spec = {
    group: [required, subdomain, shaped(/\./, "a domain with a dot, such as example.com"), frozen],
    names: always(names, { plural: frozen, kind: frozen }),
    scope: [choice("Namespaced", "Cluster"), frozen],
    versions,
    conversion,
    preserveUnknownFields: ifNew(unused("here: use x-kubernetes-preserve-unknown-fields in the schema", "Invalid")),
  };
  return [{ spec: always(spec) }, approval];
}

export const customResourceDefinition: Part = /* @__PURE__ */ builtinKind(
  (object) => {
    object.at("spec.versions").warn("Unchecked", "the schemas were not checked, which takes `crd-gen validate`");
    return definitionRules(object);
  },
  { anyFinalizer: true },
);
