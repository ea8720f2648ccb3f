// The library's declarations reach this module, so it names no type of Node's.
import type { MirrorOptions } from "../sources/mirrors.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";
import type { GivenVariables } from "./variables/index.js";

export interface InputOptions extends SourceOptions {
  /** Globs of paths to pass over. An input that starts with `!` is one too. */
  ignore?: string[] | undefined;
  /** A folder that those globs may start from, besides the working folder and each input. */
  ignoreFrom?: string | undefined;
}

export interface DeployOptions extends InputOptions, MirrorOptions {
  /** Values for `${NAME}`, which win over the repository's. `null`, or the name `*`, says that something will fill it in. */
  var?: GivenVariables | undefined;
  /** The release, such as `1.31`, that Helm is told of. */
  kubernetesVersion?: string | undefined;
  /** Files of schemas, so that Helm can be told of their kinds. */
  schemaFiles?: SourceFile[] | undefined;
}
