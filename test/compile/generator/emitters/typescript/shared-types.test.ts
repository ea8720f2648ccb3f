import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { embedded } from "../../../../support/embedded.js";
import { compileAndRun, generatedProject, typeErrors } from "../../../../support/program.js";
import { FIXTURES, readTree, writeFiles } from "../../../../support/project.js";
import { list, object, string, widgetCrd } from "../../../../support/schemas.js";

const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod"];
const only = (kinds) => kinds.flatMap((kind) => ["--include", kind]);

test("six workloads share one PodSpec, in the output and in a bundle", () => {
  const folder = generatedProject(["kubernetes:", ...only(WORKLOADS)]);
  const declaring = Object.entries(readTree(folder)).filter(([, text]) => /^export \w+ Container\b/m.test(text));
  expect(declaring.map(([path]) => path)).toEqual(["generated/_types/PodSpec.ts"]);
  const program = `
    import { same } from "./assert.js";
    import { DaemonSet, Deployment, StatefulSet } from "./generated/apps/v1/index.js";
    import { CronJob, Job } from "./generated/batch/v1/index.js";
    import type { Container, ContainerBuilder } from "./generated/batch/v1/Job.js";
    import { Pod } from "./generated/core/v1/Pod.js";
    const named = <Root>(builder: ContainerBuilder<Root>): Root => builder.withName("web");
    const containers: Container[] | undefined = named(Pod.builder("a").spec.containers.at(0)).spec.containers.at(0).withImage("b").build().spec?.containers;
    same(containers, [{ name: "web", image: "b" }]);
    same([${WORKLOADS}].some((kind) => kind.validate({}).valid), false);`;
  expect(compileAndRun(folder, program)).toBe("");
  const [{ text }] = buildSync({ entryPoints: [join(folder, "main.ts")], bundle: true, write: false }).outputFiles;
  expect(text.match(/enableServiceLinks: "boolean"/g)).toHaveLength(1);
});

test("kinds of two releases that disagree about a type each keep their own", () => {
  const text = readFileSync(join(FIXTURES, "compatibility/builtins.yaml"), "utf8");
  const other = text
    .replaceAll("group: toys", "group: games")
    .replace("watts: { type: integer }", "watts: { type: string }");
  const program = `
    import { same } from "./assert.js";
    import { Train as New } from "./generated/games/v1/Train.js";
    import { type Motor, Train as Old, type V2Motor } from "./generated/toys/v1/Train.js";
    const [motor, spare]: [Motor, V2Motor] = [{ watts: 1 }, { volts: 1 }];
    const old = Old.builder("a").withMotor(motor).withSpare(spare).motor.drives.mount.withSide("left").build();
    same([New.builder("a").motor.withWatts("1").build().motor, New.validate({ ...old, apiVersion: "games/v1" }).valid], [{ watts: "1" }, false]);`;
  expect(compileAndRun(generatedProject(["a.yaml", "b.yaml"], { "a.yaml": text, "b.yaml": other }), program)).toBe("");
});

test("a core type fits each CRD field that embeds it, and is called by its name there", () => {
  const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const spec = object({
    lookalike: object({ name: string }),
    sidecars: list(embedded("Container")),
    template: embedded("PodTemplateSpec"),
    openTemplate: embedded("PodTemplateSpec", { release: "1.34", metadata: open }),
    resources: embedded("ResourceRequirements"),
    affinity: embedded("Affinity"),
    anyAffinity: open,
    tolerations: list(embedded("Toleration")),
    volumes: list(embedded("Volume")),
    selector: embedded("LabelSelector"),
  });
  const folder = generatedProject(["kubernetes:", "w.json", ...only(["Deployment", "Widget"])], {
    "w.json": widgetCrd(spec),
  });
  const program = `
    import type * as core from "./generated/apps/v1/Deployment.js";
    import { Widget, type Widget_Spec, type Widget_Spec_Sidecars } from "./generated/example.com/v1/Widget.js";
    export function embed(container: core.Container, template: core.PodTemplateSpec, resources: core.ResourceRequirements,
        affinity: core.Affinity, toleration: core.Toleration, volume: core.Volume, selector: core.LabelSelector): Widget {
      const sidecar: Widget_Spec_Sidecars = container;
      const spec: Widget_Spec = { sidecars: [sidecar], template, openTemplate: template, resources, affinity,
        anyAffinity: affinity, tolerations: [toleration], volumes: [volume], selector };
      return Widget.builder(Widget.create({ metadata: {}, spec: { ...spec, template } })).spec.withSidecarsMixin([container]).build();
    }`;
  writeFiles(folder, { "main.ts": program });
  expect(typeErrors(folder, { include: ["main.ts"] })).toBe("");

  writeFiles(folder, {
    "typos.ts": `import { Widget, type Widget_Spec } from "./generated/example.com/v1/Widget.js";
      Widget.create({ metadata: {}, spec: { sidecars: [{ name: "a", imgae: "b" }] } });
      export const spec: Widget_Spec = { template: { spec: { containers: [], imagePullSecrets: [{ nmae: "a" }] } } };`,
  });
  const errors = typeErrors(folder, { include: ["typos.ts"] });
  expect(errors).toMatch(/'imgae' does not exist in type '[^']*\bContainer\b/);
  expect(errors).toContain("'nmae' does not exist in type 'LocalObjectReference'");
});
