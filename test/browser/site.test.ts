import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { crdGen, ROOT, scratch } from "../support/project.js";
import { crdWith, openApiWith } from "../support/site.js";
import { BROWSERS } from "./browsers.js";

const POOL = "compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.html";
const NODE_GROUP = "eks.aws.crossplane.io/v1alpha1/NodeGroup.html";
const INSTANCE = "compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.html";
const FIREWALL = "example.com/v1/Firewall.html";
/** In milliseconds. Only a failure waits so long, or a very busy machine. */
const PATIENCE = 60_000;
const HOSTILE = `<img src=x onerror="console.error('ran')">.a`;

/** Four ways to nest, six levels deep: 5,461 objects of seven shapes. */
function statement(depth) {
  const properties = { [depth === 0 ? "searchString" : "label"]: { type: "string" } };
  for (const name of depth === 0 ? [] : ["and", "or", "not", "rate"]) properties[name] = statement(depth - 1);
  return { type: "object", properties };
}

// So many fields that the second operation's parts are copies of the first's.
const traits = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`trait${at}`, { type: "string" }]));
const pet = { type: "object", required: ["name"], properties: { name: { type: "string" }, ...traits } };
const content = { "application/json": { schema: { $ref: "#/components/schemas/Pet" } } };
const put = {
  parameters: [{ name: "id", in: "path", required: true, schema: { type: "integer" } }],
  requestBody: { content },
  responses: { 200: { description: "Stored.", content } },
};

const project = scratch({
  "firewall.json": JSON.stringify(crdWith(statement(6), { kind: "Firewall" })),
  "widget.json": JSON.stringify(
    crdWith(
      { properties: { [HOSTILE]: { type: "string", description: `${HOSTILE} quokka` }, size: { type: "integer" } } },
      { versions: [{ name: "v1", deprecated: true }, { name: "v2" }] },
    ),
  ),
  "pets.json": JSON.stringify({
    ...openApiWith({ Pet: pet }),
    paths: { "/cats/{id}": { put }, "/dogs/{id}": { put } },
  }),
});
const built = crdGen(
  ["docs", join(ROOT, "schemas/samples"), "firewall.json", "widget.json", "pets.json", "-o", "site"],
  {
    cwd: project,
  },
);
if (built.status !== 0) throw new Error(built.stderr);
const FILE_BASE = `${pathToFileURL(join(project, "site"))}/`;

const field = (anchor) => `[id="${anchor}"]`;
const fold = (anchor) => `${field(anchor)} > details > summary`;

