// No game on the play page is lost.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gdc, visit } from "./browser.js";
import { lineGame, log, logged, newFolder, play, serve, shows, site, start, written } from "./play.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} saves */
const filesIn = (saves) =>
  readdirSync(saves, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(saves, name));

/** What is on each site, the log and the dice. @param {Page} page */
const seen = (page) => page.locator(".site, #log li").allTextContents();

/** Makes the first legal move so many times. @param {Page} page @param {number} count */
async function playFirst(page, count) {
  await page.locator(".site").first().waitFor();
  await page.keyboard.press("m");
  for (let made = (await log(page)).length; count > 0; count -= 1) {
    await page.locator("#moves button").first().click();
    await logged(page, (made += 1));
  }
}

test("a game with dice survives a reload and a restart, and the open page goes on with it", async (t) => {
  const flags = ["backgammon", "--agents", "human"];
  const server = await start(flags);
  const page = await visit(t, server.address);
  await playFirst(page, 7);
  const before = await seen(page);
  await page.reload();
  await logged(page, 7);
  assert.deepEqual(await seen(page), before);

  await server.stop();
  await shows(page, "#problem", "gdc has stopped");
  t.after((await start(flags, server.saves)).stop);
  await page.locator("#problem").waitFor({ state: "hidden" });
  assert.deepEqual(await seen(page), before);
  await playFirst(page, 1);
  const [file] = filesIn(server.saves);
  assert.match(String(execFileSync(gdc, ["replay", file])), /\n +8\. P[^]*all agree with the rules/);
});

test("after an edit the moves are replayed for as long as they are legal", async (t) => {
  const file = written(lineGame());
  const page = await serve(t, file, "--agents", "human");
  await play(page, "A1 B2 C3 A2");

  writeFileSync(file, lineGame().replace("is Line", "is Lime"));
  await shows(page, "#problem", "is Lime");
  assert.equal((await log(page)).length, 4);

  writeFileSync(file, lineGame().replace("(sites Empty)", "(difference (sites Empty) 8)"));
  await shows(page, "#notice", "Move 3 of 4, P1 C3, is not legal");
  assert.deepEqual([await log(page), await page.isVisible("#problem")], [["A1", "B2"], false]);

  writeFileSync(file, lineGame("Rows", 4));
  await site(page, "D4").waitFor();
  assert.deepEqual(await log(page), ["A1", "B2", "C3", "A2"]);
});

test("a new game keeps the old one, and so does playing on from an earlier move", async (t) => {
  const page = await serve(t, "tic-tac-toe", "--agents", "human");
  await play(page, "A1 B2 C3");
  await page.keyboard.press("Home");
  await shows(page, "#instruction", "After 0 moves of 3");
  assert.equal(await page.locator(".site", { hasText: " of P" }).count(), 0);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#instruction", "After 1 move of 3");
  assert.equal(await page.locator(".site", { hasText: " of P" }).count(), 1);
  await page.click("#branch");
  await logged(page, 1);
  await play(page, "C1");
  await page.click("#restart");
  await logged(page, 0);

  await page.click("#games summary");
  await page.locator("#earlier button", { hasText: "3 moves" }).click();
  await logged(page, 3);
  assert.deepEqual(await log(page), ["A1", "B2", "C3"]);
  await page.locator("#earlier button", { hasText: "2 moves" }).click();
  await logged(page, 2);
  assert.deepEqual(await log(page), ["A1", "C1"]);
});

test("a saved file loads elsewhere with its dice, and a bad one is refused with its fault", async (t) => {
  // This seed would not survive being a JavaScript number.
  const played = join(newFolder(), "played.json");
  execFileSync(gdc, ["playout", "backgammon", "--trials", "1", "--seed", "18446744073709551557", "--out", played]);
  const moves = JSON.parse(readFileSync(played, "utf8")).trials[0].plies.length;
  const page = await serve(t, "backgammon", "--agents", "human");
  await page.click("#games summary");
  await page.setInputFiles("#file", played);
  await logged(page, moves);
  await shows(page, "#status", "wins");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);

  const other = await serve(t, "backgammon", "--agents", "human");
  await other.locator(".site").first().waitFor();
  await other.setInputFiles("#file", await download.path());
  await logged(other, moves);
  assert.deepEqual(await seen(other), await seen(page));
  await other.setInputFiles("#file", written('{"format":"gdc-trials","version":9,"trials":[]}', "new.json"));
  await shows(other, "#notice", "it has version 9");
  await other.setInputFiles("#file", written("(game", "game.json"));
  await shows(other, "#notice", "not a file of trials");
  assert.equal((await log(other)).length, moves);
});

test("a kept file that something else has changed is left alone", async (t) => {
  const server = await start(["tic-tac-toe", "--agents", "human"]);
  t.after(server.stop);
  const page = await visit(t, server.address);
  await play(page, "A1");
  const [file] = filesIn(server.saves);
  writeFileSync(file, "my notes");
  await play(page, "B2 C3");
  assert.equal(readFileSync(file, "utf8"), "my notes");
  const others = filesIn(server.saves).filter((other) => other !== file);
  assert.deepEqual(others.map((other) => JSON.parse(readFileSync(other, "utf8")).trials[0].plies.length), [3]);
});

test("where games cannot be kept, the page says so and play goes on", async (t) => {
  const server = await start(["tic-tac-toe", "--agents", "human"], written("", "not-a-folder"));
  t.after(server.stop);
  const page = await visit(t, server.address);
  await play(page, "A1 B2");
  await shows(page, "#notice", /cannot be kept in .*not-a-folder/);
});
