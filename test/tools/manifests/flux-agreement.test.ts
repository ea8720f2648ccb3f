// Our builds of a Flux Kustomization, against those of the real `flux build`. SEED and SAMPLES choose other repositories.
import { expect, test } from "@jest/globals";
import { openDeployed } from "../../../generator/manifests/deployed.js";
import { fromYaml } from "../../../runtime/yaml/index.js";
import { seededRepository } from "../../support/flux-repositories.js";
import { run, scratch } from "../../support/project.js";

const [FIRST, SAMPLES] = [Number(process.env.SEED ?? 0), Number(process.env.SAMPLES ?? 40)];
const inOrder = (objects) => objects.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));

/** The files that reach the controller. `flux build` would read the others too, so Flux's own archiver takes them out. */
function artifactOf({ "apps/.sourceignore": rules, ...files }) {
  const cwd = scratch(files);
  if (rules === undefined) return cwd;
  const script =
    'flux build artifact --path=apps --output=a.tgz --ignore-paths="$0" && rm -r apps && mkdir apps && tar -xzf a.tgz -C apps';
  expect(run("sh", ["-c", script, rules.replaceAll("\n", ",")], { cwd })).toMatchObject({ status: 0 });
  return cwd;
}

function fluxBuild(files) {
  const flags = ["--path=apps", "--kustomization-file=flux/apps.yaml", "--dry-run", "--strict-substitute"];
  const { status, stdout, stderr } = run("flux", ["build", "kustomization", "apps", ...flags], {
    cwd: artifactOf(files),
    env: { KUBECONFIG: "/dev/null" },
  });
  if (status !== 0) return { fails: true, why: stderr };
  const objects = fromYaml(stdout).map((object) => {
    // These name the Kustomization that owns the object.
    for (const key of ["name", "namespace"]) delete object.metadata.labels?.[`kustomize.toolkit.fluxcd.io/${key}`];
    if (Object.keys(object.metadata.labels ?? {}).length === 0) delete object.metadata.labels;
    return object;
  });
  return { objects: inOrder(objects) };
}

async function ourBuild(files) {
  const outcomes = [...(await openDeployed(["flux"], { cwd: scratch(files), offline: true })).outcomes()];
  const failure = outcomes.find(({ error }) => error);
  if (failure) return { fails: true, why: failure.error.message };
  // Flux drops an object with no apiVersion in silence. We keep it, for the judge to refuse.
  const built = outcomes.filter(({ build, apiVersion }) => build && apiVersion);
  return {
    objects: inOrder(built.map(({ object }) => object)),
    isPartial: built.some(({ unknowns }) => unknowns?.length),
  };
}

test("builds what `flux build` does, and fails where it fails", async () => {
  const counts = { built: 0, failed: 0, partial: 0 };
  const disagreements = [];
  for (let seed = FIRST; seed < FIRST + SAMPLES; seed++) {
    const files = seededRepository(seed);
    const [theirs, ours] = [fluxBuild(files), await ourBuild(files)];
    counts[ours.isPartial ? "partial" : theirs.fails ? "failed" : "built"]++;
    try {
      if (ours.fails !== theirs.fails) throw new Error(`flux: ${theirs.why}, we: ${ours.why}`);
      if (!ours.isPartial) expect(ours.objects).toEqual(theirs.objects);
    } catch (error) {
      disagreements.push(`seed ${seed}: ${error.message}`);
    }
  }
  console.log(counts);
  expect(disagreements).toEqual([]);
  expect(counts.built).toBeGreaterThan(SAMPLES / 3);
  expect(counts.failed).toBeGreaterThan(0);
}, 3_600_000);
