// Opens reports and pictures in a real browser, at a desk and on a phone, and reads them as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, gdc, visit } from "./browser.js";

const PHONE = { width: 360, height: 740 };

/** Runs gdc in the scratch folder, and gives what it prints. @param {string} command */
const run = (command) => execFileSync(gdc, command.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** @param {string} name */
const address = (name) => pathToFileURL(join(folder, name)).href;

/** @param {import("playwright-core").Locator} element */
async function box(element) {
  const found = await element.boundingBox();
  assert.ok(found);
  return { ...found, centre: found.x + found.width / 2, middle: found.y + found.height / 2 };
}

/** @param {import("playwright-core").Page} page */
const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

test("a sweep names its game and its fairest item on the first screen", async (t) => {
  // Noughts and crosses is a draw, and with two in a row the first player cannot be stopped.
  writeFileSync(
    join(folder, "rows.lud"),
    `(game "<i>Rows</i>" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
       (rules (play (move Add (to (sites Empty)))) (end (if (is Line <Goal:length>) (result Mover Win)))))
     (option "Goal" <Goal> args:{<length>} {(item "Pair" <2> "Two.")* (item "<b>Trio" <3> "Three.")})`,
  );
  run("balance rows.lud --sweep --skill-games 0 --out sweep.html");
  const page = await visit(t, address("sweep.html"));
  await page.setViewportSize(PHONE);
  assert.equal(await page.innerText("h1"), "Which <i>Rows</i> is fairest?");
  assert.equal(await page.innerText("#fairest"), "The fairest item is <b>Trio.");
  assert.ok((await box(page.locator("#fairest"))).y < PHONE.height / 2);
  assert.equal(await page.locator("i, b").count(), 0);
  assert.equal(await scrollsSideways(page), false);

  const chart = page.locator(".intervals");
  for (const [row, score] of ["60", "100"].entries()) {
    const [dot, tick] = [await box(chart.locator("circle").nth(row)), await box(chart.getByText(score, { exact: true }))];
    const step = tick.centre - (await box(chart.getByText(String(Number(score) - 20), { exact: true }))).centre;
    assert.ok(Math.abs(Number(score) + (20 * (dot.centre - tick.centre)) / step - [50, 100][row]) < 1);
  }
});

test("a tournament begins with its standings, the stronger agent first", async (t) => {
  run("tournament tic-tac-toe --agents random,alphabeta:depth=9 --games 10 --no-cache --out tournament.html");
  const page = await visit(t, address("tournament.html"));
  await page.setViewportSize(PHONE);
  assert.equal(await page.innerText("h1 + h3"), "Standings");
  const agents = await page.locator("table").first().locator("td:first-child").allInnerTexts();
  assert.deepEqual(agents, ["alphabeta:depth=9", "random"]);
  const dots = page.locator(".intervals circle");
  assert.ok((await box(dots.first())).centre > (await box(dots.last())).centre);
  assert.equal(await scrollsSideways(page), false);
});

test("a learning curve says against whom, and draws the interval that is printed", async (t) => {
  const printed = run("train tic-tac-toe --method td --depth 1 --games 40 --rounds 2 --out m.json --plot curve.svg");
  const [, low, high] = printed.match(/% \(([\d.]+)–([\d.]+)\)/) ?? [];
  const page = await visit(t, address("curve.svg"));
  const words = (await page.locator("text").allTextContents()).join("");
  assert.match(words, /against plain minimax, both at depth 1/);
  assert.ok(words.includes(`${low}–${high}`));

  const level = async (/** @type {string} */ label) =>
    Number(await page.locator('text[text-anchor="end"]', { hasText: new RegExp(`^\\s*${label}\\s*$`) }).getAttribute("y"));
  const [bottom, top] = [await level("0"), await level("100")];
  const corners = ((await page.locator("polygon").getAttribute("points")) ?? "").trim().split(" ");
  const ends = corners.slice(corners.length / 2 - 1, corners.length / 2 + 1);
  const drawn = ends.map((corner) => (100 * (bottom - Number(corner.split(",")[1]))) / (bottom - top));
  assert.ok(Math.abs(drawn[0] - Number(high)) < 0.3 && Math.abs(drawn[1] - Number(low)) < 0.3, `${drawn} for ${printed}`);
});

test("every chessman is drawn within its square", async (t) => {
  run("render chess --out chess.svg");
  const page = await visit(t, address("chess.svg"));
  const pieces = await Promise.all((await page.locator(".piece").all()).map(box));
  assert.equal(pieces.length, 32);
  const square = pieces[1].centre - pieces[0].centre;
  for (const { width, height } of pieces) assert.ok(Math.min(width, height) > square / 2 && Math.max(width, height) < 1.05 * square);
});
