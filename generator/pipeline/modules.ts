import { join } from "node:path";
import { formsOf } from "../emitters/typescript/module.js";
import { modulePath } from "../emitters/kit/names.js";
import { digestOf } from "../base/digest.js";
import { formattingOf } from "../output/prettier.js";
import { type Destination, digestOnDisk } from "../output/staging.js";
import type { Lanes } from "./lanes.js";
import { type Entry, parsePiece, type ScannedPiece, sizeOf } from "./scan.js";
import type { BuiltModule, EmitSettings } from "./tasks.js";

/** Formatting takes about this many times as long as all the other work on a module. */
const PRETTIER_WEIGHT = 8;

export interface ModuleJob {
  settings: EmitSettings;
  /** Changes whenever anything but a module's own source could change it. */
  settingsDigest: string;
  remembered: Record<string, BuiltModule>;
  lanes: Lanes;
  report: (share: number) => void;
}

/** Stages each entry's module, unless the folder still holds what the same source gave last time. Keyed for the cache. */
export async function buildModules(entries: Entry[], job: ModuleJob): Promise<Map<string, BuiltModule>> {
  const { settings, settingsDigest, remembered, lanes, report } = job;
  const keyOf = ({ piece, position }: Entry): string => `${settingsDigest}/${piece.digest}/${position}`;
  const built = new Map<Entry, BuiltModule>();
  const due = new Map<ScannedPiece, Entry[]>();
  const formatting = new Map<Entry, string | undefined>();
  for (const entry of entries) {
    const paths = formsOf(settings.options).map((form) => `${modulePath(entry)}.${form}`);
    const digest = await formattingDigest(paths, settings.destination);
    formatting.set(entry, digest);
    const known = remembered[keyOf(entry)];
    const module = digest && known?.formatting === digest && stillOnDisk(known, settings.destination.out);
    if (module) built.set(entry, module);
    else due.set(entry.piece, [...(due.get(entry.piece) ?? []), entry]);
  }

  const bytes = [...due.keys()].reduce((sum, piece) => sum + sizeOf(piece), 0);
  lanes.provideFor(settings.destination.prettier ? bytes * PRETTIER_WEIGHT : bytes);
  await lanes.everywhere("prepare", settings);
  await lanes.forEach([...due], async ([piece, members], lane) => {
    members.sort((a, b) => a.position - b.position);
    const parked = piece.parked ?? (await parsePiece(piece, lane));
    delete piece.parked;
    const modules = await lane.run("emit", { parked, positions: members.map(({ position }) => position) });
    members.forEach((entry, index) => built.set(entry, modules[index] as BuiltModule));
    report(built.size / entries.length);
  });

  return new Map(
    entries.map((entry) => {
      const { files, summary } = built.get(entry) as BuiltModule;
      return [
        keyOf(entry),
        { files, summary: { ...summary, origin: entry.origin }, formatting: formatting.get(entry) },
      ];
    }),
  );
}

/** Each folder may have a Prettier config or an `.editorconfig` section of its own. */
async function formattingDigest(paths: string[], { out, prettier }: Destination): Promise<string | undefined> {
  if (!prettier) return "none";
  const settings = await Promise.all(paths.map((path) => formattingOf(join(out, path))));
  return settings.includes(undefined) ? undefined : digestOf(settings.join());
}

function stillOnDisk(module: BuiltModule, out: string): BuiltModule | undefined {
  if (!module.files.every(({ path, digest }) => digestOnDisk(join(out, path)) === digest)) return undefined;
  return { ...module, files: module.files.map((file) => ({ ...file, found: file.digest })) };
}
