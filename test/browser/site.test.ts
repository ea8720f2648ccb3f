import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, describe, expect, test } from "@jest/globals";
import { chromium } from "playwright-core";
import { crdGen, ROOT, scratch } from "../support/project.js";
import { crdWith } from "../support/site.js";

const POOL = "compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.html";
const NODE_GROUP = "eks.aws.crossplane.io/v1alpha1/NodeGroup.html";
const INSTANCE = "compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.html";
const FIREWALL = "example.com/v1/Firewall.html";
const HOSTILE = `<img src=x onerror="console.error('ran')">.a`;

/** Four ways to nest, six levels deep: 5,461 objects of seven shapes. */
function statement(depth) {
  const properties = { [depth === 0 ? "searchString" : "label"]: { type: "string" } };
  for (const name of depth === 0 ? [] : ["and", "or", "not", "rate"]) properties[name] = statement(depth - 1);
  return { type: "object", properties };
}

const project = scratch({
  "firewall.json": JSON.stringify(crdWith(statement(6), { kind: "Firewall" })),
  "widget.json": JSON.stringify(crdWith({ properties: { [HOSTILE]: { type: "string", description: HOSTILE } } })),
});
const built = crdGen(["docs", join(ROOT, "schemas/samples"), "firewall.json", "widget.json", "-o", "site"], {
  cwd: project,
});
if (built.status !== 0) throw new Error(built.stderr);
const FILE_BASE = `${pathToFileURL(join(project, "site"))}/`;

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) throw new Error("These tests need chromium on PATH.");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
afterAll(() => browser.close());

let problems = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const seen = problems;
  problems = [];
  expect(seen).toEqual([]);
});

/** Opens a page. A console error, or a request that fails or leaves the site, fails the test. */
async function visit(path, { base = FILE_BASE, ...settings } = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...settings });
  const page = await context.newPage();
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(base) || problems.push(`requested ${request.url()}`));
  await page.goto(base + path);
  return page;
}

const field = (page, anchor) => page.locator(`[id="${anchor}"]`);

async function expectRevealed(page, anchor) {
  await page.locator(`[id="${anchor}"].current`).waitFor();
  const { y } = await field(page, anchor).boundingBox();
  expect(y).toBeGreaterThan(50);
  expect(y).toBeLessThan(800);
}

async function resultsFor(page, query) {
  await page.getByRole("combobox").fill(query);
  await page.getByRole("status").waitFor();
  return page.getByRole("option").evaluateAll((options) => options.map((option) => option.href.split("/").at(-1)));
}

describe("search", () => {
  test("finds a field from the keyboard alone", async () => {
    const page = await visit("index.html");
    await page.keyboard.press("/");
    await page.keyboard.type("desiredsize");
    await page.getByRole("option").nth(1).waitFor();
    await page.keyboard.press("ArrowDown");
    expect(await page.getByRole("option", { selected: true }).textContent()).toContain("status.atProvider");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await page.waitForURL(`**/${NODE_GROUP}#spec.forProvider.scalingConfig.desiredSize`);
    await expectRevealed(page, "spec.forProvider.scalingConfig.desiredSize");
  });

  test("puts the likeliest result first", async () => {
    const page = await visit(POOL);
    const expected = {
      subnet: "Subnet.html",
      gcpcomputetargetpool: "ComputeTargetPool.html",
      region: "ComputeTargetPool.html#spec.region",
      "nodegroup region": "NodeGroup.html#spec.forProvider.region",
      "spec.forProvider.taints[0].effect": "NodeGroup.html#spec.forProvider.taints.effect",
      "spec.forProvider.taints[*].effect:": "NodeGroup.html#spec.forProvider.taints.effect",
      '"spec.tags[example.com/team]"': "Ec2Fleet.html#spec.tags",
      "spec.and.and.label": "Firewall.html#spec.and.and.label",
      "initProvider.zone": "InstanceFromTemplate.html#spec.initProvider.zone",
      "node role": "NodeGroup.html#spec.forProvider.nodeRole",
      "no such thing": undefined,
    };
    for (const [query, first] of Object.entries(expected)) expect((await resultsFor(page, query))[0]).toBe(first);
    expect(await page.getByRole("status").textContent()).toBe("Nothing matches.");
    await page.keyboard.press("Escape");
    expect(await page.getByRole("status").isVisible()).toBe(false);
  });

  test("shows markup in a name as text, and leads to its field", async () => {
    const page = await visit("index.html");
    await resultsFor(page, "onerror");
    expect(await page.locator(".found").textContent()).toBe(`spec.${HOSTILE}`);
    await page.getByRole("option").click();
    expect(await page.locator("li.current .name").textContent()).toBe(HOSTILE);
  });
});

