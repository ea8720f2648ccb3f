import { InputError } from "../base/errors.js";
import { fewAtOnce } from "../base/limiter.js";
import { silenceLimit } from "./limits.js";
import { fileAt } from "./named-path.js";
import { runProgram, type ProgramResult } from "./program.js";
import { TransientError, withRetries } from "./retry.js";
import { bytesPath, hasBytes, latestAnswer, storeBytes } from "./store.js";
import type { SourceFile, SourceOptions } from "./types.js";

interface ClusterAccess {
  name: string;
  context: string | undefined;
  options: SourceOptions;
  /** The path in the server's URL, such as Rancher's `/k8s/clusters/<id>`, which `kubectl get --raw` drops. */
  prefix?: string;
}

interface ClusterCopy {
  version: string;
  /** The hash of each file, by name. */
  files: [name: string, hash: string][];
}

interface Crd {
  metadata: { name: string };
  spec: { group: string; conversion?: unknown; versions: { name: string }[] };
}

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const TRANSIENT = /timed out|timeout|deadline|refused|reset|EOF|no such host|TooManyRequests|InternalError/i;
const PARALLEL_REQUESTS = 4;

/** Reads a cluster's CRDs, and the OpenAPI documents of its other kinds, through the user's kubectl. */
export async function readCluster(context: string | undefined, options: SourceOptions): Promise<SourceFile[]> {
  const cluster = { name: `cluster:${context ?? ""}`, context, options };
  const identity = await identify(cluster);
  const prefix = /^(?:\w+:\/\/)?[^/]*([^?#]*)/.exec(identity.split(" ").at(-1) ?? "")?.[1]?.replace(/\/$/, "") ?? "";
  // Earlier releases kept another cluster's schemas for a URL with a prefix, under a key without it.
  const key = ["cluster", identity, ...(prefix ? [prefix] : [])];
  const isSound = ({ files }: ClusterCopy): boolean => files.every(([, hash]) => hasBytes(hash));
  const copy = await latestAnswer({ key, name: cluster.name, isSound }, options, () =>
    copyCluster({ ...cluster, prefix }),
  );
  const source = { name: "cluster", version: copy.version };
  const folder = cluster.name + (context ? "/" : "");
  return copy.files.map(([name, hash]) => fileAt({ name: folder + name, path: bytesPath(hash) }, { source }));
}

/** Tells clusters apart without contacting them, since the current context can change between runs. */
async function identify(cluster: ClusterAccess): Promise<string> {
  const format = "--output=jsonpath={.current-context} {.clusters[0].cluster.server}";
  const { succeeded, output, stderr } = await kubectl(cluster, ["config", "view", "--minify", format]);
  if (succeeded) return output.toString();
  // In a pod, kubectl needs no kubeconfig.
  const podServer = process.env["KUBERNETES_SERVICE_HOST"];
  if (podServer && !cluster.context) return podServer;
  throw new InputError(`kubectl: ${stderr}`, {
    file: cluster.name,
    hint: "Name one of `kubectl config get-contexts`, as in cluster:staging.",
  });
}

async function copyCluster(cluster: ClusterAccess): Promise<ClusterCopy> {
  cluster.options.log?.(`Reading ${cluster.name}`);
  const { gitVersion } = parseJson<{ gitVersion: string }>(
    await getUnless(undefined, cluster, "/version"),
    cluster,
    "/version",
  );
  const crds = await listCrds(cluster);
  const files: ClusterCopy["files"] = [];
  for (const crd of crds) files.push([`crds/${crd.metadata.name}.json`, await storeBytes(printCrd(crd))]);

  // A CRD says more about its kinds than the OpenAPI document that is made from it.
  const covered = new Set(crds.flatMap(({ spec }) => spec.versions.map(({ name }) => `apis/${spec.group}/${name}`)));
  const documents = await fewAtOnce(
    await openApiPaths(cluster, covered),
    async (path): Promise<ClusterCopy["files"]> => {
      const document = await getUnless(/ServiceUnavailable|NotFound/, cluster, `/${path}`);
      if (document) return [[`${path}.json`, await storeBytes(document)]];
      cluster.options.log?.(`warning: ${cluster.name} lists /${path} but does not serve it, so its kinds are left out`);
      return [];
    },
    PARALLEL_REQUESTS,
  );
  return { version: gitVersion, files: [...files, ...documents.flat()] };
}

async function listCrds(cluster: ClusterAccess): Promise<Crd[]> {
  const crds: Crd[] = [];
  let next: string | undefined = "";
  do {
    const path = `${CRDS}?limit=200&continue=${encodeURIComponent(next)}`;
    const answer = await getUnless(/Forbidden/, cluster, path);
    if (!answer) {
      cluster.options.log?.(
        `warning: ${cluster.name} forbids listing CRDs, so their kinds come from its OpenAPI documents`,
      );
      return [];
    }
    const page = parseJson<{ items: Crd[]; metadata: { continue?: string } }>(answer, cluster, CRDS);
    crds.push(...page.items);
    next = page.metadata.continue;
  } while (next);
  return crds;
}

/** Leaves out what changes while the schema stays the same: status, versions, times and webhook certificates. */
function printCrd({ metadata, spec }: Crd): Buffer {
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: metadata.name },
    spec: { ...spec, conversion: undefined },
  };
  return Buffer.from(JSON.stringify(crd, null, 1));
}

async function openApiPaths(cluster: ClusterAccess, covered: Set<string>): Promise<string[]> {
  const index = await getUnless(/NotFound/, cluster, "/openapi/v3");
  if (!index) return ["openapi/v2"];
  return Object.keys(parseJson<{ paths: object }>(index, cluster, "/openapi/v3").paths)
    .filter((path) => /^(api|apis\/[\w.-]+)\/v\w+$/.test(path) && !covered.has(path))
    .sort()
    .map((path) => `openapi/v3/${path}`);
}

/** Gives nothing when the server refuses in the expected way. */
function getUnless(expected: RegExp | undefined, cluster: ClusterAccess, path: string): Promise<Buffer | undefined> {
  return withRetries(async () => {
    // With --request-timeout, kubectl would not use a pod's service account, so the limit is our own.
    const { succeeded, output, stderr } = await kubectl(cluster, ["get", `--raw=${cluster.prefix ?? ""}${path}`]);
    if (succeeded) return output;
    if (expected?.test(stderr)) return undefined;
    if (TRANSIENT.test(stderr)) throw new TransientError(`kubectl: ${stderr}`, cluster.name);
    throw new InputError(`kubectl: ${stderr}`, {
      file: cluster.name,
      hint: "Check that `kubectl get crds` works with this context.",
    });
  }, cluster.options);
}

function parseJson<T>(answer: Buffer | undefined, cluster: ClusterAccess, path: string): T {
  try {
    return JSON.parse(String(answer)) as T;
  } catch {
    throw new InputError(`the answer to ${path} is not JSON`, {
      file: cluster.name,
      hint: "Check that the context points at a Kubernetes API server.",
    });
  }
}

function kubectl({ name, context, options }: ClusterAccess, args: string[]): Promise<ProgramResult> {
  return runProgram("kubectl", [...args, ...(context ? [`--context=${context}`] : [])], {
    name,
    whenMissing: "Install kubectl, or give the CRDs as files.",
    timeout: silenceLimit() * 2,
    showPrompt: options.log,
  });
}
