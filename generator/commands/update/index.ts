import { fingerprint, toPlain } from "../../../runtime/objects.js";
import { distinctBy } from "../../base/lists.js";
import { mayBreak } from "../../diff/difference.js";
import { changeAt, WHOLE_KIND } from "../../diff/position.js";
import { bumpVersion } from "../../diff/version.js";
import { bumpOf, diff } from "../../diff/index.js";
import type { Impact } from "../../diff/types.js";
import type { Change, DiffResult } from "../../diff/types.js";
import { InputError } from "../../base/errors.js";
import type { Model } from "../../model/types.js";
import { loadFiles } from "../../pipeline/load.js";
import { isRemote, parseLocation, redact } from "../../sources/location.js";
import { TransientError } from "../../sources/retry.js";
import type { SourceFile } from "../../sources/types.js";
import { interpretConfig } from "../../config/config.js";
import type { Pin } from "../../config/lock.js";
import {
  chosenFiles,
  type FilesBySource,
  filesOf,
  type ResolvedOutput,
  resolveOutput,
  sharesOf,
} from "../../config/outputs.js";
import { readAfresh, readCached, readPinned, renderAsPinned } from "../../config/pins.js";
import { openProject, readSourceOf, type Project } from "../../config/project.js";
import type { Share } from "../../config/services.js";
import { saveProject } from "../../config/saving.js";
import type { Config, ConfigOptions, Output, Source } from "../../config/types.js";
import { readWithUrls } from "../../config/url-pins.js";
import { chooseRefs, refEdits } from "./refs.js";

export interface UpdateResult extends DiffResult {
  /** The pins that moved. */
  sources: MovedPin[];
  /** The packages whose version went up. */
  packages: { name: string; from: string; to: string }[];
  /** The folders of services that are gone from a split output. They are the user's to delete. */
  leftBehind?: string[];
  /** The outputs whose sources moved, ready to be built. */
  outputs: ResolvedOutput[];
  /** The other outputs of pinned sources. They are stale if an earlier update was not followed by a build. */
  unmoved: ResolvedOutput[];
}

export interface MovedPin {
  name: string;
  /** Absent for a source that had no pin. */
  from?: Pin | undefined;
  to: Pin;
  /** The schemas changed, but the earlier ones are gone, so nothing says how. That counts as breaking. */
  uncompared: boolean;
}

interface Readings {
  before: FilesBySource;
  after: FilesBySource;
  pins: Map<string, Pin>;
  moved: Map<Source, MovedPin>;
}

/**
 * Moves pins, compares the schemas, and raises the versions of packages. Each target is `source` or `source@ref`.
 * The config and the lock are written last, so a failure leaves both as they were.
 */
export async function update(targets: string[], options: ConfigOptions = {}): Promise<UpdateResult> {
  const project = openProject(options);
  const refs = await chooseRefs(project, targets);
  const edits = [...refs].flatMap(([source, ref]) => refEdits(source, ref));
  const config = interpretConfig(project.config.file.edited(edits));
  // Moving a ref leaves the sources in their order.
  const chosen = config.sources.filter((_, index) => refs.has(project.config.sources[index] as Source));
  const readings = await readBothSides(project, config, new Set(chosen));

  const differences: DiffResult[] = [];
  const packages: UpdateResult["packages"] = [];
  const unmoved: ResolvedOutput[] = [];
  const outputs: ResolvedOutput[] = [];
  const leftBehind: string[] = [];
  for (const [index, output] of config.outputs.entries()) {
    if (!output.uses.some(({ source }) => readings.moved.has(source))) {
      const isPinned = output.uses.some(({ source }) => readings.pins.has(source.name));
      if (isPinned) unmoved.push(...resolveOutput(config, output, readings.after));
      continue;
    }
    const difference = compareOutput(config, output, readings);
    const resolved = resolveOutput(config, output, readings.after);
    for (const folder of foldersLeftBehind(output, resolved, readings)) {
      leftBehind.push(folder);
      options.log?.(`warning: ${folder} is no longer generated, as its service is gone. Delete it when you are ready.`);
    }
    const { version } = output.options.package ?? {};
    if (version && difference.bump !== "none") {
      const next = bumpVersion(version, difference.bump);
      edits.push({ path: ["outputs", index, "package", "version"], value: next });
      for (const { options: settings } of resolved) {
        const name = settings.package?.name ?? "";
        packages.push({ name, from: version, to: next });
        settings.package = { name, version: next };
      }
    }
    differences.push(difference);
    outputs.push(...resolved);
  }

  const { validate } = config;
  if (validate?.uses.some(({ source }) => readings.moved.has(source))) {
    differences.push(compareOutput(config, { uses: validate.uses, options: { out: "" } }, readings));
  }
  const impact = differences.length > 0 ? await impactOn(config, readings, options) : undefined;

  saveProject(project.config.file, project.lock, readings.pins, edits);
  const sources = [...readings.moved.values()];
  return {
    ...combine(differences.flatMap(({ changes }) => changes)),
    ...impact,
    sources,
    packages,
    ...(leftBehind.length > 0 && { leftBehind }),
    outputs,
    unmoved,
  };
}

