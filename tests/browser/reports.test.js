// Opens the pages of `gdc map` and `gdc balance` in a real browser.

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

test("the map finds a game, names it on hover and lists its nearest", async (t) => {
  const page = await visit(t, written("map kalah awale hex clobber --trials 10 --no-cache"));
  assert.equal(await page.locator("#map circle").count(), 4);
  await page.hover('#map circle[data-game="2"]');
  assert.match(await page.innerText("#tip"), /^hex/);
  await page.fill("#search", "KAL");
  assert.equal(await page.locator("#map circle:not(.faded)").count(), 1);
  await page.click("#found a");
  assert.match(await page.locator("#chosen a").first().innerText(), /awale$/);
});

test("a report shows the starting board and a band for each player", async (t) => {
  const page = await visit(t, written("balance clobber --agent random --max-games 50 --skill-games 0"));
  assert.ok(await page.$eval(".board img", (image) => image instanceof HTMLImageElement && image.naturalWidth > 0));
  assert.equal(await page.locator(".plots polygon").count(), 2);
});
