// Drives `gdc play --web` and a trial's page in a real browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, gdc, visit } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} TestContext */

/**
 * @param {TestContext} t
 * @param {string[]} flags
 */
async function serve(t, ...flags) {
  const server = spawn(gdc, ["play", "--web", "--seed", "1", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const [announcement] = await once(server.stdout, "data");
  return visit(t, String(announcement).match(/http\S+/)?.[0] ?? "").finally(() => t.after(() => server.kill()));
}

/**
 * Clicks on these sites, and waits until the log has so many moves.
 * @param {Page} page
 * @param {number[]} places
 * @param {number} moves
 */
async function click(page, places, moves) {
  for (const place of places) await page.click(`.site[data-place="${place}"][tabindex]`);
  await page.waitForFunction((count) => document.querySelectorAll("#log li").length === count, moves);
}

/**
 * @param {string} name
 * @param {number} size
 */
const lineGame = (name, size) => `(game "${name}" (players 2)
  (equipment {(board (square ${size})) (piece "${name}" Each)})
  (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))`;

for (const style of ["node", "face", "card"]) {
  test(`two people click tic-tac-toe to its end in the ${style} style, and take the last move back`, async (t) => {
    const page = await serve(t, "tic-tac-toe", "--agents", "human", "--style", style);
    for (const [played, place] of [0, 3, 1, 4, 2].entries()) await click(page, [place], played + 1);
    assert.equal(await page.textContent("#status"), "P1 (human) wins");
    assert.equal(await page.locator(".site.target").count(), 0);
    await page.click("#undo");
    await click(page, [], 4);
    assert.equal(await page.locator(".site.target").count(), 5);
  });
}

test("a person who clicks the first free site loses to a perfect player", async (t) => {
  const page = await serve(t, "tic-tac-toe", "--agents", "human,alphabeta:depth=9");
  for (let moves = 2; (await page.locator("#status.over").count()) === 0; moves += 2) {
    await page.locator(".site.target").first().click();
    await click(page, [], moves);
  }
  assert.equal(await page.textContent("#status"), "P2 (alphabeta:depth=9) wins");
});

test("fool's mate is played by clicking each piece and then its destination", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  await page.click('.site[data-place="6"]');
  const marked = await page.locator(".site.target").evaluateAll((all) => all.map((site) => site.dataset.place));
  assert.deepEqual(marked, ["21", "23"]);
  await click(page, [13, 21], 1);
  await click(page, [52, 36], 2);
  await click(page, [14, 30], 3);
  await click(page, [59, 31], 4);
  assert.deepEqual(await page.locator("#log li").allTextContents(), ["P1 F2-F3", "P2 E7-E5", "P1 G2-G4", "P2 D8-H4"]);
  assert.equal(await page.textContent("#status"), "P2 (human) wins");
});

test("a piece is placed from the hand with one click", async (t) => {
  const page = await serve(t, "nine-mens-morris", "--agents", "human");
  await click(page, [0], 1);
  assert.equal(await page.locator(".site.target").count(), 23);
});

test("two people hand the screen over, and neither is shown the other's piece", async (t) => {
  const file = join(folder, "secret.lud");
  const hiding = "(to (sites Empty)) (then (set Hidden at:(last To) to:Next))";
  writeFileSync(file, lineGame("Secret", 3).replace("(to (sites Empty))", hiding));
  const page = await serve(t, file, "--agents", "human");
  const pieces = page.locator(".heap .piece");
  await page.getByRole("button", { name: "I am P1" }).click();
  await click(page, [4], 1);
  assert.equal(await page.textContent("#hint"), "Pass the screen to P2.");
  assert.deepEqual([await pieces.count(), await page.locator(".site.target").count()], [0, 0]);
  await page.getByRole("button", { name: "I am P2" }).click();
  await click(page, [0], 2);
  await page.getByRole("button", { name: "I am P1" }).click();
  await page.getByText("P1 B2").waitFor();
  assert.deepEqual(await page.locator("#log li").allTextContents(), ["P1 B2", "P2 moved"]);
  assert.equal(await pieces.count(), 1);
});

test("the page follows the file, shows its errors, and shows its text as text", async (t) => {
  const file = join(folder, "game.lud");
  writeFileSync(file, lineGame("Small", 3));
  const page = await serve(t, file, "--agents", "human");
  await click(page, [4], 1);

  writeFileSync(file, lineGame("Small", 3).replace("is Line", "is Lime"));
  await page.getByText("is Lime").waitFor();
  assert.equal(await page.locator(".site").count(), 9);

  const markup = "<img src=x onerror=alert`1`>&amp;";
  writeFileSync(file, lineGame(markup, 4));
  await page.locator(".site").nth(15).waitFor();
  await click(page, [5], 1);
  assert.equal(await page.textContent("#name"), markup);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.isVisible("#problem"), false);
});

test("a trial's page steps through the whole game", async (t) => {
  const file = join(folder, "trial.html");
  execFileSync(gdc, ["render", "tic-tac-toe", "--trial", "--agents", "alphabeta:depth=9", "--out", file]);
  const page = await visit(t, pathToFileURL(file).href);
  const pieces = page.locator(".heap .piece");
  assert.equal(await pieces.count(), 0);
  await page.click("#forward");
  assert.equal(await pieces.count(), 1);
  await page.keyboard.press("End");
  assert.equal(await pieces.count(), 9);
  assert.match((await page.textContent("#caption")) ?? "", /Draw/);
  await page.keyboard.press("Home");
  assert.equal(await pieces.count(), 0);
});
