// Logins are read where `docker login` and `helm registry login` leave them. Both write Docker's format.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";
import { runProgram } from "../program.js";

export type Login = { username: string; password: string } | { identityToken: string } | { registryToken: string };

interface LoginFile {
  auths?: Record<
    string,
    { auth?: string; username?: string; password?: string; identitytoken?: string; registrytoken?: string }
  >;
  credHelpers?: Record<string, string>;
  credsStore?: string;
}

export const DOCKER_HUB = /^((index|registry-1)\.)?docker\.io$/;

export async function loginFor(host: string): Promise<Login | undefined> {
  const server = DOCKER_HUB.test(host) ? "https://index.docker.io/v1/" : host;
  const [helm, docker] = loginFiles();
  const inFile = async (path: string): Promise<Login | undefined> =>
    existsSync(path) ? loginIn(() => readFileSync(path, "utf8"), path, server) : undefined;
  const inVariable = (): Promise<Login | undefined> =>
    loginIn(() => process.env["DOCKER_AUTH_CONFIG"] ?? "", "DOCKER_AUTH_CONFIG", server);
  return (await inFile(helm)) ?? (await inVariable()) ?? (await inFile(docker));
}

function loginFiles(): [helm: string, docker: string] {
  const { DOCKER_CONFIG, HELM_REGISTRY_CONFIG, HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const platformConfig =
    process.platform === "darwin" ? join(homedir(), "Library", "Preferences") : (APPDATA ?? join(homedir(), ".config"));
  const helmHome = HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || platformConfig, "helm");
  return [
    HELM_REGISTRY_CONFIG || join(helmHome, "registry", "config.json"),
    join(DOCKER_CONFIG || join(homedir(), ".docker"), "config.json"),
  ];
}

async function loginIn(read: () => string, path: string, server: string): Promise<Login | undefined> {
  const { auths, credHelpers, credsStore } = parseSecretly<LoginFile>(read, path);
  const helper = credHelpers?.[server] || credsStore;
  const fromHelper = helper ? await askHelper(helper, server, path) : undefined;
  if (fromHelper) return fromHelper;
  // Older versions of Docker saved a login under a URL.
  const saved = Object.entries(auths ?? {}).filter(([key]) => hostOf(key) === hostOf(server));
  const [, entry] = saved.find(([key]) => key === server) ?? saved[0] ?? [];
  if (entry?.registrytoken) return { registryToken: entry.registrytoken };
  if (entry?.identitytoken) return { identityToken: entry.identitytoken };
  const [username, ...password] = entry?.auth
    ? Buffer.from(String(entry.auth), "base64").toString().split(":")
    : [entry?.username, entry?.password];
  return username ? { username, password: password.join(":") } : undefined;
}

async function askHelper(helper: string, server: string, path: string): Promise<Login | undefined> {
  const program = `docker-credential-${helper}`;
  const whenMissing = "Install it, or take it out of this file.";
  const { succeeded, output, stderr } = await runProgram(program, ["get"], {
    name: path,
    input: server,
    whenMissing,
  });
  if (!succeeded && /credentials not found/i.test(output.toString() + stderr)) return undefined;
  if (!succeeded) throw new InputError(`${program} failed: ${stderr || output.toString().trim()}`, { file: path });
  const { Username, Secret } = parseSecretly<{ Username?: string; Secret?: string }>(() => output.toString(), program);
  if (!Secret) return undefined;
  return Username === "<token>" ? { identityToken: Secret } : { username: Username ?? "", password: Secret };
}

function hostOf(server: string): string {
  return server
    .replace(/^https?:\/\//, "")
    .replace(/\/.*/, "")
    .replace(DOCKER_HUB, "docker.io");
}

/** The parser's own error would quote the text, and so perhaps a password. */
function parseSecretly<T extends object>(read: () => string, name: string): T {
  try {
    return { ...(JSON.parse(read().trim() || "{}") as T) };
  } catch {
    throw new InputError("cannot be read as JSON", { file: name, hint: "Sign in to the registry again." });
  }
}
