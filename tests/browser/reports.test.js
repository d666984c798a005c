// Opens the page of `gdc balance` in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, gdc, visit } from "./browser.js";

/** Runs a command that writes a page, and gives the page's address. @param {string} command */
function written(command) {
  const path = join(folder, "page.html");
  execFileSync(gdc, [...command.split(" "), "--out", path], { stdio: "pipe" });
  return pathToFileURL(path).href;
}

test("a report shows the starting board and a band for each player", async (t) => {
  const page = await visit(t, written("balance clobber --agent random --max-games 50 --skill-games 0"));
  assert.ok(await page.$eval(".board img", (image) => image instanceof HTMLImageElement && image.naturalWidth > 0));
  assert.equal(await page.locator(".plots polygon").count(), 2);
});
