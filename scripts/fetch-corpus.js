// Fetches the corpus from its pinned upstreams, as `corpus/<set>.tar.gz` in the folder that the tests read.
// Usage: npm run corpus [-- SET...]. With no set named, it fetches those that are missing.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "tar";
import { globSync } from "tinyglobby";
import { SHARED } from "../test/support/corpus.js";
import { LEFT_OUT, SETS } from "./corpus-sets.js";

const archiveOf = (name) => join(SHARED, "corpus", `${name}.tar.gz`);

/** Checks out just the paths of a part, and downloads as little else as git allows. */
function checkOut({ repository, ref, paths }, folder) {
  const git = (...args) =>
    execFileSync("git", ["-c", "core.autocrlf=false", "-C", folder, ...args], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  git("init", "--quiet");
  git("remote", "add", "origin", `https://github.com/${repository}.git`);
  git("sparse-checkout", "set", "--no-cone", ...Object.keys(paths).map((path) => (path === "." ? "/*" : `/${path}`)));
  // A server does not take a shortened commit id, so that has to be looked up in the history.
  const isShortId = /^[0-9a-f]{7,39}$/.test(ref);
  git(
    "fetch",
    "--quiet",
    ...(isShortId ? ["--filter=tree:0", "origin"] : ["--filter=blob:none", "--depth=1", "origin", ref]),
  );
  git("checkout", "--quiet", "--detach", isShortId ? ref : "FETCH_HEAD");
}

function fetchSet(name, staging) {
  for (const part of SETS[name]) {
    const checkout = mkdtempSync(join(staging, "checkout-"));
    checkOut(part, checkout);
    for (const [from, to] of Object.entries(part.paths)) {
      if (!existsSync(join(checkout, from))) throw new Error(`${part.repository} has no ${from} at ${part.ref}`);
      cpSync(join(checkout, from), join(staging, name, part.into, to), { recursive: true, dereference: true });
    }
  }
  const files = globSync("**", { cwd: join(staging, name), dot: true })
    .filter((path) => !LEFT_OUT.some((pattern) => pattern.test(path)))
    .map((path) => `${name}/${path}`);
  const partial = `${archiveOf(name)}.partial`;
  create({ file: partial, cwd: staging, gzip: true, portable: true, noMtime: true, sync: true }, files.sort());
  renameSync(partial, archiveOf(name));
}

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(SETS, name));
if (unknown) {
  console.error(`There is no set named ${unknown}. The sets are: ${Object.keys(SETS).join(", ")}.`);
  process.exit(2);
}

mkdirSync(join(SHARED, "corpus"), { recursive: true });
for (const name of named.length ? named : Object.keys(SETS).filter((set) => !existsSync(archiveOf(set)))) {
  const staging = mkdtempSync(join(tmpdir(), "crd-gen-fetch-"));
  try {
    fetchSet(name, staging);
    console.log(`Wrote ${archiveOf(name)}`);
  } catch (error) {
    console.error(`Could not fetch ${name}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
