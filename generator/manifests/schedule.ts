// Decides what is built, and when. What an object installs shows only once that object is built, so this goes in waves.
import { relative } from "node:path";
import { fingerprint } from "../../runtime/objects.js";
import { allFinished } from "../base/limiter.js";
import { append, cached, highestBy } from "../base/lists.js";
import type { BuildContext, Deployer, Job, JobResult } from "./deployer.js";
import { groupKindOf, idOf } from "./read.js";
import type { Repository } from "./repository.js";
import { isManifest, type Manifest, type Outcome } from "./types.js";

/** A job, and why it is wanted. */
interface Task {
  job: Job;
  repository: Repository;
  /** Absent for a root job. */
  installer?: Manifest;
  /** The file that leads to it and that no build reads, from the top of its repository. */
  entry: string;
  result?: JobResult;
  /** What its objects install. */
  children: Task[];
  /** The installers that led to it, its own among them. */
  lineage: Manifest[];
}

/** An installer as a file has it. A build that reads the file may yet change it. */
export interface WrittenInstaller {
  manifest: Manifest;
  repository: Repository;
  path: string;
}

/** A chain of installers that is longer than this leads in a circle, under ever new names. */
const DEEPEST = 32;

export class Schedule {
  private readonly deployers: Deployer[];
  private readonly context: BuildContext;
  private readonly roots: Task[];
  private readonly written: Map<Task, string>;
  /** The tasks that nothing else led to. */
  private readonly starts: Task[] = [];
  private readonly byInstaller = new Map<string, Task>();
  /** The files that the jobs so far have read, and those among them that a build has given objects for. */
  private readonly tried = new Set<string>();
  private readonly built = new Set<string>();
  /** The installers that builds have given, and whose own builds are still to come. */
  private waiting: { parent: Task; raw: Manifest }[] = [];
  private readonly onWave: (manifestsOf: (kinds: string[]) => Manifest[]) => void;

  /** `onWave` is told, after each wave, how to get the objects that are built so far. */
  constructor(
    deployers: Deployer[],
    context: BuildContext,
    repositories: Repository[],
    written: WrittenInstaller[],
    onWave: Schedule["onWave"],
  ) {
    this.deployers = deployers;
    this.context = context;
    this.onWave = onWave;
    this.roots = repositories.flatMap((repository) =>
      deployers
        .flatMap((deployer) => deployer.rootJobs?.(repository, context) ?? [])
        .map((job) => ({
          job,
          repository,
          entry: relative(repository.top, job.files[0] ?? ""),
          children: [],
          lineage: [],
        })),
    );
    this.written = new Map(
      written.map(({ manifest, repository, path }) => [
        this.taskFor(manifest, { repository, entry: relative(repository.top, path), lineage: [] }),
        path,
      ]),
    );
  }

  /** Builds everything, and gives what is deployed, the files that this accounts for, and the entry that leads to each file. */
  async run(): Promise<{ outcomes: Outcome[]; consumed: Set<string>; entries: Map<string, string> }> {
    const rerun = new Set<Task>();
    for (let wave = this.nextWave(); ; wave = this.nextWave()) {
      if (wave.length === 0)
        wave = this.deployedTasks().filter((task) => !rerun.has(task) && task.result?.isStale?.() && rerun.add(task));
      if (wave.length === 0) break;
      // No job may outlive the scratch folder, even when another has thrown.
      const results = await allFinished(wave.map(({ job }) => job.run()));
      for (const [index, result] of results.entries()) this.record(wave[index] as Task, result);
      const tasks = this.deployedTasks();
      this.onWave((kinds) => {
        const isWanted = ({ kind }: Manifest): boolean => kinds.includes(kind);
        return tasks.flatMap((task) => finished(task, rawOf(task).filter(isWanted))).filter(isManifest);
      });
    }
    const tasks = this.deployedTasks();
    return {
      outcomes: tasks.flatMap((task) => [
        ...(task.result?.outcomes ?? []).filter((each) => !isManifest(each)),
        ...finished(task, rawOf(task)),
      ]),
      consumed: new Set(tasks.flatMap(({ result }) => result?.consumed ?? [])),
      entries: new Map(
        tasks.flatMap(({ job, result, repository, entry, installer }) =>
          [...job.files, ...(result?.consumed ?? [])]
            .filter((path) => installer ?? path !== job.files[0])
            .map((path) => [relative(repository.top, path), entry]),
        ),
      ),
    };
  }

