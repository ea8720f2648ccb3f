import { existsSync, lstatSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { Document, stringify } from "yaml";
import { InputError } from "../../base/errors.js";
import { readTemplate } from "../../base/installation.js";
import { upwards, withSlashes } from "../../base/paths.js";
import { CONFIG_NAME, configIn } from "../../config/find.js";
import { saveFiles } from "../../output/save.js";
import { splitNegated } from "../../sources/ignore.js";
import { isRemote, parseLocation, redact } from "../../sources/location.js";
import { interpretConfig, nameFor } from "../../config/config.js";
import { FORMAT_VERSION } from "../../config/format.js";
import { YamlFile } from "../../config/yaml-file.js";

export interface InitOptions {
  cwd?: string | undefined;
  /** The output folder. The default is `generated`. */
  out?: string | undefined;
  /** The name of a package to generate instead of loose TypeScript. */
  package?: string | undefined;
  /** The manifests for `validate` to check, and for `update` to report on. */
  manifests?: string[] | undefined;
  /** Also writes a GitHub Actions workflow. */
  workflow?: boolean | undefined;
}

const HEADER = `# yaml-language-server: $schema=node_modules/crd-gen/schemas/crd-gen.schema.json
# \`crd-gen\` builds every output, \`crd-gen --check\` verifies them, and \`crd-gen update\` moves the pins.
`;
const SOURCE_EXAMPLES = ` A path, a URL, an archive, a Helm chart, oci://host/name:tag, github:owner/repo@ref:path or cluster:CONTEXT.`;

/** Writes a config, and on request a workflow, and returns their paths. It never replaces a file. */
export function init(inputs: string[], options: InitOptions = {}): string[] {
  const folder = resolve(options.cwd ?? "");
  const existing = configIn(folder);
  const configPath = existing ?? join(folder, CONFIG_NAME);
  const addsWorkflowOnly =
    existing && options.workflow && inputs.length === 0 && !options.out && !options.package && !options.manifests;
  const files = new Map<string, string>();
  if (!addsWorkflowOnly) files.set(configPath, configText(inputs.length > 0 ? inputs : ["./crds"], folder, options));
  if (options.workflow) files.set(...workflowFor(folder));

  for (const path of files.keys()) {
    if (!lstatSync(path, { throwIfNoEntry: false })) continue;
    throw new InputError("already exists, so nothing was written", {
      file: relative("", path),
      hint: "Edit it, or delete it to start again. `crd-gen init --workflow` alone adds a workflow to a config.",
    });
  }
  saveFiles([...files].map(([path, text]) => ({ path, text })));
  return [...files.keys()].map((path) => relative("", path));
}

function configText(
  inputs: string[],
  folder: string,
  { out = "generated", package: name, manifests }: InitOptions,
): string {
  const sources = new Map<string, string>();
  const { wanted, globs } = splitNegated(inputs, folder);
  for (const input of new Set(wanted)) {
    const location = parseLocation(input, folder);
    if (/^(git\+)?https?:\/\/[^/]*@/.test(input)) {
      throw new InputError("holds a credential, which does not belong in a config", {
        file: redact(input),
        hint: "Use a git credential helper, or for a download, CRD_GEN_TOKEN_<HOST>.",
      });
    }
    const stem = nameFor(location, input).replace(/^[^a-z\d]+|-+$/gi, "") || "crds";
    let sourceName = stem;
    for (let count = 2; sources.has(sourceName); count++) sourceName = `${stem}-${count}`;
    const isInside = !isRemote(location) && isAbsolute(input) && !relative(folder, input).startsWith("..");
    sources.set(sourceName, isInside ? `./${withSlashes(relative(folder, input))}` : input);
  }

  const document = new Document({ version: FORMAT_VERSION });
  const sourcesNode = document.createNode(sources);
  sourcesNode.commentBefore = SOURCE_EXAMPLES;
  document.set("sources", sourcesNode);
  const names = document.createNode([...sources.keys(), ...globs.map((glob) => `!${glob}`)], { flow: true });
  document.set("outputs", [{ out, sources: names, ...(name && { package: { name, version: "1.0.0" } }) }]);
  if (manifests) document.set("validate", { manifests });
  const text = HEADER + document.toString({ lineWidth: 0, flowCollectionPadding: false });
  interpretConfig(new YamlFile(join(folder, CONFIG_NAME), text));
  return text;
}

/** GitHub reads workflows only from the top of a repository, wherever the config is. */
function workflowFor(folder: string): [path: string, text: string] {
  const top = [...upwards(folder)].find((place) => existsSync(join(place, ".git"))) ?? folder;
  const project = withSlashes(relative(top, folder));
  if (/\$\{\{|\p{Cc}/u.test(project)) {
    throw new InputError("a workflow cannot name a folder that has `${{` or a control character in its path", {
      file: project,
      hint: "Rename the folder. Nothing was written.",
    });
  }
  const name = project ? `crd-gen-${project.replace(/[^\w-]+/g, "-")}` : "crd-gen";
  const values = { NAME: name, FOLDER: stringify(project || ".", { lineWidth: 0, version: "1.1" }).trimEnd() };
  const template = readTemplate("workflow/crd-gen.yml");
  const text = template.replace(/__(NAME|FOLDER)__/g, (_, key: keyof typeof values) => values[key]);
  return [join(top, ".github", "workflows", `${name}.yml`), text];
}
