import { spawn } from "node:child_process";
import { afterAll } from "@jest/globals";
import { readTree, scratch } from "./project.js";

let registry;
afterAll(() => registry?.kill());

/** Starts a real registry on loopback for one test file, and gives its host. `users` is a line of htpasswd. */
export async function startRegistry(users) {
  const config = {
    version: "0.1",
    log: { level: "info", accesslog: { disabled: true } },
    storage: { inmemory: {} },
    http: { addr: "127.0.0.1:0" },
    ...(users && { auth: { htpasswd: { realm: "test", path: "users" } } }),
  };
  const cwd = scratch({ users: users ?? "", "config.yml": JSON.stringify(config) });
  // Its log goes to a file, as a pipe would fill while this process waits for Helm.
  registry = spawn("sh", ["-c", "exec docker-registry serve config.yml >log 2>&1"], { cwd });
  for (;;) {
    const [, host] = /listening on ([\d.:]+)/.exec(readTree(cwd).log ?? "") ?? [];
    if (host) return host;
    if (registry.exitCode !== null) throw new Error(readTree(cwd).log);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