  /** What may install others goes first, so that a folder is built with its installer's settings, and not alone as well. */
  private nextWave(): Task[] {
    for (const [task, path] of this.written) if (this.built.has(path)) this.written.delete(task);
    const readers = new Map<string, Task[]>();
    for (const task of this.written.keys()) for (const path of task.job.files) append(readers, path, task);
    const untried = this.roots.filter((task) => !task.result && !this.tried.has(ownFileOf(task)));
    const used = new Set(untried.flatMap(({ job }) => job.files.slice(1)));
    const topmost = untried.filter((task) => !used.has(ownFileOf(task)) && !readers.has(ownFileOf(task)));
    // `flux bootstrap` writes one that applies the very folder that holds it.
    const isLoose = (task: Task, path: string): boolean =>
      !used.has(path) && (readers.get(path)?.includes(task) ?? true);
    const loose = [...this.written].filter(([task, path]) => isLoose(task, path)).map(([task]) => task);
    const isEager = ({ job }: Task): boolean => !job.waits;

    const stages = [
      () => this.follow((task) => isEager(task) && !task.installer?.unknowns?.length),
      () => this.enter([...topmost.filter(({ job }) => job.mayInstall), ...loose.filter(isEager)]),
      () => this.enter(topmost.filter(isEager)),
      () => [...this.follow(() => true), ...this.enter(loose)],
      () => this.enter(topmost),
      // Those that are left read each other in a circle, and so have no top.
      () => this.enter(highestBy([...this.written.keys()], ({ job }) => job.files.length).slice(0, 1)),
      () => this.enter(untried.slice(0, 1)),
    ];
    for (const stage of stages) {
      const wave = stage();
      if (wave.length > 0) return wave;
    }
    return [];
  }

  private enter(tasks: Task[]): Task[] {
    for (const task of tasks) this.written.delete(task);
    this.starts.push(...tasks);
    return tasks;
  }

  /** The tasks of those waiting installers that are ready. One that several builds give alike is built once. */
  private follow(isReady: (task: Task) => boolean): Task[] {
    const wave = new Set<Task>();
    this.waiting = this.waiting.filter(({ parent, raw }) => {
      const [installer] = finished(parent, [raw]).filter(isManifest);
      if (!installer || parent.lineage.some((each) => isSameInstaller(each, installer))) return false;
      const key = fingerprint([installer.object, installer.namespace, installer.cluster?.name]);
      const task = this.byInstaller.get(key) ?? this.taskFor(installer, parent);
      if (!task.result && !isReady(task)) return true;
      parent.children.push(cached(this.byInstaller, key, () => task));
      if (!task.result) wave.add(task);
      return false;
    });
    return [...wave];
  }

  private taskFor(
    installer: Manifest,
    { repository, entry, lineage: above }: Pick<Task, "repository" | "entry" | "lineage">,
  ): Task {
    const job =
      above.length < DEEPEST ? this.deployerOf(installer)?.jobFor?.(installer, repository, this.context) : undefined;
    const outcomes: Outcome[] = [
      { status: "unsupported", cause: `${installer.kind} below ${DEEPEST} others`, file: installer.document.file },
    ];
    return {
      job: job ?? { files: [], run: () => Promise.resolve({ outcomes, consumed: [] }) },
      repository,
      installer,
      entry,
      children: [],
      lineage: [...above, installer],
    };
  }

  private record(task: Task, result: JobResult): void {
    Object.assign(task, { result, children: [] });
    for (const { build } of rawOf(task)) Object.assign(build ?? {}, { installer: task.installer, entry: task.entry });
    const hasFailed = result.outcomes.some((outcome) => "error" in outcome) && rawOf(task).length === 0;
    for (const path of task.installer ? result.consumed : task.job.files) this.tried.add(path);
    for (const path of hasFailed ? [] : result.consumed) this.built.add(path);
    for (const raw of rawOf(task)) if (this.deployerOf(raw)) this.waiting.push({ parent: task, raw });
  }

  private deployerOf(installer: Manifest): Deployer | undefined {
    return this.deployers.find(({ installers }) => installers?.includes(groupKindOf(installer)));
  }

  /**
   * The tasks whose objects are deployed. A root job was only a guess at that, so it gives way to an installer that turns
   * out to read its folder. Where its own objects lead to that installer, the installer takes its place.
   */
  private deployedTasks(): Task[] {
    const below = (tasks: Task[]): Task[] => {
      const found = new Set(tasks);
      for (const { children } of found) for (const child of children) found.add(child);
      return [...found];
    };
    const readers = new Map<string, Task[]>();
    for (const task of below(this.starts))
      for (const path of task.installer ? (task.result?.consumed ?? []) : []) append(readers, path, task);
    const isGuess = (task: Task): boolean => !task.installer && readers.has(ownFileOf(task));
    const deployed = new Set(below(this.starts.filter((task) => !isGuess(task))));
    // The guess that leads to the most is the top of an app of apps.
    const guesses = this.starts.filter(isGuess).map((task) => ({ task, reach: below([task]) }));
    for (const { task, reach } of guesses.sort((a, b) => b.reach.length - a.reach.length)) {
      const installers = readers.get(ownFileOf(task)) ?? [];
      if (installers.some((each) => deployed.has(each))) continue;
      const own = installers.filter((each) => reach.includes(each));
      for (const each of own.length > 0 ? below(own) : reach) deployed.add(each);
    }
    return [...deployed];
  }
}

/** The file that calls for a root job. */
function ownFileOf({ job }: Task): string {
  return job.files[0] ?? "";
}

function rawOf({ result }: Task): Manifest[] {
  return result?.outcomes.filter(isManifest) ?? [];
}

function finished({ result }: Task, manifests: Manifest[]): Outcome[] {
  return result?.finish?.(manifests) ?? manifests;
}

/** One that applies itself may have been given its cluster only by its own build. */
function isSameInstaller(a: Manifest, b: Manifest): boolean {
  return idOf(a) === idOf(b) && (a.document.file === b.document.file || a.cluster?.name === b.cluster?.name);
}
