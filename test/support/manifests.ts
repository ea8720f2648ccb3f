import { plan } from "../../generator/commands/plan/index.js";
import { openDeployed } from "../../generator/manifests/deployed.js";
import { reportPlan } from "../../generator/reports/plan/index.js";
import { validateManifests } from "../../generator/commands/validate/index.js";
import { summarize } from "../../generator/reports/findings/summary.js";
import { relative, resolve } from "node:path";
import { toYaml } from "../../runtime/yaml/index.js";
import { scratch } from "./project.js";

export const named = (apiVersion, kind, name, rest = {}) => ({ apiVersion, kind, metadata: { name }, ...rest });

/** A valid Deployment, whose pods have the label `app: web`. */
export const deployment = (container = {}, pod = {}, spec = {}) =>
  named("apps/v1", "Deployment", "web", {
    spec: {
      selector: { matchLabels: { app: "web" } },
      template: {
        metadata: { labels: { app: "web" } },
        spec: { containers: [{ name: "web", image: "web:1", ...container }], ...pod },
      },
      ...spec,
    },
  });

/** A Flux Kustomization of the repository that Flux was bootstrapped from. */
export const flux = (name, path, spec = {}) =>
  named("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, {
    spec: { path, sourceRef: { kind: "GitRepository", name: "flux-system" }, ...spec },
  });

/** Files as text. A value that is no string is written as YAML. */
export const asFiles = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, value]) => [path, typeof value === "string" ? value : toYaml(value)]),
  );

/** Validates a folder of these files. Each finding is given as its file, the text of its line, and its reason. */
export async function check(given, { inputs = ["."], ...options } = {}) {
  const files = asFiles(given);
  const cwd = options.cwd ?? scratch(files);
  const validation = await validateManifests(inputs, { cwd, offline: true, skipUnknownKinds: true, ...options });
  const results = [...validation];
  const [skipped, unchecked] = ["skipped", "unchecked"].map((key) =>
    [...validation.account[key]].flatMap(([cause, times]) => Array(times).fill(cause)),
  );
  const findings = (key) =>
    results.flatMap((result) =>
      result[key]
        .filter(({ reason, field }) => reason !== "Unchecked" || field)
        .map(({ file = result.file, line, reason }) => {
          const path = relative(cwd, resolve(file));
          return `${path} | ${files[path]?.split("\n")[line - 1].trim()} | ${reason}`;
        }),
    );
  const messages = results
    .flatMap(({ issues, warnings }) => [...issues, ...warnings].map(({ message }) => message))
    .join("\n");
  return {
    results,
    issues: findings("issues"),
    warnings: findings("warnings"),
    messages,
    skipped,
    unchecked,
    account: validation.account,
    ...summarize(validation.account),
  };
}

/** The plan from one folder of files to another. `listed` has a line for each change. */
export async function planOf(before, after, options = {}) {
  const under = (folder, files) => Object.entries(asFiles(files)).map(([path, text]) => [`${folder}/${path}`, text]);
  const cwd = scratch(
    Object.fromEntries([...under("old", before), ...under("new", after), ["old/.git/HEAD", ""], ["new/.git/HEAD", ""]]),
  );
  const result = await plan(["new"], { old: ["old"], cwd, offline: true, skipUnknownKinds: true, ...options });
  const listed = result.changes.map(({ action, kind, name, fields, destroys }) =>
    [action, kind, name, ...fields.map(({ field }) => field), ...(destroys ? ["DESTROYS"] : [])].join(" "),
  );
  const reports = ["text", "json", "markdown"].map((reporter) => reportPlan(result, reporter));
  return { ...result, listed, reports, ...summarize(result.account) };
}

/** The files of a Helm chart in a folder of its name. */
export const chart = (folder, templates, values = "replicas: 1\n", metadata = {}) => ({
  [`${folder}/Chart.yaml`]: toYaml({
    apiVersion: "v2",
    name: folder.replace(/.*\//, ""),
    version: "1.0.0",
    ...metadata,
  }),
  [`${folder}/values.yaml`]: values,
  ...Object.fromEntries(
    Object.entries(asFiles(templates)).map(([path, text]) => [`${folder}/templates/${path}`, text]),
  ),
});

export const inNamespace = (object, namespace = "shop") => ({ ...object, metadata: { ...object.metadata, namespace } });

/** A Flux HelmRelease of a chart in the repository that Flux was bootstrapped from. */
export const helmRelease = (name, path, spec = {}) =>
  inNamespace(
    named("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, {
      spec: { chart: { spec: { chart: path, sourceRef: { kind: "GitRepository", name: "flux-system" } } }, ...spec },
    }),
  );

export const OWN_URL = "https://git.example/acme/deploy.git";

/** An Argo CD Application with one source, or with several. */
export const application = (name, source, spec = {}) =>
  inNamespace(
    named("argoproj.io/v1alpha1", "Application", name, {
      spec: {
        destination: { server: "https://kubernetes.default.svc", namespace: "shop" },
        ...(Array.isArray(source) ? { sources: source } : { source: { repoURL: OWN_URL, ...source } }),
        ...spec,
      },
    }),
    "argocd",
  );

/** What some files deploy, each object under its kind and name. */
export async function deployedBy(files, { inputs = ["."], ...options } = {}) {
  const outcomes = [
    ...(await openDeployed(inputs, { cwd: scratch(asFiles(files)), offline: true, ...options })).outcomes(),
  ];
  const failure = outcomes.find((outcome) => outcome.error);
  if (failure) throw failure.error;
  return Object.fromEntries(
    outcomes.filter(({ object }) => object).map(({ kind, name, object }) => [`${kind} ${name}`, object]),
  );
}
