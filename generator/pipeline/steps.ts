import { join } from "node:path";
import { digestOf } from "../base/digest.js";
import { append } from "../base/lists.js";
import { formattingOf } from "../output/prettier.js";
import { type Destination, digestOnDisk } from "../output/staging.js";
import type { EmitterRunner } from "./emitter-runner.js";
import { sizeOf } from "./pieces.js";
import { readUnchanged, type ScannedKind, type ScannedPiece } from "./scan.js";
import type { EmitSettings, EmitStep, StepResult } from "./tasks.js";
import type { Thread, ThreadPool } from "./threads.js";

/** Formatting takes about this many times as long as all the other work on a module. */
const PRETTIER_WEIGHT = 8;

export interface StepsJob {
  settings: EmitSettings;
  emitters: EmitterRunner[];
  /** Of the options that every step depends on. */
  optionsDigest: string;
  cached: Record<string, StepResult>;
  pool: ThreadPool;
  report: (share: number) => void;
}

export interface DoneStep extends EmitStep {
  entry: ScannedKind;
  /** Absent where the result must not be reused. */
  key: string | undefined;
  result: StepResult;
}

/** Runs each emitter on each entry, unless the folder still holds what the same schema gave last time. */
export async function runSteps(entries: ScannedKind[], job: StepsJob): Promise<DoneStep[]> {
  const { settings, cached, pool, report } = job;
  const { destination } = settings;
  const steps = planSteps(entries, job);
  const due = new Map<ScannedPiece, DoneStep[]>();
  for (const step of steps) {
    const known = step.key === undefined ? undefined : cached[step.key];
    if (known && (await isCurrent(known, destination))) {
      step.result = { ...known, files: known.files.map((file) => ({ ...file, found: file.digest })) };
    } else append(due, step.entry.piece, step);
  }

  const bytes = [...due.keys()].reduce((sum, piece) => sum + sizeOf(piece), 0);
  pool.growFor(destination.prettier ? bytes * PRETTIER_WEIGHT : bytes);
  await pool.everywhere("prepare", settings);
  let done = 0;
  const emit = async ([piece, members]: [ScannedPiece, DoneStep[]], thread: Thread): Promise<void> => {
    members.sort((a, b) => a.position - b.position);
    const source = piece.parsed ?? (piece.kept?.thread === thread ? piece.kept.key : readUnchanged(piece).file);
    delete piece.parsed;
    const wanted = members.map(({ emitter, position, entry }) => ({
      emitter,
      position,
      ...(entry.isOperations && { kind: entry.kind }),
    }));
    for (const [index, result] of (await thread.run("emit", { piece: source, steps: wanted })).entries()) {
      (members[index] as DoneStep).result = result;
    }
    report(++done / due.size);
  };
  await pool.forEach([...due], emit, ([piece]) => (piece.parsed ? pool.main : piece.kept?.thread));
  return steps;
}

function planSteps(entries: ScannedKind[], { settings, emitters, optionsDigest }: StepsJob): DoneStep[] {
  const { referenceTargets, fields, context, destination } = settings;
  const described = fields.map(({ schema, ...field }) => [field, schema.root, [...schema.named]]);
  const shared = digestOf(
    JSON.stringify([optionsDigest, referenceTargets, described, context.kinds, destination.prettier]),
  );
  const result = { files: [], summary: undefined, warnings: [] };
  return emitters.flatMap((runner, emitter) =>
    (runner.hasDefinitionStep ? entries : []).map((entry) => {
      const own = runner.cacheKeyFor(entry, context.options);
      const key = own && digestOf([shared, own, entry.piece.digest, entry.position].join("/"));
      return { emitter, position: entry.position, entry, key, result };
    }),
  );
}

async function isCurrent({ files }: StepResult, { out, prettier }: Destination): Promise<boolean> {
  for (const { path, digest, formatting } of files) {
    // Each folder may have a Prettier config or an `.editorconfig` section of its own.
    const now = prettier ? await formattingOf(join(out, path)) : "";
    if (now === undefined || now !== formatting || digestOnDisk(join(out, path)) !== digest) return false;
  }
  return true;
}
