import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "puppeteer-core";

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const path = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`These tests need ${names[0]} on PATH.`);
  return path;
}

/** Each starts as on a system with a dark theme. Neither resolves a name, updates itself or sends telemetry. */
export const BROWSERS = {
  Chromium: () =>
    launch({
      executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
      timeout: 120_000,
      args: [
        // CI runs as root, where Chromium's sandbox cannot start.
        "--no-sandbox",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--blink-settings=preferredColorScheme=0",
        // Back then loads the page anew, which is the harder case.
        "--disable-features=BackForwardCache",
      ],
    }),
  Firefox: () =>
    launch({
      browser: "firefox",
      executablePath: onPath("firefox-esr", "firefox"),
      timeout: 120_000,
      extraPrefsFirefox: {
        "app.normandy.enabled": false,
        "app.update.disabledForTesting": true,
        "browser.sessionhistory.max_total_viewers": 0,
        "datareporting.policy.dataSubmissionEnabled": false,
        "layout.css.prefers-color-scheme.content-override": 0,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "toolkit.telemetry.enabled": false,
      },
    }),
};
