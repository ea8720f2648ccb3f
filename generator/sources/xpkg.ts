// A Crossplane package is a container image, saved as a tar archive, with a package.yaml in one of its layers.
import { parseAllDocuments } from "yaml";
import { InputError } from "../base/errors.js";
import type { SourceInfo } from "../model/types.js";
import { readTar } from "./tar.js";
import type { SourceFile } from "./types.js";

export interface Descriptor {
  mediaType?: string;
  digest: string;
  platform?: { os?: string; architecture?: string };
  annotations?: Record<string, string>;
}

type Files = Map<string, Buffer>;

export function readCrossplanePackage(archive: Buffer, name: string, source: SourceInfo): SourceFile {
  const { files } = readTar(archive, name);
  for (const path of layerPaths(files, name)) {
    const layer = files.get(path);
    if (!layer) throw notAPackage(name, `its layer ${path} is missing`);
    const file = packageIn(layer, name, source);
    if (file) return file;
  }
  throw notAPackage(name, "no layer holds a package.yaml");
}

export function packageIn(layer: Buffer, name: string, source: SourceInfo): SourceFile | undefined {
  const { files } = readTar(layer, `a layer of ${name}`);
  const bytes = files.get("package.yaml") ?? files.get("/package.yaml");
  if (!bytes) return undefined;
  return {
    name: `${name}:package.yaml`,
    content: { bytes },
    size: bytes.length,
    explicit: true,
    source: { ...source, ...describePackage(bytes) },
  };
}

/** The layers to look for the package in, last first, as a later layer hides the files of earlier ones. */
export function packageLayers(layers: Descriptor[]): Descriptor[] {
  const base = layers.filter(({ annotations }) => annotations?.["io.crossplane.xpkg"] === "base");
  return (base.length > 0 ? base : layers).toReversed();
}

/** The layers that may hold the package, in an OCI layout or in what `docker save` writes. */
function layerPaths(files: Files, name: string): string[] {
  const readJson = <T>(path: string): T => JSON.parse(files.get(path)?.toString() ?? "") as T;
  const blobPath = ({ digest }: Descriptor): string => `blobs/${digest.replace(":", "/")}`;
  try {
    if (!files.has("index.json"))
      return readJson<[{ Layers: string[] }]>("manifest.json")[0].Layers.map(String).reverse();
    let manifest = readJson<{ manifests?: Descriptor[]; layers: Descriptor[] }>("index.json");
    for (let depth = 0; manifest.manifests && depth < 4; depth++) {
      // An index also lists platforms that were not pulled, and attachments, which have none.
      const saved = manifest.manifests.filter((descriptor) => files.has(blobPath(descriptor)));
      const [image] = saved.sort((a, b) => platformRank(a) - platformRank(b));
      manifest = readJson(image ? blobPath(image) : "");
    }
    return packageLayers(manifest.layers).map(blobPath);
  } catch {
    throw notAPackage(name, "it has no image manifest that can be read");
  }
}

/** Crossplane itself reads linux/amd64. */
export function platformRank({ platform }: Descriptor): number {
  if (platform?.os !== "linux") return 2;
  return platform.architecture === "amd64" ? 0 : 1;
}

/** The name and licence in the package's own document, which comes first. */
function describePackage(bytes: Buffer): Partial<SourceInfo> {
  const opening = bytes.toString("utf8", 0, 64 * 1024);
  const meta = parseAllDocuments(opening).find((document) =>
    String(document.get("apiVersion")).startsWith("meta.pkg.crossplane.io/"),
  );
  const name = meta?.getIn(["metadata", "name"]);
  const license = meta?.getIn(["metadata", "annotations", "meta.crossplane.io/license"]);
  return { ...(typeof name === "string" && { name }), ...(typeof license === "string" && { license }) };
}

function notAPackage(name: string, cause: string): InputError {
  return new InputError(`is not a Crossplane package: ${cause}`, {
    file: name,
    hint: "Give the file that `crossplane xpkg build` writes, or a package image saved with `docker save`.",
  });
}
