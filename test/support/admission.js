// Puts the same policies and objects to a real server and to `crd-gen validate`.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describeKind } from "../../scripts/record/kinds.js";
import { CASE_LABEL, dynamic, pair, PolicyMaker, SURROUNDINGS } from "../../scripts/record/policies.js";
import { Random } from "../../scripts/record/random.js";

const BIN = fileURLToPath(new URL("../../bin/crd-gen.js", import.meta.url));

/** Each recorded line, with the `result` of the command. */
export async function withResults(policies, lines, release = "1.34") {
  const cwd = mkdtempSync(join(tmpdir(), "crd-gen-admission-"));
  const write = (name, objects) =>
    writeFileSync(join(cwd, name), objects.map((object) => `---\n${JSON.stringify(object)}\n`).join(""));
  const olds = lines.flatMap(({ old }) => old ?? []);
  write("policies.yaml", policies);
  write(
    "objects.yaml",
    lines.map(({ object }) => object),
  );
  write("old.yaml", olds);
  const args = [
    "validate",
    "objects.yaml",
    "--policy=policies.yaml",
    `--kubernetes-version=${release}`,
    "--reporter=json",
    "--offline",
  ];
  const { stdout, stderr } = await new Promise((resolve) =>
    execFile(
      process.execPath,
      [BIN, ...args, ...(olds.length > 0 ? ["--old=old.yaml"] : [])],
      { cwd, maxBuffer: 2 ** 30 },
      (_, stdout, stderr) => resolve({ stdout, stderr }),
    ),
  );
  rmSync(cwd, { recursive: true });
  if (!stdout.trim().endsWith("}")) throw new Error(stderr);
  const { results } = JSON.parse(stdout);
  if (results.length !== lines.length) throw new Error(`${results.length} results for ${lines.length} objects`);
  return lines.map((line, index) => ({ ...line, result: results[index] }));
}

/** The lines on which the verdicts differ, or only one side has a policy's warning. It prints a summary. */
export function disagreementsAmong(title, lines) {
  const warns = ({ result }) => result.warnings.some(({ reason }) => reason === "PolicyDenied");
  const differing = lines.filter(
    (line) =>
      line.valid !== line.result.valid ||
      (line.valid && warns(line) !== line.warnings.includes("Validation failed for")),
  );
  const isDoubted = ({ result }) =>
    result.valid && result.warnings.some(({ check, reason }) => check === "policy" && reason === "Unchecked");
  const wrong = differing.filter((line) => !isDoubted(line));
  const refused = lines.filter(({ valid }) => !valid).length;
  process.stdout.write(
    `${title}: ${lines.length} verdicts, ${refused} of them refusals; ${wrong.length} wrong, and ${differing.length - wrong.length} left unchecked\n`,
  );
  return {
    differing,
    wrong: wrong.map(({ object, old, errors, warnings, result }) => ({
      object,
      isUpdate: Boolean(old),
      errors,
      warnings,
      issues: result.issues,
    })),
  };
}

/** Makes up policies of one sort about some objects, and asks about a few objects for each, a quarter of them as updates. */
export async function madeUpCases(server, recorder, examples, { sort, seed, count, first = 0 }) {
  const random = new Random(`${sort} ${seed}`);
  const maker = new PolicyMaker(random);
  await recorder.store(SURROUNDINGS);
  const kinds = new Map();
  for (const object of examples)
    kinds.set(
      object.apiVersion + object.kind,
      kinds.get(object.apiVersion + object.kind) ?? (await describeKind(server, object)),
    );
  const kindOf = (object) => kinds.get(object.apiVersion + object.kind);
  const usable = examples.filter(
    (object) =>
      kindOf(object) &&
      object.metadata?.name &&
      !/Admission|Webhook|CustomResourceDefinition|APIService/.test(object.kind),
  );
  const place = (object, number, suffix) => maker.place(object, number, suffix, kindOf(object).resource.namespaced);
  const samples = (
    await recorder.askAll(usable.map((object, index) => ({ object: place(object, "none", index) })))
  ).filter(({ valid }) => valid);

  const [policies, cases] = [[], []];
  for (let number = first; number < first + count; number++) {
    const sample = random.pick(samples);
    const alike = samples.filter(({ object }) => kindOf(object) === kindOf(sample.object));
    policies.push(
      ...maker[sort](number, sample.answer, kindOf(sample.object).resource.name, random.pick(alike).answer),
    );
    for (const [index, { object }] of [sample, sample, random.pick(alike), random.pick(alike)].entries())
      cases.push({ object: place(object, number, index), isUpdate: random.chance(0.25) });
  }
  const updates = cases.filter(({ isUpdate }) => isUpdate);
  for (const [index, old] of (await recorder.store(updates.map(({ object }) => object))).entries()) {
    if (!old) continue;
    delete old.metadata.managedFields;
    const labels = { ...old.metadata.labels, ...(random.chance(0.5) && { team: "glaze" }) };
    Object.assign(updates[index], { old, object: { ...old, metadata: { ...old.metadata, labels } } });
  }
  const taken = await recorder.install(policies);
  const lines = await recorder.askAll(cases);
  return { policies: [...SURROUNDINGS, ...taken], lines };
}

/** A policy for each accepted line, which denies any object but the one that the server's mutations gave. */
export function policiesExpecting(lines) {
  return lines.flatMap(({ answer }) => {
    // These get values from the server that differ from one request to the next.
    if (
      !answer ||
      /^(Pod|Service|Job|Node|HorizontalPodAutoscaler|CertificateSigningRequest|Namespace)$/.test(answer.kind)
    )
      return [];
    const { metadata } = answer;
    const tests = Object.entries(answer)
      .filter(([key, value]) => value !== null && key !== "metadata" && key !== "status")
      .map(([key, value]) => `object.${key} == ${dynamic(value)}`);
    const annotations = `object.metadata.?annotations.orValue({}) == ${dynamic(metadata.annotations ?? {})}`;
    const rule = {
      apiGroups: ["*"],
      apiVersions: ["*"],
      operations: ["*"],
      resources: ["*"],
      resourceNames: [metadata.name],
    };
    const validations = [annotations, ...tests]
      .filter((expression) => expression.length < 50_000)
      .map((expression) => ({ expression }));
    const objectSelector = { matchLabels: { [CASE_LABEL]: metadata.labels[CASE_LABEL] } };
    return pair(
      "v1",
      "ValidatingAdmissionPolicy",
      `answer-${metadata.name.toLowerCase().replace(/[^a-z\d]/g, "-")}`,
      { matchConstraints: { resourceRules: [rule], objectSelector }, validations },
      { validationActions: ["Deny"] },
    );
  });
}
