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
  const cwd = scratch(files);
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
    ...summarize(validation.account),
  };
}
