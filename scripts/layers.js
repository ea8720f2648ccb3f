// Which folder may import which. ESLint enforces it, and docs/architecture.md gives the reasons.
import { readdirSync } from "node:fs";

const BELOW_PIPELINE = ["base", "model", "tables", "sources", "documents", "parser", "dialects", "emitters", "output"];
const SCHEMA_SET = ["pipeline/schema-set.ts", "pipeline/builtin-kinds.ts"];

/** Each folder of `generator/`, and what it may import there besides itself. All of them may import `runtime/`. */
const LAYERS = {
  base: [],
  model: ["base"],
  tables: ["base", "model"],
  sources: ["base", "model"],
  documents: ["base", "model", "sources"],
  parser: ["base", "model", "sources", "documents", "tables"],
  dialects: ["base", "model", "sources/kubernetes/data.ts"],
  emitters: ["base", "model", "tables", "judge/alone.ts", "judge/engine.ts", "judge/types.ts"],
  output: ["base"],
  pipeline: BELOW_PIPELINE,
  config: [...BELOW_PIPELINE, "pipeline", "judge/types.ts"],
  manifests: [...BELOW_PIPELINE, "pipeline"],
  judge: [
    "base",
    "model",
    "tables",
    "documents",
    "parser",
    "dialects",
    "sources/kubernetes",
    "manifests",
    ...SCHEMA_SET,
  ],
  diff: ["base", "model", "tables", "parser", "sources/kubernetes", "emitters/kit", "judge"],
  plan: ["base", "model", "dialects", "manifests", "judge"],
  reports: ["base", "model", "diff", "plan", "judge", "commands/update/index.ts", "config/lock.ts"],
  validation: [...BELOW_PIPELINE, "pipeline", "config", "manifests", "judge", "diff"],
  commands: [...BELOW_PIPELINE, "pipeline", "config", "manifests", "judge", "diff", "plan", "validation"],
  cli: [
    "base",
    "model",
    "sources",
    "documents/ahead-worker.ts",
    "output/index.ts",
    "pipeline",
    "config",
    "diff",
    "judge/faults.ts",
    "validation",
    "commands",
    "reports",
  ],
};

/** The zones of the rule `import-x/no-restricted-paths`. */
export function layerZones() {
  const unlisted = foldersIn("generator").filter((name) => !(name in LAYERS));
  if (unlisted.length > 0) throw new Error(`scripts/layers.js has no layer for generator/${unlisted[0]}`);
  const zone = (target, from, except) => ({
    target,
    from,
    except: [...new Set(except)],
    message: `See the layers in scripts/layers.js.`,
  });
  return [
    zone("runtime", "generator", []),
    ...Object.entries(LAYERS).map(([name, allowed]) => zone(`generator/${name}`, "generator", [name, ...allowed])),
    ...foldersIn("generator/emitters").map((name) =>
      zone(`generator/emitters/${name}`, "generator/emitters", [name, "kit"]),
    ),
    ...foldersIn("generator/commands").map((name) => zone(`generator/commands/${name}`, "generator/commands", [name])),
  ];
}

function foldersIn(path) {
  const entries = readdirSync(new URL(`../${path}`, import.meta.url), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
