import { execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request as httpsRequest } from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** 1.25 is the one release at hand that can serve ClusterCIDR. */
const CLUSTER_CIDR = [
  "--runtime-config=networking.k8s.io/v1alpha1=true",
  "--feature-gates=MultiCIDRRangeAllocator=true",
];

/** They read or need a cluster's state, or call out to other servers. */
const STATEFUL_ADMISSION =
  `ServiceAccount NamespaceLifecycle Priority RuntimeClass LimitRanger ResourceQuota PodSecurity
  DefaultStorageClass DefaultIngressClass DefaultTolerationSeconds PersistentVolumeClaimResize
  MutatingAdmissionWebhook ValidatingAdmissionWebhook`.split(/\s+/);

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** The server delays every create on a CRD that was established less than five seconds ago. */
const SETTLING_MILLISECONDS = 5200;

/**
 * Starts a real etcd and kube-apiserver on loopback. Call `stop` when done. `program` names a kube-apiserver to run in
 * place of the test suites' 1.34 or 1.25, `flags` adds to its arguments, and `admission` names plugins to leave on.
 */
export async function startApiServer({ version = "1.34", program, flags = [], admission = [] } = {}) {
  const etcd = binary("etcd", "CRD_GEN_K8S_BIN");
  const apiServer = program ?? binary("kube-apiserver", version === "1.25" ? "CRD_GEN_K8S_125_BIN" : "CRD_GEN_K8S_BIN");
  const minor = Number(/v1\.(\d+)/.exec(execFileSync(apiServer, ["--version"]))?.[1]);
  const disabled = [...STATEFUL_ADMISSION, ...(minor > 25 ? ["ValidatingAdmissionPolicy"] : [])].filter(
    (plugin) => !admission.includes(plugin),
  );
  const folder = mkdtempSync(join(tmpdir(), "crd-gen-apiserver-"));
  const file = (name) => join(folder, name);
  const [clientUrl, peerUrl, securePort] = await freePorts(3).then(([client, peer, secure]) => [
    `http://127.0.0.1:${client}`,
    `http://127.0.0.1:${peer}`,
    secure,
  ]);
  const url = `https://127.0.0.1:${securePort}`;
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  writeFileSync(file("service-account.key"), privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(file("tokens.csv"), `${token},admin,admin,system:masters\n`);
  writeFileSync(file("kubeconfig"), JSON.stringify(kubeconfig(url, token, file("apiserver.crt"))));

  const exits = [];
  const launch = (program, args) => {
    const log = openSync(file("log"), "a");
    const child = spawn(program, args, { stdio: ["ignore", log, log] });
    closeSync(log);
    exits.push(new Promise((resolve) => child.once("close", resolve)));
    return child;
  };
  const children = [
    launch(etcd, [
      `--data-dir=${file("etcd")}`,
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      "--unsafe-no-fsync",
    ]),
    launch(apiServer, [
      `--etcd-servers=${clientUrl}`,
      `--cert-dir=${folder}`,
      `--secure-port=${securePort}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.0.0.0/16",
      `--service-account-issuer=${url}`,
      `--service-account-key-file=${file("service-account.key")}`,
      `--service-account-signing-key-file=${file("service-account.key")}`,
      `--token-auth-file=${file("tokens.csv")}`,
      "--authorization-mode=AlwaysAllow",
      "--allow-privileged",
      `--disable-admission-plugins=${disabled}`,
      ...(minor === 25 ? CLUSTER_CIDR : []),
      ...flags,
    ]),
  ];
  const kill = () => children.forEach((child) => child.kill("SIGKILL"));
  process.once("exit", kill);

  let agent;

  /** Sends a string as it is and anything else as JSON. The answer's body is parsed when it is JSON. */
  function request(method, path, body, contentType = "application/json") {
    const headers = { authorization: `Bearer ${token}`, accept: "application/json", "content-type": contentType };
    // Node would send the body of a DELETE with no length, and the server would not read it.
    if (method === "DELETE" && body !== undefined) headers["transfer-encoding"] = "chunked";
    return new Promise((resolve, reject) => {
      const outgoing = httpsRequest(url + path, { method, headers, agent, maxHeaderSize: 2 ** 20 }, (response) => {
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
        response.on("end", () => {
          const text = Buffer.concat(chunks).toString();
          const isJson = text !== "" && response.headers["content-type"]?.includes("json");
          resolve({ status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(text) : text });
        });
      });
      outgoing.on("error", reject).end(typeof body === "string" || body === undefined ? body : JSON.stringify(body));
    });
  }

  /** Creates CRDs, and waits until their objects can be created without delay. Throws when one is refused. */
  async function installCrds(crds) {
    for (const crd of crds) {
      const { status, body } = await request("POST", CRDS, crd);
      if (status !== 201) throw new Error(`The server refused ${crd.metadata.name}: ${body.message}`);
    }
    await settle(crds);
  }

  /** Waits as `installCrds` does, for CRDs that were created through `request`. */
  async function settle(crds) {
    for (const { metadata } of crds) {
      await until(`${metadata.name} to be established`, async () => {
        const { body } = await request("GET", `${CRDS}/${metadata.name}`);
        return body.status?.conditions?.some(({ type, status }) => type === "Established" && status === "True");
      });
    }
    await sleep(SETTLING_MILLISECONDS);
  }

  /** Kills kube-apiserver, and starts it again on the same port and data. */
  async function restart() {
    children[1].kill("SIGKILL");
    await exits.at(-1);
    children[1] = launch(apiServer, children[1].spawnargs.slice(1));
    await until(
      "kube-apiserver to be ready again",
      async () => (await request("GET", "/readyz").catch(() => undefined))?.status === 200,
    );
  }

  async function stop() {
    agent?.destroy();
    kill();
    await Promise.all(exits);
    process.off("exit", kill);
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    await until("kube-apiserver to be ready", async () => {
      if (children.some((child) => child.exitCode !== null)) throw new Error("etcd or kube-apiserver exited");
      // The server writes its certificate before its key.
      if (!existsSync(file("apiserver.key"))) return false;
      agent ??= new Agent({ keepAlive: true, maxSockets: 8, ca: readFileSync(file("apiserver.crt")) });
      const answer = await request("GET", "/readyz").catch(() => undefined);
      return answer?.status === 200;
    });
  } catch (error) {
    const lastLines = readFileSync(file("log"), "utf8").slice(-3000);
    await stop();
    throw new Error(`${error.message}:\n${lastLines}`, { cause: error });
  }
  return {
    release: `1.${minor}`,
    url,
    etcdUrl: clientUrl,
    token,
    kubeconfig: file("kubeconfig"),
    certificate: file("apiserver.crt"),
    key: file("apiserver.key"),
    request,
    installCrds,
    settle,
    restart,
    stop,
  };
}

function binary(name, variable) {
  const path = join(process.env[variable] ?? "", name);
  if (!process.env[variable] || !existsSync(path)) throw new Error(`Set ${variable} to a folder that holds ${name}.`);
  return path;
}

function kubeconfig(server, token, authority) {
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "test", cluster: { server, "certificate-authority": authority } }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test", namespace: "default" } }],
    "current-context": "test",
  };
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((server) => new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}

async function until(what, isDone) {
  for (const deadline = Date.now() + 180_000; !(await isDone()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
  }
}