async function readBothSides(project: Project, config: Config, chosen: Set<Source>): Promise<Readings> {
  const { lock, overrides, options } = project;
  const readings: Readings = { before: new Map(), after: new Map(), pins: new Map(), moved: new Map() };
  for (const [index, source] of config.sources.entries()) {
    const { name } = source;
    const locked = lock.pins.get(name);
    const override = overrides.get(name);
    if (!chosen.has(source)) {
      const { files, pin } = await readSourceOf(project, source);
      readings.before.set(source, files);
      readings.after.set(source, files);
      if (pin) readings.pins.set(name, pin);
      continue;
    }

    const earlier = await readEarlier(project, project.config.sources[index] as Source, source);
    const { files, pin: fresh } = isRemote(source.location)
      ? await readAfresh(source, override, options)
      : await readWithUrls(config, source, undefined, options);
    readings.before.set(source, earlier ?? files);
    readings.after.set(source, files);
    if (!fresh) continue;
    const isSame = fresh.digest === locked?.digest;
    // An override knows no commit, so it leaves alone a pin that it agrees with.
    const pin = override && locked && isSame && fresh.from === locked.from ? locked : fresh;
    if (override && pin === fresh) options.log?.(`warning: "${name}" is pinned to what ${redact(override)} holds`);
    readings.pins.set(name, pin);
    if (fingerprint(toPlain(pin)) === fingerprint(locked ?? null)) continue;
    readings.moved.set(source, {
      name,
      from: locked,
      to: pin,
      uncompared: locked !== undefined && !isSame && !earlier,
    });
  }
  return readings;
}

/** The schemas that the outputs were made from, if they can still be had. */
async function readEarlier(project: Project, source: Source, moved: Source): Promise<SourceFile[] | undefined> {
  const { lock, overrides, options } = project;
  const pin = lock.pins.get(source.name);
  if (!pin) {
    const hasMoved = source.input !== moved.input;
    return hasMoved ? (await readAfresh(source, undefined, options)).files : undefined;
  }
  // The config may have been edited since the pin was made.
  const input = redact(source.input) === pin.from ? source.input : pin.from;
  const pinned = { ...source, input, location: parseLocation(input, source.folder) };
  const cached = pin.urls ? undefined : readCached(pinned, pin);
  if (cached || overrides.has(source.name)) return cached;
  try {
    if (pin.urls) return (await readWithUrls(project.config, pinned, pin, options)).files;
    return (await renderAsPinned(pinned, pin, options)) ?? (await readPinned(pinned, pin, undefined, options));
  } catch (error) {
    // A network that is down for now is no reason to guess at the changes.
    const mayPass = error instanceof TransientError && redact(source.input) === pin.from;
    if (!(error instanceof InputError) || mayPass) throw error;
    return undefined;
  }
}

function foldersLeftBehind(output: Output, resolved: ResolvedOutput[], { before }: Readings): string[] {
  const foldersOf = ({ options: { out, docs } }: Share): string[] => (docs ? [out, docs.out] : [out]);
  const kept = new Set(resolved.flatMap(foldersOf));
  return sharesOf(output, chosenFiles(output.uses, before))
    .flatMap(foldersOf)
    .filter((folder) => !kept.has(folder));
}

function compareOutput(config: Config, output: Output, { before, after, moved }: Readings): DiffResult {
  const earlier = loadFiles(chosenFiles(output.uses, before), { ...output.options, allowEmpty: true });
  const later = loadFiles(filesOf(config, output, after), output.options);

  const uncompared = output.uses.filter(({ source }) => moved.get(source)?.uncompared);
  const fileNames = new Set(uncompared.flatMap(({ source }) => after.get(source) ?? []).map(({ name }) => name));
  const unknown = later.definitions
    .filter(({ origin }) => fileNames.has(origin.file))
    .map((definition) => changeAt(definition, WHOLE_KIND, mayBreak({ type: "uncompared" })));
  return combine([...diff(earlier, later).changes, ...unknown]);
}

/** What the move does to the manifests that the config lists. */
async function impactOn(
  config: Config,
  { before, after, moved }: Readings,
  options: ConfigOptions,
): Promise<Impact | undefined> {
  const { validate, outputs, kubernetesVersion } = config;
  if (!validate?.settings.manifests) return undefined;
  const uses = [...outputs, validate].flatMap((user) => user.uses).filter(({ source }) => moved.has(source));
  const modelIn = (read: FilesBySource): Model => loadFiles(chosenFiles(uses, read), { allowEmpty: true });
  const { findAffected } = await import("../../validation/affected.js");
  const settings = {
    ...validate.settings,
    offline: options.offline,
    kubernetesVersion,
    schemaFiles: chosenFiles(uses, after),
  };
  return findAffected(modelIn(before), modelIn(after), validate.settings.manifests, settings);
}

/** Outputs may share kinds, whose changes are listed once. */
function combine(all: Change[]): DiffResult {
  const changes = distinctBy(all, fingerprint);
  return { bump: bumpOf(changes), changes: changes.sort((a, b) => Number(b.breaking) - Number(a.breaking)) };
}
