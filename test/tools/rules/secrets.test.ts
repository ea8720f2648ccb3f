// A secret is marked where it enters, and no reporter prints it.
import { expect, test } from "@jest/globals";
import { Random } from "../../../scripts/record/random.js";
import { REPORTERS, reportValidation } from "../../../generator/reports/findings/index.js";
import {
  application,
  asFiles,
  chart,
  check,
  deployment,
  flux,
  helmRelease,
  inNamespace,
  named,
  planOf,
} from "../../support/manifests.js";

const random = new Random(process.env.SEED ?? 1);
const yaml = (object) => asFiles({ object }).object;
const secret = (stringData) => inNamespace(named("v1", "Secret", "s", { stringData }));
const fromSecret = { targetNamespace: "shop", postBuild: { substituteFrom: [{ kind: "Secret", name: "s" }] } };
const generating = (generator, files = {}) => ({
  "kustomization.yaml": { secretGenerator: [{ name: "s", ...generator }] },
  ...files,
});
const SECRET_TEMPLATE = `${yaml(named("v1", "Secret", "s"))}stringData: { a: {{ .Values.password | quote }} }\n`;
const BY_NUMBER = { "shop/values.schema.json": JSON.stringify({ properties: { password: { pattern: "^\\d+$" } } }) };

/** Where a value can be wrong, so that a finding is about it. */
const SINKS = [
  (value) => deployment({}, {}, { replicas: value }),
  (value) => deployment({ imagePullPolicy: value }),
  (value) => deployment({ name: `${value}_` }),
  (value) => deployment({ [value]: 1 }),
  (value) => ({ ...deployment(), metadata: { name: `${value}_` } }),
  (value) => ({ ...deployment(), metadata: { name: "web", labels: { a: `${value} x` } } }),
  (value) => deployment({ env: [{ name: value }, { name: value }], tty: 1 }),
];

/** Each gives the files that lead a secret into an object that `sink` makes. */
const ROUTES = {
  "a Secret's own data": (marker) => ({
    "a.yaml": named("v1", "Secret", "s", { data: { a: `${marker}!` }, immutable: 1 }),
  }),
  "a Flux variable": (marker, sink) => ({
    "ks.yaml": [inNamespace(flux("apps", "./apps", fromSecret)), secret({ V: marker })],
    "apps/a.yaml": sink("${V}"),
  }),
  "a Flux variable with an operator": (marker, sink) => ({
    "ks.yaml": [inNamespace(flux("apps", "./apps", fromSecret)), secret({ V: marker })],
    "apps/a.yaml": sink("${V^^}"),
  }),
  "a nested Flux Kustomization": (marker, sink) => ({
    "ks.yaml": [inNamespace(flux("outer", "./outer", fromSecret)), secret({ V: marker })],
    "outer/ks.yaml": flux("apps", "./apps", { targetNamespace: "shop", postBuild: { substitute: { W: "${V}" } } }),
    "apps/a.yaml": sink("${W}"),
  }),
  "a Flux variable in a release's values": (marker, sink) => ({
    "ks.yaml": [inNamespace(flux("apps", "./apps", fromSecret)), secret({ V: marker })],
    "apps/hr.yaml": helmRelease("shop", "shop", { values: { password: "${V}" } }),
    ...chart("shop", { "a.yaml": yaml(sink("VALUE")).replaceAll("VALUE", "{{ .Values.password }}") }),
  }),
  "a release's valuesFrom": (marker, sink) => ({
    "hr.yaml": [
      helmRelease("shop", "shop", { valuesFrom: [{ kind: "Secret", name: "s" }] }),
      secret({ "values.yaml": `password: ${marker}` }),
    ],
    ...chart("shop", {
      "a.yaml": yaml(sink("VALUE")).replaceAll(
        "VALUE",
        `{{ .Values.password${random.pick(["", " | upper", " | b64enc"])} }}`,
      ),
    }),
  }),
  "a chart that fails with it": (marker) => ({
    "hr.yaml": [
      helmRelease("shop", "shop", {
        valuesFrom: [{ kind: "Secret", name: "s", targetPath: "password", valuesKey: "p" }],
      }),
      secret({ p: marker }),
    ],
    ...chart("shop", { "a.yaml": '{{ fail (printf "bad %s" (upper .Values.password)) }}' }),
  }),
  "a chart's schema": (marker) => ({
    ...chart("shop", { "a.yaml": SECRET_TEMPLATE }, `password: ${marker}\n`),
    ...BY_NUMBER,
  }),
  "an Application's values, which a chart puts in a Secret too": (marker, sink) => ({
    "app.yaml": application("shop", { path: "shop", helm: { values: `password: ${marker}\n` } }),
    ...chart("shop", {
      "a.yaml": SECRET_TEMPLATE,
      "b.yaml": yaml({ ...sink("VALUE"), metadata: { name: "web_" } }).replaceAll("VALUE", "{{ .Values.password }}"),
    }),
  }),
  replacements: (marker) => ({
    "a.yaml": deployment({ imagePullPolicy: "Always" }),
    "s.yaml": named("v1", "Secret", "s", { stringData: { a: marker } }),
    "kustomization.yaml": {
      resources: ["a.yaml", "s.yaml"],
      replacements: [
        {
          source: { kind: "Secret", fieldPath: "stringData.a" },
          targets: [
            { select: { kind: "Deployment" }, fieldPaths: ["spec.template.spec.containers.0.imagePullPolicy"] },
          ],
        },
      ],
    },
  }),
  "a generator's literal": (marker) => generating({ literals: [marker] }),
  "a literal among a generator's files": (marker) => generating({ files: [`a=${marker}`] }),
  "a generator's env file": (marker) => generating({ envs: ["a.env"] }, { "a.env": `A=1\nA=${marker}\n` }),
};

const newMarker = () => `m${Array.from({ length: 11 }, () => random.pick([..."abcdefghjkmnpqrstuvwxyz"])).join("")}`;

test.each(
  Object.keys(ROUTES).flatMap((route) => (process.env.ALL ? SINKS : [random.pick(SINKS)]).map((sink) => [route, sink])),
)("a secret that comes by %s is not printed (%#)", async (route, sink) => {
  const [marker, earlier] = [newMarker(), newMarker()];
  const files = ROUTES[route](marker, sink);
  const logged = [];
  const { results, exitCode, account } = await check(files, {
    checkReferences: true,
    log: (line) => logged.push(line),
  });
  expect(exitCode).not.toBe(0);
  const reports = Object.keys(REPORTERS).flatMap((name) => [
    ...reportValidation(Object.assign([...results], { account }), name),
  ]);
  const planned = await planOf(ROUTES[route](earlier, sink), files).then(
    (plan) => plan.reports,
    (error) => [error.message],
  );
  const forms = [marker, earlier].flatMap((text) => [text, btoa(text)]);
  expect([...reports, ...planned, ...logged, JSON.stringify(results)].join("\n")).not.toMatch(
    new RegExp(forms.join("|"), "i"),
  );
});
