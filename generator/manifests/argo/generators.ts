// The parameters that an ApplicationSet's list, git, matrix and merge generators give.
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { applyMergePatch } from "../../../runtime/apply/merge-patch.js";
import { fingerprint, isObject, without } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { InputError } from "../../base/errors.js";
import { picomatch } from "../../base/on-demand.js";
import { realPath } from "../../base/paths.js";
import { listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import { GLOB_SYNTAX, globBase } from "../../sources/location.js";
import type { BuildContext } from "../deployer.js";
import { failureIn, titleOf } from "../origins.js";
import { JobEnd, unchecked } from "../remote.js";
import type { Repository } from "../repository.js";
import type { Manifest } from "../types.js";
import { repositoryOf } from "./sources.js";
import { fillTemplates, flattened, usesGoTemplate, type SetParameters } from "./templates.js";

/** Throws `JobEnd` for a generator that needs a cluster or a service. */
export async function parametersOf(
  set: Manifest,
  field: Path,
  repository: Repository,
  context: BuildContext,
): Promise<SetParameters[]> {
  const generator = mapAt(set.object, ...field);
  const [type = "nameless"] = Object.keys(without(generator, "selector"));
  const at = [...field, type];
  const child = (index: number, holder = set): Promise<SetParameters[]> =>
    parametersOf(holder, [...at, "generators", index], repository, context);
  const merged = (base: SetParameters, override: SetParameters): SetParameters =>
    applyMergePatch(base, override) as SetParameters;

  const generate = async (): Promise<SetParameters[]> => {
    switch (type) {
      case "list": {
        const more = readable(documentsIn(textAt(set.object, ...at, "elementsYaml"), "")).map(({ value }) => value);
        return [...listAt(set.object, ...at, "elements"), ...more]
          .filter(isObject)
          .map((each) => (usesGoTemplate(set) ? each : flattened(each)));
      }
      case "git":
        return fromGit(set, at, repository, context);
      case "matrix": {
        // The second generator may use the parameters of the first.
        const firsts = await child(0);
        const seconds = await fillTemplates(valueAt(set.object, [...at, "generators", 1]), firsts, set, context);
        const rows = firsts.map(async (first, index) => {
          const object = structuredClone(set.object);
          listAt(object, ...at, "generators")[1] = seconds[index];
          return (await child(1, { ...set, object })).map((second) => merged(second, first));
        });
        return (await Promise.all(rows)).flat();
      }
      case "merge": {
        const keys = listAt(set.object, ...at, "mergeKeys").map(String);
        const keyOf = (parameters: SetParameters): string => fingerprint(keys.map((key) => flattened(parameters)[key]));
        const [base = [], ...overrides] = await Promise.all(
          listAt(set.object, ...at, "generators").map((_, index) => child(index)),
        );
        return base.map((each) =>
          overrides
            .flat()
            .filter((other) => keyOf(other) === keyOf(each))
            .reduce(merged, each),
        );
      }
      default:
        throw unchecked(set, "unknowable", `ApplicationSet with a ${type} generator`);
    }
  };
  return (await generate()).filter((parameters) => selects(generator["selector"], flattened(parameters)));
}

async function fromGit(set: Manifest, at: Path, own: Repository, context: BuildContext): Promise<SetParameters[]> {
  const areFolders = listAt(set.object, ...at, "directories").length > 0;
  const rules = listAt(set.object, ...at, areFolders ? "directories" : "files").map((rule) => ({
    glob: posix.normalize(textAt(rule, "path")),
    excludes: valueAt(rule, ["exclude"]) === true,
  }));
  const repository = await repositoryOf(
    set,
    at,
    rules.map(({ glob }) => (GLOB_SYNTAX.test(glob) ? globBase(glob) : glob)),
    own,
    context,
  );
  if (repository === own) context.urlsHere.add(textAt(set.object, ...at, "repoURL"));
  // As in git's own patterns, a `*` in the path of a file crosses folders. In that of a folder, not even `**` does.
  const matches = (glob: string, path: string): boolean =>
    picomatch().isMatch(path, glob, { dot: !areFolders, bash: !areFolders, noglobstar: areFolders });
  const paths = globSync("**", {
    cwd: repository.top,
    onlyDirectories: areFolders,
    dot: !areFolders,
    ignore: ["**/.git", "**/node_modules"],
    followSymbolicLinks: false,
  })
    .map((path) => path.replace(/\/$/, ""))
    .filter(
      (path) =>
        rules.some(({ glob, excludes }) => !excludes && matches(glob, path)) &&
        !rules.some(({ glob, excludes }) => excludes && matches(glob, path)),
    )
    .sort();

  const parameters = paths
    .flatMap((path) => {
      const about = aboutPath(
        areFolders ? path : posix.dirname(path),
        areFolders ? undefined : posix.basename(path),
        usesGoTemplate(set),
      );
      const prefix = textAt(set.object, ...at, "pathParamPrefix");
      const documents = areFolders ? [] : repository.documentsAt(realPath(join(repository.top, path)));
      const error = documents.find((each) => each instanceof InputError);
      if (error)
        throw new JobEnd(
          repository === own
            ? { reason: "Unreadable", error }
            : failureIn(set, at, `${titleOf(set)} cannot read ${path}: ${error.problem}`),
        );
      const contents = readable(documents)
        .map(({ value }) => value)
        .filter(isObject);
      return (contents.length > 0 ? contents : [{}]).map((content) => ({
        ...content,
        ...(prefix ? { [prefix]: about } : about),
      }));
    })
    .map((each) => (usesGoTemplate(set) ? each : flattened(each)));
  const values = await fillTemplates({ values: mapAt(set.object, ...at, "values") }, parameters, set, context);
  return parameters.map((each, index) => ({
    ...each,
    ...(usesGoTemplate(set) ? (values[index] as SetParameters) : flattened(values[index])),
  }));
}

function aboutPath(folder: string, filename: string | undefined, isNested: boolean): SetParameters {
  const normalized = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z\d.-]/g, "-")
      .replace(/^[-.]+|[-.]+$/g, "");
  const basename = posix.basename(folder);
  const names = {
    basename,
    basenameNormalized: normalized(basename),
    ...(filename && { filename, filenameNormalized: normalized(filename) }),
  };
  const segments = folder.split("/");
  if (isNested) return { path: { path: folder, segments, ...names } };
  return {
    ...flattened({ path: names }),
    path: folder,
    ...Object.fromEntries(segments.map((segment, index) => [`path[${index}]`, segment])),
  };
}

function selects(selector: unknown, labels: SetParameters): boolean {
  const meets = (expression: unknown): boolean => {
    const [label, operator] = [labels[textAt(expression, "key")], textAt(expression, "operator")];
    if (operator.endsWith("In")) return listAt(expression, "values").includes(label) === (operator === "In");
    return (label !== undefined) === (operator === "Exists");
  };
  return (
    Object.entries(mapAt(selector, "matchLabels")).every(([key, value]) => labels[key] === value) &&
    listAt(selector, "matchExpressions").every(meets)
  );
}
