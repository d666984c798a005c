// The browser that the tests share. GDC names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} TestContext */

export const gdc = process.env.GDC ?? fileURLToPath(new URL("../../target/debug/gdc", import.meta.url));
const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
export const folder = mkdtempSync(join(tmpdir(), "gdc-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Opens a page, and fails the test if it logs an error.
 * @param {TestContext} t
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @param {(page: import("playwright-core").Page) => unknown} [prepare] Runs before the page is loaded.
 */
export async function visit(t, address, options, prepare) {
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    // A test may stop the server under a page that is waiting for news.
    const isCutOff = message.text().includes("net::ERR_") && message.location().url.startsWith("http://127.0.0.1");
    if (message.type() === "error" && !isCutOff) errors.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await prepare?.(page);
  await page.goto(address);
  return page;
}