test("a reference leads to its target, and the target back to the field", async () => {
  const anchor = "spec.healthChecks.httpHealthCheckRef";
  const page = await visit(POOL);
  await field(page, "spec.healthChecks").locator("summary").first().click();
  await field(page, anchor).getByRole("link", { name: "ComputeHTTPHealthCheck" }).click();
  await page.getByRole("heading", { name: "ComputeHTTPHealthCheck" }).waitFor();
  await page.getByRole("link", { name: anchor }).click();
  await expectRevealed(page, anchor);
});

describe("the field tree", () => {
  test("opens for a deep link", async () => {
    const anchor = "spec.forProvider.bootDisk.initializeParams.size";
    expect(await field(await visit(INSTANCE), anchor).isVisible()).toBe(false);
    await expectRevealed(await visit(`${INSTANCE}#${anchor}`), anchor);
  });

  test("opens for a deep link through shapes that are written once, and stays small", async () => {
    const anchor = "spec.or.not.rate.or.and.not.searchString";
    const page = await visit(`${FIREWALL}#${anchor}`);
    await expectRevealed(page, anchor);
    const ids = await page.locator("[id]").evaluateAll((elements) => elements.map(({ id }) => id));
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids.length).toBeLessThan(200);

    await page.getByRole("button", { name: "Collapse all" }).click();
    expect(await field(page, anchor).isVisible()).toBe(false);
    await page.getByRole("button", { name: "Expand all" }).click();
    expect(await field(page, "spec.rate.rate.rate.label").isVisible()).toBe(true);
  });

  test("unfolds a repeated shape with links of its own", async () => {
    const page = await visit(FIREWALL);
    await field(page, "spec.rate").locator("summary").press("Enter");
    await field(page, "spec.rate.label").getByRole("link").click();
    expect(new URL(page.url()).hash).toBe("#spec.rate.label");
  });
});

test("without JavaScript every form of the example shows, and every field can be reached", async () => {
  const page = await visit(FIREWALL, { javaScriptEnabled: false });
  expect(await page.locator("figure:visible").count()).toBe(3);
  expect(await page.locator("button:visible, input:visible").count()).toBe(0);
  await field(page, "spec.rate").locator("summary").click();
  await field(page, "spec.rate").getByRole("link", { name: "spec.and" }).click();
  await field(page, "spec.and").locator("summary").first().click();
  expect(await field(page, "spec.and.label").isVisible()).toBe(true);
});

test("under a base path of a server, search works and the chosen form is copied", async () => {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const server = createServer(({ url }, response) => {
    const file = join(project, url.replace("/team/docs/", "site/"));
    if (existsSync(file)) response.writeHead(200, { "content-type": types[extname(file)] }).end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    const base = `http://127.0.0.1:${server.address().port}/team/docs/`;
    const page = await visit(POOL, { base, permissions: ["clipboard-read", "clipboard-write"] });
    await page.getByRole("button", { name: "builder" }).click();
    await resultsFor(page, "nodegroup");
    await page.keyboard.press("Enter");
    await page.waitForURL(base + NODE_GROUP);
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /^import .*NodeGroup\.builder\(.*\.build\(\);\n$/s,
    );
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

test("the theme follows the system until the reader chooses", async () => {
  const page = await visit(POOL, { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(16, 19, 25)");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  expect(await background()).toBe("rgb(255, 255, 255)");
});

test("no page is wider than a phone", async () => {
  const page = await visit("index.html", { viewport: { width: 340, height: 700 } });
  const deep = `${INSTANCE}#spec.forProvider.bootDisk.initializeParams.sourceImageEncryptionKey.rawKeySecretRef`;
  for (const path of ["index.html", "compute.cnrm.cloud.google.com/index.html", POOL, deep]) {
    await page.goto(FILE_BASE + path);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
  }
  const tabs = await page.locator(".tabs button").evaluateAll((buttons) => buttons.map(({ offsetTop }) => offsetTop));
  expect(new Set(tabs).size).toBe(1);
});
