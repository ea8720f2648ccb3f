import type { SourceInfo } from "../model/types.js";

/** One file of an input. It is plain data, so that a worker thread can read it. */
export interface SourceFile {
  /** As messages name it: a path as the user would type it, `<stdin>`, or a source and the path inside it. */
  name: string;
  /** A file on disk is read when it is needed, so that a large input is never in memory at once. */
  content: DiskContent | { bytes: Uint8Array };
  size: number;
  /** Named by the user, rather than found in a folder, glob or archive. */
  explicit: boolean;
  source: SourceInfo;
  /** Printed by Helm, so its text can vary while its meaning does not. */
  fromHelm?: true;
  /** Set on a JSON Schema, and on an OpenAPI document that refers to other files, once they are gathered. */
  links?: Links;
  /** Set on a file of a schema catalog. */
  catalog?: CatalogEntry;
  /** Set on the empty file that stands for a catalog whose files are fetched as they are needed. */
  template?: string;
}

export interface DiskContent {
  path: string;
  /** With links followed, where that is known already. */
  realPath?: string | undefined;
  /** Set where the text is to be kept once it has been read, as it will be asked for again. */
  kept?: {
    text?: string;
    /** The value of each of its documents, once a second thread has parsed them. */
    values?: () => unknown[] | undefined;
  };
}

export interface CatalogEntry {
  group: string;
  version: string;
  kind: string;
  /** `kind` is as manifests write it. In a file's name it is in lower case. */
  isSpelt?: true;
}

/** The files that a schema's references lead to, at any depth. */
export interface Links {
  /** What the schema's own references are relative to. */
  address: string;
  /** By address. */
  files: Record<string, SourceFile>;
}

export interface SourceOptions {
  /** The folder that relative inputs start from. The default is the working folder. */
  cwd?: string | undefined;
  /** Takes remote inputs from the cache, and fails when they are not there. */
  offline?: boolean | undefined;
  /** Files of values for Helm charts. Later ones win. */
  values?: string[] | undefined;
  /** Values for Helm charts. They win over the files. */
  inlineValues?: Record<string, unknown> | undefined;
  /** Values for Helm charts, each as `key=value`. They win over all others. */
  set?: string[] | undefined;
  /** What Helm tells a chart of the cluster, as `.Capabilities`. */
  capabilities?: { kubeVersion: string; apiVersions: string[] } | undefined;
  /** Lists what a caller needs to build a folder itself: a chart's `Chart.yaml`, unrendered, and `Kustomization` files. */
  unbuilt?: boolean | undefined;
  /** The kinds to fetch from a catalog's template, each as `<group>/<version>/<Kind>`. */
  include?: string[] | undefined;
  /** Receives progress and warnings, one line at a time. */
  log?: ((line: string) => void) | undefined;
}

/** What a lock adds to the options of one input. */
export interface OpenOptions extends SourceOptions {
  /** Reads this commit of a git input, wherever its ref points now. */
  commit?: string | undefined;
  /** Reads the manifest with this digest from a registry, wherever its tag points now. */
  manifest?: string | undefined;
  /** The releases to choose among, for an input in a registry that names no tag. */
  range?: string | undefined;
  /** Whether a `!GLOB` leaves out the file of this name, so that what it refers to is not looked for. */
  isIgnored?: ((name: string) => boolean) | undefined;
  /** Distrusts what the cache holds. */
  refresh?: boolean | undefined;
  /** With `false`, a Helm chart gives its files as they are. */
  rendersCharts?: boolean | undefined;
  /** Reads the URLs that references and templates lead to, in place of a download. Gives nothing for a 404. */
  readRemote?: ((url: string) => Promise<SourceFile | undefined>) | undefined;
}

/** What one input holds. */
export interface Snapshot {
  files: SourceFile[];
  /** The commit that a git ref stood for. */
  commit?: string | undefined;
  /** The digest that a tag in a registry stood for. */
  manifest?: string | undefined;
}
