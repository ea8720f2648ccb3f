import { convert } from "../../../../generator/commands/convert/index.js";
import { scratch } from "../../../support/project.js";
import { crd, fileOf, object, PRESERVE } from "../../diff/support.js";

const string = { type: "string" };
const integer = { type: "integer" };
const GROUP = "compute.cnrm.cloud.google.com";
export const COMPUTE = `${GROUP}/v1`;

const nameOrExternal = [
  { required: ["name"], not: { required: ["external"] } },
  { required: ["external"], not: { anyOf: [{ required: ["name"] }, { required: ["namespace"] }] } },
];
const refTo = (kind, rest = {}) =>
  object(
    {
      external: { ...string, description: `Allowed value: The \`selfLink\` field of a \`${kind}\` resource.` },
      name: string,
      namespace: string,
    },
    { oneOf: nameOrExternal, ...rest },
  );

const widget = object({
  spec: object({
    text: string,
    size: integer,
    level: { ...integer, enum: [1, 2] },
    maybe: { ...string, nullable: true },
    tags: { type: "array", items: string },
    parts: { type: "array", items: object({ name: string, size: integer }) },
    settings: { type: "object", additionalProperties: string },
    free: PRESERVE,
  }),
  status: object({ phase: string }),
});

const legacy = crd(object({}), { kind: "Legacy" });

export const SCHEMAS = [
  crd(widget),
  crd(widget, { group: "other.example.com", versions: [{}, { name: "v2" }] }),
  crd(widget, { kind: "Function" }),
  crd(object({ status: string }), { kind: "Ticket", versions: [{ subresources: {} }] }),
  {
    ...legacy,
    apiVersion: "apiextensions.k8s.io/v1beta1",
    spec: {
      ...legacy.spec,
      versions: undefined,
      version: "v1",
      validation: { openAPIV3Schema: object({ spec: object({ text: string }) }) },
    },
  },
  crd(object({ spec: object({ peerRef: refTo("ComputeNetwork") }) }), { group: GROUP, kind: "ComputeNetwork" }),
  crd(
    object({
      spec: object({
        networkRef: refTo("ComputeNetwork"),
        sharedRef: refTo("ComputeNetwork", { required: ["namespace"] }),
        resourceRef: object(
          { apiVersion: string, external: string, kind: string, name: string, namespace: string },
          { required: ["kind"] },
        ),
      }),
    }),
    { group: GROUP, kind: "ComputeRouter" },
  ),
];

export function convertText(yaml, options = {}) {
  const schema = [scratch({ "crds.json": JSON.stringify(SCHEMAS) })];
  return convert([fileOf("in.yaml", yaml)], { schema, importFrom: "./generated", out: "/main.ts", ...options });
}

/** A manifest whose fourth line starts `body`. */
export function manifest(name, body = "", { kind = "Widget", apiVersion = "example.com/v1", namespace = "" } = {}) {
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: "${name}"${namespace && `, namespace: ${namespace}`} }\n${body}\n`;
}

export const stream = (...documents) => documents.join("---\n");
