import { existsSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { run, scratch } from "../../support/project.js";
import { crd, crdGenAsync, serve } from "../../support/sources.js";

async function httpsServer() {
  const cwd = scratch();
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test";
  run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
  return { ...(await serve({ "/widget.yaml": crd("Widget") }, { key, cert })), cwd, authority: join(cwd, "cert") };
}

test("an unknown certificate is refused, with the way to trust it", async () => {
  const { url, cwd } = await httpsServer();
  const { status, stderr } = await crdGenAsync([`${url}/widget.yaml`], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/certificate is not trusted.*NODE_EXTRA_CA_CERTS/s);
  expect(existsSync(join(cwd, "generated"))).toBe(false);
});

test("HTTPS goes through a proxy, which alone gets the proxy's password", async () => {
  const origin = await httpsServer();
  const proxy = await serve({});
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, client) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    const upstream = connect(origin.server.address().port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).pipe(client);
  });

  const env = { NODE_EXTRA_CA_CERTS: origin.authority, HTTPS_PROXY: `http://me:s3cret@${proxy.host}` };
  const { status, stderr } = await crdGenAsync([`${origin.url}/widget.yaml`], { cwd: origin.cwd, env });
  expect({ status, stderr }).toMatchObject({ status: 0 });
  expect(existsSync(join(origin.cwd, "generated/example.com/v1/Widget.ts"))).toBe(true);
  expect(tunnels).toEqual([[origin.host, `Basic ${btoa("me:s3cret")}`]]);
  expect(Object.keys(origin.requests[0].headers).join()).not.toContain("authorization");
});
