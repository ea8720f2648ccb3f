import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "@jest/globals";
import { parse } from "yaml";
import { load } from "../../../generator/pipeline/load.js";
import { run, scratch } from "../../support/project.js";
import { crd, serve } from "../../support/sources.js";

const kindsIn = async (options) => (await load(["cluster:"], options)).definitions.map(({ kind }) => kind);
const cluster = (prefix, kind) => ({
  [`${prefix}/version`]: '{ "gitVersion": "v1.34.3" }',
  [`${prefix}/openapi/v3`]: '{ "paths": {} }',
  [`${prefix}/apis/apiextensions.k8s.io/v1/customresourcedefinitions`]: JSON.stringify({
    metadata: {},
    items: [parse(crd(kind))],
  }),
});

function useCluster(settings, user = {}) {
  const kubeconfig = {
    "current-context": "c",
    contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: settings }],
    users: [{ name: "u", user }],
  };
  process.env.KUBECONFIG = join(scratch({ config: JSON.stringify(kubeconfig) }), "config");
}

test.each(["/k8s/clusters/c-1", "/k8s/clusters/c-1/"])("the server's path %s is kept", async (path) => {
  const { url } = await serve({ ...cluster("", "Management"), ...cluster("/k8s/clusters/c-1", "Downstream") });
  useCluster({ server: url + path });
  expect(await kindsIn()).toEqual(["Downstream"]);
});

test("a credential plugin's prompt is shown while the plugin waits", async () => {
  const cwd = scratch();
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test";
  run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
  const { url } = await serve(cluster("", "Widget"), { key, cert });
  const apiVersion = "client.authentication.k8s.io/v1";
  const credential = JSON.stringify({ apiVersion, kind: "ExecCredential", status: { token: "t" } });
  const script = `until [ -e "$0" ]; do echo "Enter the code ABCD" >&2; sleep 0.2; done; echo '${credential}'`;
  const exec = { apiVersion, interactiveMode: "Never", command: "sh", args: ["-c", script, join(cwd, "entered")] };
  useCluster({ server: url, "certificate-authority": join(cwd, "cert") }, { exec });
  const log = (line) => line.includes("Enter the code ABCD") && run("touch", ["entered"], { cwd });
  expect(await kindsIn({ log })).toEqual(["Widget"]);
});

// kubectl falls back on a pod's service account only while no flag overrides its config.
test("in a pod, which has no kubeconfig, kubectl is given nothing but the path", async () => {
  const answers = Object.entries(cluster("", "Widget")).map(
    ([path, body]) => `"2 get --raw=${path}"*) echo '${body}' ;;`,
  );
  const bin = scratch({ kubectl: `#!/bin/sh\ncase "$# $*" in\n${answers.join("\n")}\n*) exit 1 ;;\nesac\n` });
  chmodSync(join(bin, "kubectl"), 0o755);
  Object.assign(process.env, { PATH: `${bin}${delimiter}${process.env.PATH}`, KUBERNETES_SERVICE_HOST: "127.0.0.1" });
  expect(await kindsIn()).toEqual(["Widget"]);
});
