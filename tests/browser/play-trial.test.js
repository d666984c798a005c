// The page of a trial, and a match on the play page.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gdc, visit } from "./browser.js";
import { lineGame, log, newFolder, play, serve, shows, written } from "./play.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
const pieces = (page) => page.locator(".heap:has(.piece)").count();

/** How many the picture of a match's previous game has. @param {Page} page */
async function piecesAtTheEnd(page) {
  const svg = decodeURIComponent((await page.locator("#previous img").getAttribute("src")) ?? "");
  return svg.match(/class="piece"/g)?.length;
}

/** Two games, on a row of two and then of three, each won by whoever fills it. */
function match(effect = "") {
  const file = written(`(match "Two rows" (players 2) (games {(subgame "Short") (subgame "Long")})
    (end (if (= (count Trials) 2) (result P1 Win))))`);
  for (const [name, length] of Object.entries({ Short: 2, Long: 3 })) {
    const text = lineGame(name).replace("square 3", `rectangle 1 ${length}`).replace("is Line 3", "is Full");
    writeFileSync(join(dirname(file), `${name}.lud`), text.replace("(to (sites Empty))", `$& ${effect}`));
  }
  return file;
}

/**
 * Runs a command that writes a page, and opens that.
 * @param {import("node:test").TestContext} t
 * @param {string[]} command
 */
function opened(t, command, status = 0) {
  const file = join(newFolder(), "trial.html");
  const ran = spawnSync(gdc, [...command, "--out", file], { encoding: "utf8" });
  assert.equal(ran.status, status, ran.stderr);
  return visit(t, pathToFileURL(file).href);
}

/** @param {string[]} flags */
function recorded(...flags) {
  const file = join(newFolder(), "trials.json");
  execFileSync(gdc, ["playout", ...flags, "--out", file]);
  return file;
}

test("a trial's page steps through the whole game", async (t) => {
  const page = await opened(t, ["render", "tic-tac-toe", "--trial", "--agents", "alphabeta:depth=9"]);
  assert.equal(await pieces(page), 0);
  await page.click("#forward");
  assert.equal(await pieces(page), 1);
  await page.keyboard.press("End");
  assert.equal(await pieces(page), 9);
  await shows(page, "#caption", "Draw");
  await page.locator("#moves button").nth(4).click();
  assert.equal(await pieces(page), 4);
});

test("any trial of a saved file opens as a page", async (t) => {
  const file = recorded("hex", "--trials", "3");
  /** @type {{player: number, move: string}[]} */
  const plies = JSON.parse(readFileSync(file, "utf8")).trials[2].plies;
  const page = await opened(t, ["replay", file, "--trial", "2"]);
  const lines = plies.map(({ player, move }, index) => `${index + 1}P${player} ${move}`);
  assert.deepEqual(await page.locator("#moves button").allTextContents(), ["Start", ...lines]);
});

test("a trial that the rules no longer allow is shown as far as it goes", async (t) => {
  const plies = ["A1", "B2", "A1"].map((move, at) => ({ player: 1 + (at % 2), move, legal: 9 - at }));
  const trials = [{ seed: 0, number: 0, plies, ranking: null }];
  const header = { format: "gdc-trials", version: 1, game: "tic-tac-toe", options: [], ruleset: null };
  const page = await opened(t, ["replay", written(JSON.stringify({ ...header, trials }), "bad.json")], 1);
  await shows(page, "#note", "at move 3, A1 is not legal");
  await page.keyboard.press("End");
  assert.equal(await pieces(page), 2);
});

test("a match's later games are shown on their own boards", async (t) => {
  for (const command of [
    ["replay", recorded(match(), "--trials", "1")],
    ["render", match(), "--trial"],
  ]) {
    const page = await opened(t, command);
    assert.equal(await page.locator(".heap").count(), 2);
    await page.keyboard.press("End");
    assert.deepEqual([await page.locator(".heap").count(), await pieces(page)], [3, 3]);
    assert.deepEqual(await page.locator("#moves h2").allTextContents(), ["Game 1", "Game 2"]);
    await page.keyboard.press("Home");
    assert.deepEqual([await page.locator(".heap").count(), await pieces(page)], [2, 0]);
    await page.locator("#moves button").nth(2).click();
    await shows(page, "#caption", /^2\. P2 .*P2.* wins\. Score: P1 0, P2 1$/);
    assert.deepEqual([await page.locator(".heap").count(), await pieces(page)], [2, 2]);
    await page.keyboard.press("ArrowRight");
    await shows(page, "#caption", "Start. Game 2 begins.");
    assert.deepEqual([await page.locator(".heap").count(), await pieces(page)], [3, 0]);
  }
});

test("a match is played on, and stepped back through, on the play page", async (t) => {
  const page = await serve(t, match(), "--agents", "human");
  await play(page, "A1 B1 C1");
  await shows(page, "#log h2", "Game 2");
  assert.deepEqual(await page.locator(".score").allTextContents(), ["1", "0"]);
  await shows(page, "#previous summary", "Game 1: Player 2 wins");
  assert.equal(await piecesAtTheEnd(page), 2);
  await page.locator("#log button").first().click();
  await shows(page, "#instruction", "After 1 move");
  assert.equal(await page.locator(".site").count(), 2);
  assert.ok(await page.locator("#previous").isHidden());
});

test("the end of a match's game keeps its secrets", async (t) => {
  const page = await serve(t, match("(then (set Hidden at:(last To) to:Next))"), "--agents", "human,random");
  await play(page, "A1");
  await shows(page, "#previous summary", "Game 1");
  assert.equal(await piecesAtTheEnd(page), 1);
  assert.deepEqual(await log(page), ["A1", "moved"]);
});
