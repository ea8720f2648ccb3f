import { printable, printableLines } from "../base/printable.js";
import { reportDiff, type DiffReporter } from "./changes/index.js";
import { PULL_REQUEST_LENGTH } from "./changes/markdown.js";
import { code } from "../diff/quoting.js";
import type { Pin } from "../config/lock.js";
import type { UpdateResult } from "../commands/update/index.js";

/** What moved, followed by the diff. The Markdown form fits the body of a pull request. */
export function reportUpdate(result: UpdateResult, reporter: DiffReporter = "text"): string {
  const { sources, packages, leftBehind } = result;
  const { bump, changes, affected, manifests } = result;
  if (reporter === "json")
    return printableLines(
      `${JSON.stringify({ bump, changes, sources, packages, leftBehind, affected, manifests }, null, 2)}\n`,
    );
  if (sources.length === 0) return "No pin moved.\n";

  const moves = [
    ...sources.map(({ name, from, to }) => ["Source", name, describePin(from, to), describePin(to, from)] as const),
    ...packages.map(({ name, from, to }) => ["Package", name, from, to] as const),
  ];
  const lines =
    reporter === "markdown"
      ? moves.map(([what, name, from, to]) => `- ${what} ${code(name)}: ${code(from)} to ${code(to)}`)
      : moves.map(([what, name, from, to]) => printable(`${what} ${name}: ${from} to ${to}`));
  // Whoever reads the pull request does not see the run's warnings.
  if (reporter === "markdown") {
    for (const folder of leftBehind ?? []) lines.push(`- Folder ${code(folder)}: no longer generated, so delete it`);
  }
  const heading = `${lines.join("\n")}\n\n`;
  const report = heading + reportDiff(result, reporter, { maxLength: PULL_REQUEST_LENGTH - heading.length });
  return reporter === "markdown" ? report : printableLines(report);
}

/** The most readable part of a pin that tells it from the other one. */
function describePin(pin: Pin | undefined, other: Pin | undefined): string {
  if (!pin) return "unpinned";
  if (pin.version && pin.version !== other?.version) return pin.version;
  const hasNewManifest = pin.manifest && pin.manifest !== other?.manifest;
  const digest = ((hasNewManifest && pin.manifest) || pin.digest).slice(0, "sha256:".length + 12);
  const id = pin.commit && pin.commit !== other?.commit ? pin.commit.slice(0, 12) : digest;
  return pin.version ? `${pin.version} (${id})` : id;
}
