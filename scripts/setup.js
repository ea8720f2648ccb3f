// Makes a fresh clone ready to run: installs the dependencies once, then builds.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";

const root = new URL("..", import.meta.url);
const installed = existsSync(new URL("node_modules/.package-lock.json", root));

// `npm ci` builds too, through the prepare script.
const task = installed ? ["run", "--silent", "build"] : ["ci", "--include=dev"];
execFileSync(process.execPath, [process.env.npm_execpath, ...task], { cwd: root, stdio: "inherit" });