describe.each(Object.keys(BROWSERS))("in %s", (name) => {
  let browser, page, base;
  const problems = [];

  // A console error, or a request that leaves the site, fails the test.
  beforeAll(async () => {
    browser = await BROWSERS[name]();
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("console", (message) => ["error", "warn"].includes(message.type()) && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => {
      // Firefox reports a font of its own, which is a data URL.
      if (![base, "data:"].some((start) => request.url().startsWith(start)))
        problems.push(`requested ${request.url()}`);
    });
  });
  afterAll(() => browser?.close());
  afterEach(() => expect(problems.splice(0)).toEqual([]));

  let visits = 0;
  /** The query makes each visit a new document and a new entry of the history. */
  async function visit(path, { from = FILE_BASE, width = 1400 } = {}) {
    base = from;
    if (page.viewport().width !== width) await page.setViewport({ width, height: 900 });
    await page.goto(base + path.replace(".html", `.html?${++visits}`));
  }

  // Each is one call. Puppeteer's `$$eval` makes several for each element.
  const all = (selector, property) =>
    page.evaluate((css, key) => [...document.querySelectorAll(css)].map((each) => each[key]), selector, property);
  const isVisible = (selector) =>
    page.evaluate((css) => [...document.querySelectorAll(css)].some((each) => each.checkVisibility()), selector);
  const scrolled = () => page.evaluate(() => Math.round(scrollY));
  const address = () => page.evaluate(() => location.href);

  /** Asks until the answer is right, through any navigation. */
  async function eventually(ask, expected) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(40)) {
      if (JSON.stringify(await ask().catch(() => undefined)) === JSON.stringify(expected)) return;
    }
    expect(await ask()).toEqual(expected);
  }

  async function click(selector) {
    const { x, y, width, height } = await page.evaluate((css) => {
      const element = document.querySelector(css);
      element.scrollIntoView({ block: "center" });
      return element.getClientRects()[0].toJSON();
    }, selector);
    await page.mouse.click(x + width / 2, y + height / 2);
  }

  async function expectRevealed(anchor) {
    await eventually(() => all("li.current", "id"), [anchor]);
    const top = await page.evaluate(() => document.querySelector("li.current").getBoundingClientRect().top);
    expect(top).toBeGreaterThan(50);
    expect(top).toBeLessThan(800);
  }

  async function search(query) {
    await page.keyboard.press("/");
    await page.keyboard.type(query);
    await eventually(() => isVisible("[role=option]"), true);
  }

  async function pasted() {
    await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
  }

  describe("search", () => {
    test("finds a field from the keyboard alone", async () => {
      await visit("index.html");
      await search("desiredsize");
      await page.keyboard.press("ArrowDown");
      expect(await all("[aria-selected=true] .found", "textContent")).toEqual([
        expect.stringContaining("status.atProvider"),
      ]);
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("Enter");
      await expectRevealed("spec.forProvider.scalingConfig.desiredSize");
      expect(await address()).toContain(NODE_GROUP);
    });

    test("shows markup in a name and a description as text, and leads to its field", async () => {
      await visit("index.html");
      await search("quokka");
      expect((await all(".found", "textContent"))[0]).toBe(`spec.${HOSTILE}`);
      expect((await all(".why", "textContent"))[0]).toBe(`${HOSTILE} quokka`);
      await page.click("[role=option]");
      await eventually(() => all("li.current .name", "textContent"), [HOSTILE]);
    });

    test("says that the index is loading", async () => {
      await visit("index.html");
      const status = await page.evaluate(() => {
        const input = document.querySelector("input");
        input.dispatchEvent(new Event("input"));
        return document.querySelector(".results:not([hidden])").textContent.trim();
      });
      expect(status).toBe("Loading the search index…");
    });

    test("marks a deprecated version", async () => {
      await visit("index.html");
      await search("widget size");
      const places = ["Widget · example.com/v2", "Widget · example.com/v1 · deprecated"];
      await eventually(async () => (await all(".where", "textContent")).slice(0, 2), places);
    });

    test("leads to an annotation", async () => {
      await visit(POOL);
      await search("deletion-policy");
      await page.keyboard.press("Enter");
      await expectRevealed(".annotations.cnrm~2e~cloud~2e~google~2e~com~2f~deletion-policy");
    });

    test("leaves the page where it is, and follows nothing after Escape", async () => {
      await visit(POOL);
      await page.evaluate(() => scrollTo(0, 700));
      const before = await address();
      await search("region");
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("Escape");
      expect(await isVisible("[role=status]")).toBe(false);
      await page.keyboard.press("Enter");
      await eventually(() => isVisible("[role=status]"), true);
      expect([await address(), await scrolled()]).toEqual([before, 700]);
      await page.keyboard.type("zzz");
      await eventually(() => all("[role=status]", "textContent"), ["Nothing matches."]);
    });
  });

  describe("the reader's place", () => {
    const place = () =>
      page.evaluate(() => [
        Math.round(scrollY),
        [...document.querySelectorAll("details[open]")].map((each) => each.parentElement.id),
      ]);

    test("survives a reload, another page and another field", async () => {
      await visit(`${FIREWALL}#spec.label`);
      for (const anchor of ["spec.rate", "spec.rate.or", "spec.rate.or.not"]) await click(fold(anchor));
      await click(fold("metadata"));
      await page.evaluate(() => scrollTo(0, 1500));
      const left = await place();
      expect(left).toEqual([1500, expect.arrayContaining(["spec.rate.or.not"])]);

      await page.reload();
      await eventually(place, left);
      for (const [query, anchor] of [
        ["desiredsize", "spec.forProvider.scalingConfig.desiredSize"],
        ["spec.and.and.label", "spec.and.and.label"],
      ]) {
        await search(query);
        await page.keyboard.press("Enter");
        await expectRevealed(anchor);
        await page.evaluate(() => history.back());
        await eventually(place, left);
      }
    });

    test("is the same field in another version", async () => {
      await visit("example.com/v2/Widget.html");
      await click(`${field("spec.size")} .name`);
      await expectRevealed("spec.size");
      await click("[data-fact='Other versions'] a");
      await eventually(address, `${FILE_BASE}example.com/v1/Widget.html#spec.size`);
      await expectRevealed("spec.size");
    });

    test("keeps a deprecation and the other versions in view", async () => {
      await visit("example.com/v1/Widget.html#metadata.uid");
      await expectRevealed("metadata.uid");
      expect(await scrolled()).toBeGreaterThan(300);
      const { x, y } = await page.evaluate(() =>
        document.querySelector(".versions a").getBoundingClientRect().toJSON(),
      );
      expect(await all(".versions [aria-current]", "textContent")).toEqual(["v1 deprecated"]);
      await page.mouse.click(x + 10, y + 10);
      await eventually(address, `${FILE_BASE}example.com/v2/Widget.html#metadata.uid`);
    });

    test("is said to be missing when the anchor names no field", async () => {
      await visit(`${POOL}#spec.healthChecks.gone`);
      expect(await all("[role=alert]", "textContent")).toEqual([
        "This page has no spec.healthChecks.gone. The nearest field is spec.healthChecks.",
      ]);
      expect(await all("li.current", "id")).toEqual([]);
      await page.evaluate(() => (location.hash = "gone"));
      await eventually(() => all("[role=alert]", "textContent"), ["This page has no gone."]);
      await page.evaluate(() => (location.hash = "spec.healthChecks[0].httpHealthCheckRef"));
      await expectRevealed("spec.healthChecks.httpHealthCheckRef");
      expect(await isVisible("[role=alert]")).toBe(false);
    });
  });

  test("a reference leads to its target, and the target back to the field", async () => {
    const anchor = "spec.healthChecks.httpHealthCheckRef";
    await visit(POOL);
    await click(fold("spec.healthChecks"));
    await click(`${field(anchor)} a[href$="ComputeHTTPHealthCheck.html"]`);
    await eventually(() => all("h1", "textContent"), ["ComputeHTTPHealthCheck"]);
    await eventually(() => page.evaluate(() => document.readyState), "complete");
    await click(`a[href$="#${anchor}"]`);
    await expectRevealed(anchor);
  });

  test("an operation opens with its parameters, body, responses and an example", async () => {
    const operation = "PUT~20~~2f~dogs~2f~~7b~id~7d~";
    await visit(`pets/v1/operations.html#${operation}`);
    await expectRevealed(operation);
    for (const part of ["path.id", "body.application~2f~json.name", "responses.200"])
      expect(await isVisible(field(`${operation}.${part}`))).toBe(true);
    expect(await all("li.current pre", "textContent")).toEqual([
      'PUT /dogs/1\nContent-Type: application/json\n\n{\n  "name": "my-name"\n}\n',
    ]);
    await click(`${field(`${operation}.path.id`)} .name`);
    await expectRevealed(`${operation}.path.id`);
    const heading = await page.evaluate(() => document.querySelector("li.current").dataset.path);
    expect(heading).toBe("PUT /dogs/{id}.path.id");
    await click("[data-action=expand]");
    expect(await all(".tree li details:not([open])", "id")).toEqual([]);
  });

  describe("the field tree", () => {
    test("copies the link of a field", async () => {
      await visit(`${FIREWALL}#spec.rate.label`);
      await click(`${field("spec.rate.label")} .link`);
      await pasted();
      await eventually(() => all("textarea", "value"), [await address()]);
    });

    test("is a few presses of Tab from the top, and fewer by the link that skips to it", async () => {
      const pressesToSpec = async () => {
        let presses = 0;
        for (; presses < 30 && !(await isVisible(`${field("spec")} > .head > :focus`)); presses++)
          await page.keyboard.press("Tab");
        return presses;
      };
      await visit(INSTANCE);
      expect(await pressesToSpec()).toBeLessThan(25);
      await visit(INSTANCE);
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      expect(await pressesToSpec()).toBeLessThan(8);
    });

    test("opens for a deep link through shapes that are written once, and stays small", async () => {
      const anchor = "spec.or.not.rate.or.and.not.searchString";
      await visit(`${FIREWALL}#${anchor}`);
      await expectRevealed(anchor);
      const ids = await all("[id]", "id");
      expect(new Set(ids).size).toBe(ids.length);
      expect(ids.length).toBeLessThan(200);

      await click("[data-action=collapse]");
      expect(await isVisible(field(anchor))).toBe(false);
      await click("[data-action=expand]");
      expect(await isVisible(field("spec.rate.rate.rate.label"))).toBe(true);
    });

    test("unfolds a repeated shape with links of its own", async () => {
      await visit(FIREWALL);
      await page.focus(fold("spec.rate"));
      await page.keyboard.press("Enter");
      await click(`${field("spec.rate.label")} a`);
      await expectRevealed("spec.rate.label");
    });
  });

  test("without scripts every form of the example shows, and every field can be reached", async () => {
    const bare = FIREWALL.replace(".html", "Bare.html");
    const html = readFileSync(join(project, "site", FIREWALL), "utf8");
    writeFileSync(join(project, "site", bare), html.replace(/<script.*?<\/script>/g, ""));
    await visit(bare);
    expect(await all("figure", "hidden")).toEqual([false, false, false]);
    expect(await isVisible("button, input")).toBe(false);
    await click(fold("spec.rate"));
    await click(`${field("spec.rate")} a[href="#spec.and"]`);
    await click(fold("spec.and"));
    expect(await isVisible(field("spec.and.label"))).toBe(true);
  });

  test("under a base path of a server, search works and the chosen form is copied", async () => {
    const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
    const server = createServer(({ url }, response) => {
      const file = join(project, url.split("?")[0].replace("/team/docs/", "site/"));
      if (existsSync(file)) response.writeHead(200, { "content-type": types[extname(file)] }).end(readFileSync(file));
      else response.writeHead(404).end();
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
      await visit(POOL, { from: `http://127.0.0.1:${server.address().port}/team/docs/` });
      await click(".tabs button:last-child");
      await search("nodegroup");
      await page.keyboard.press("Enter");
      await eventually(address, base + NODE_GROUP);
      await eventually(() => page.evaluate(() => document.readyState), "complete");
      // The button says so only for a moment, which polling could miss.
      await page.evaluate(() => {
        const button = document.querySelector("[data-action=copy]");
        new MutationObserver(() => (button.title ||= button.textContent)).observe(button, { childList: true });
      });
      await click("[data-action=copy]");
      await eventually(() => all("[data-action=copy]", "title"), ["Copied"]);
      await pasted();
      const isBuilder = async () =>
        /^import .*NodeGroup\.builder\(.*\.build\(\);\n$/s.test(await all("textarea", "value"));
      await eventually(isBuilder, true);
    } finally {
      server.close();
      server.closeAllConnections();
    }
  });

  test("the theme follows the system until the reader chooses", async () => {
    await visit(POOL);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(16, 19, 25)");
    await page.click("button.theme");
    await page.reload();
    expect(await background()).toBe("rgb(255, 255, 255)");
  });

  test("no page is wider than a phone", async () => {
    const deep = `${INSTANCE}#spec.forProvider.bootDisk.initializeParams.sourceImageEncryptionKey.rawKeySecretRef`;
    for (const path of ["index.html", "compute.cnrm.cloud.google.com/index.html", POOL, deep]) {
      await visit(path, { width: 340 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
    }
    expect(new Set(await all(".tabs button", "offsetTop")).size).toBe(1);
  });
});
