import type { Path } from "../../runtime/result.js";
import type { Acceptance, JudgeOptions } from "../judge/types.js";
import type { OutputOptions } from "../pipeline/options.js";
import type { Location } from "../sources/location.js";
import type { MirrorOptions } from "../sources/mirrors.js";
import type { SourceOptions } from "../sources/types.js";
import type { YamlFile } from "./yaml-file.js";

export interface ConfigOptions extends SourceOptions {
  /** The config's path. The default is the nearest `crd-gen.yaml`, in `cwd` or above it. */
  config?: string | undefined;
  /** Local copies of sources, each as `source=path`. */
  override?: string[] | undefined;
}

export interface Config {
  file: YamlFile;
  /** The shipped release that judges built-in kinds. */
  kubernetesVersion: string | undefined;
  /** The sources that outputs and `validate` use. */
  sources: Source[];
  outputs: Output[];
  validate?: { settings: ValidateSettings; uses: Use[] } | undefined;
}

/** The options of `crd-gen validate`, under the names that its flags parse to. */
export interface ValidateSettings extends JudgeOptions, MirrorOptions, Pick<SourceOptions, "values" | "set"> {
  manifests?: string[] | undefined;
  old?: string[] | undefined;
  policies?: string[] | undefined;
  ignore?: string[] | undefined;
  ignoreFrom?: string | undefined;
  var?: Record<string, string | null> | undefined;
  /** Where the config has each entry of `accept`. */
  acceptPlaces?: Map<Acceptance, { file: string; line: number; column: number }> | undefined;
  reporter?: "text" | "json" | "junit" | "sarif" | "github" | undefined;
}

/** A source as `crd-gen.yaml` spells it. */
export interface SourceSettings {
  from: string;
  ref?: string;
  range?: string;
  license?: string;
  values?: Record<string, unknown>;
  valuesFiles?: string[];
}

export interface Source {
  name: string;
  settings: SourceSettings;
  /** `from`, with its ref filled in. It may hold credentials. */
  input: string;
  location: Location;
  /** The folder that its relative paths start from. */
  folder: string;
  /** The places in the config that hold its ref: `ref`, or else each mention of the input. */
  refPaths: Path[];
}

export interface Output {
  uses: Use[];
  /** Its folders are relative to the working folder. */
  options: OutputOptions;
  /** Other names for services, in an output that is split by service. */
  serviceNames?: Record<string, string> | undefined;
}

/** A source, or some of its files, in one output. */
export interface Use {
  source: Source;
  files: string[] | undefined;
  /** Whether a `!GLOB` in the same list leaves out the file of this name. */
  isIgnored: (name: string) => boolean;
  /** Its place in the config. */
  path: Path;
}
