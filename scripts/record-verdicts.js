// Records what a real API server says of a set's examples and of seeded edits of them.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { InvalidArgumentError, program } from "commander";
import { parseAllDocuments } from "yaml";
import { recordVerdicts } from "./record/recorder.js";
import { startApiServer } from "./support/apiserver.js";

program
  .name("npm run record --")
  .description("Needs CRD_GEN_K8S_BIN, a folder that holds etcd and kube-apiserver.")
  .argument("<set>", "a folder with examples/ and, unless they are of built-in kinds, crds/")
  .requiredOption("-o, --out <file>", "the .jsonl.gz file to write")
  .option("--seed <number>", "the same seed gives the same edits", count, 1)
  .option("--edits <number>", "how many edits to make for each example", count, 10)
  .option("--every-field <number>", "instead, make this many edits for each field that a kind can have", count)
  .option("--server <program>", "another kube-apiserver to ask")
  .action(record);

await program.parseAsync().catch((error) => program.error(`error: ${error.message}`, { exitCode: 2 }));

async function record(set, { out, server: serverProgram, ...options }) {
  const examples = ["examples", "invalid-examples"].flatMap((folder) => objectsIn(join(set, folder)));
  if (examples.length === 0) throw new Error(`${join(set, "examples")} holds no manifests`);
  const crds = objectsIn(join(set, "crds")).filter(({ kind }) => kind === "CustomResourceDefinition");
  const server = await startApiServer({ program: serverProgram });
  try {
    const lines = await recordVerdicts(server, { crds, examples }, { ...options, log: console.error });
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join("")));
    const refused = lines.filter(({ valid }) => !valid).length;
    console.log(`${out}: ${lines.length} verdicts of Kubernetes ${server.release}, ${refused} of them refusals`);
  } finally {
    await server.stop();
  }
}

function objectsIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  return names
    .filter((name) => /\.(ya?ml|json)$/.test(name))
    .flatMap((name) =>
      // Kubernetes reads YAML 1.1, but keeps dates as text.
      parseAllDocuments(readFileSync(join(folder, name), "utf8"), {
        version: "1.1",
        uniqueKeys: false,
        customTags: (tags) => tags.filter(({ tag }) => !tag.endsWith(":timestamp")),
      }).flatMap((document) => {
        if (document.errors.length === 0) return document.toJS();
        console.error(`Passed over a document of ${join(folder, name)}: ${document.errors[0].message}`);
        return [];
      }),
    )
    .filter((object) => typeof object?.apiVersion === "string" && typeof object.kind === "string");
}

function count(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}
