// An output with `{service}` in its folder stands for one output per service of a provider.
import type { Path } from "../../runtime/result.js";
import { cached } from "../base/lists.js";
import type { GroupKind } from "../model/facts.js";
import type { OutputOptions } from "../pipeline/options.js";
import type { SourceFile } from "../sources/types.js";
import type { Output } from "./types.js";
import type { YamlFile } from "./yaml-file.js";

export const SERVICE = "{service}";

export interface Share {
  files: SourceFile[];
  options: OutputOptions;
}

/** A kind's service is the first label of its group: `sql`, for `sql.gcp.upbound.io` and `sql.gcp.m.upbound.io`. */
export function splitByService(
  { options, serviceNames = {} }: Output,
  files: SourceFile[],
  kindsIn: (file: SourceFile) => GroupKind[],
): Share[] {
  const names = new Map(Object.entries(serviceNames));
  const serviceOf = (group: string): string => {
    const label = (group.split(".")[0] ?? "").toLowerCase().replace(/[^a-z\d-]/g, "-") || "core";
    return names.get(label) ?? label;
  };
  const shares = new Map<string, { files: SourceFile[]; foreignGroups: Set<string> }>();
  for (const file of files) {
    const groups = [...new Set(kindsIn(file).map(({ group }) => group))];
    for (const service of new Set(groups.map(serviceOf))) {
      const share = cached(shares, service, () => ({ files: [], foreignGroups: new Set<string>() }));
      share.files.push(file);
      for (const group of groups) if (serviceOf(group) !== service) share.foreignGroups.add(group || "core");
    }
  }
  return [...shares].map(([service, share]) => {
    const fill = (text: string): string => text.replaceAll(SERVICE, service);
    const { out, package: wanted, docs } = options;
    return {
      files: share.files,
      options: {
        ...options,
        out: fill(out),
        ...(wanted && { package: { ...wanted, name: fill(wanted.name) } }),
        ...(docs && { docs: { ...docs, out: fill(docs.out) } }),
        ...(share.foreignGroups.size > 0 && { exclude: [...share.foreignGroups].map((group) => `${group}/*/*`) }),
      },
    };
  });
}

export function checkSplit(file: YamlFile, { options, serviceNames }: Output, path: Path): void {
  const isSplit = options.out.includes(SERVICE);
  const names: [Path, string | undefined][] = [
    [["package", "name"], options.package?.name],
    [["docs", "out"], options.docs?.out],
  ];
  for (const [place, name] of names) {
    if (name === undefined || name.includes(SERVICE) === isSplit) continue;
    throw file.error(
      [...path, ...place],
      `must hold ${SERVICE} exactly when \`out\` does`,
      "Put it in both, or in neither.",
    );
  }
  if (serviceNames && !isSplit) {
    throw file.error([...path, "serviceNames"], "has no effect", `Put ${SERVICE} in \`out\` to split the output.`);
  }
  const filter = (["include", "exclude"] as const).find((key) => options[key]);
  if (isSplit && filter) {
    const hint = 'Choose files instead, as in `sources: [{ source: provider, files: ["sql.*"] }]`.';
    throw file.error([...path, filter], "cannot be used in an output that is split by service", hint);
  }
}
