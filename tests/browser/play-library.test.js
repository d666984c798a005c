// Plays games of Ludii's library by clicking only what the page offers. GDC_LIBRARY names its `lud` folder, and
// GDC_LIBRARY_GAMES says how many to take, evenly spread, or else a pattern for their paths.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gdc, visit } from "./browser.js";
import { start } from "./play.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("../../src/play/web/page/server.js").View} View */
/** @typedef {{view?: View, points?: Map<string, number[]>}} Spy */

const PLIES = 50;
const library = process.env.GDC_LIBRARY;

/** @param {string} root */
function chosenGames(root) {
  const wanted = process.env.GDC_LIBRARY_GAMES ?? "200";
  const all = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".lud"));
  // A subgame or a match may lack the files that it goes with.
  const games = all.filter((name) => name.startsWith("board")).toSorted();
  if (!/^\d+$/.test(wanted)) return games.filter((name) => new RegExp(wanted).test(name));
  const count = Math.min(Number(wanted), games.length);
  return Array.from({ length: count }, (_, nth) => games[Math.floor((nth * games.length) / count)]);
}

/** In the page: keeps the latest view where the test can compare the page with it. */
function spy() {
  const json = Response.prototype.json;
  Response.prototype.json = async function () {
    const reply = await json.call(this);
    if (typeof reply === "object") /** @type {Spy} */ (window).view = reply;
    return reply;
  };
}

/**
 * In the page: once so many moves are made, checks that clicks lead to each choice, and says where to click for one.
 * @param {{ply: number, draw: number}} turn
 */
async function audit({ ply, draw }) {
  const seen = /** @type {Spy} */ (window);
  const one = (/** @type {string} */ selector) => {
    const found = document.querySelector(selector);
    if (!found) throw new Error(`at move ${ply + 1}, the page has no ${selector}`);
    return found;
  };
  const isReady = () => seen.view?.problem || (seen.view?.game && document.querySelectorAll("#log li").length === ply);
  for (let tries = 0; !isReady(); tries += 1) {
    if (tries > 20_000) throw new Error(`move ${ply} was not made`);
    await new Promise((resolve) => setTimeout(resolve, 3));
  }
  const { problem, game } = /** @type {View} */ (seen.view);
  if (problem || !game) throw new Error(`at move ${ply + 1}: ${problem}`);
  if (game.over) return { over: true };
  if (!one("#cover").hasAttribute("hidden")) return { cover: one("#cover button:last-child").textContent };

  const site = (/** @type {number} */ place) => one(`.site[data-place="${place}"]`);
  const click = (/** @type {number} */ place) => site(place).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const escape = () => document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  const points = (seen.points ??= new Map());
  const frame = JSON.stringify([one("#picture").getBoundingClientRect(), game.svg?.match(/viewBox="[^"]*"/)]);
  /** A point of the window at which the mouse would hit a site. @param {number} place */
  function pointOn(place) {
    const key = `${place} ${frame}`;
    if (points.has(key)) return /** @type {number[]} */ (points.get(key));
    const [box, shares] = [site(place).getBoundingClientRect(), [0.5, 0.35, 0.65, 0.2, 0.8, 0.07, 0.93]];
    const tried = shares.flatMap((x) => shares.map((y) => [box.x + x * box.width, box.y + y * box.height]));
    const point = tried
      .map((each) => each.map(Math.round))
      .find(([x, y]) => document.elementFromPoint(x, y)?.closest(".site") === site(place));
    if (!point) throw new Error(`at move ${ply + 1}, no click can reach ${site(place).textContent}`);
    points.set(key, point);
    return point;
  }

  escape();
  for (const { ends } of game.choices) ends?.forEach(pointOn);
  /** @type {Map<string, import("../../src/play/web/page/server.js").Choice[]>} */
  const groups = new Map();
  for (const choice of game.choices) groups.set(`${choice.ends}`, [...(groups.get(`${choice.ends}`) ?? []), choice]);
  const ways = [];
  let picked = -1;
  for (const group of groups.values()) {
    const { ends } = group[0];
    if (!ends) {
      for (const { index } of group) ways.push({ clicks: [], button: `#offers [data-choice="${index}"]` });
      group.forEach(({ index }) => one(`#offers [data-choice="${index}"]`));
      continue;
    }
    const [from, to] = ends;
    if (picked !== from) escape();
    const needsPicking = picked === from || site(from).matches(".source:not(.selected)");
    if (needsPicking && picked !== from) click(from);
    picked = needsPicking ? from : -1;
    one(`.site.target[data-place="${to}"]`);
    if (group.length > 1) {
      click(to);
      const labels = group.map(({ index }) => one(`#chooser:not([hidden]) [data-choice="${index}"]`).textContent);
      if (new Set(labels).size < labels.length) throw new Error(`at move ${ply + 1}, choices read alike: ${labels}`);
      picked = -1;
    }
    const clicks = (needsPicking ? ends : [to]).map(pointOn);
    for (const { index } of group) ways.push({ clicks, button: group.length > 1 && `#chooser [data-choice="${index}"]` });
  }
  escape();
  const offered = game.choices.reduce((sum, choice) => sum + choice.copies, 0);
  return { offered, text: [...groups.values()].flat()[draw % ways.length].text, ...ways[draw % ways.length] };
}

/**
 * Gives how many moves were made, and whether that ended the game.
 * @param {Page} page
 * @param {string} file
 */
async function playByClicks(page, file) {
  const server = await start([file, "--agents", "human"]);
  try {
    await page.goto(server.address);
    const [offered, texts] = [/** @type {unknown[]} */ ([]), /** @type {unknown[]} */ ([])];
    let turn;
    for (let draw = 1; ; draw = (draw * 48_271) % 2_147_483_647) {
      turn = await page.evaluate(audit, { ply: offered.length, draw });
      if (turn.over || offered.length === PLIES) break;
      if (turn.cover) {
        const button = page.getByRole("button", { name: turn.cover });
        await button.click();
        await button.waitFor({ state: "detached" });
      } else if ("clicks" in turn) {
        for (const [x, y] of turn.clicks) await page.mouse.click(x, y);
        if (turn.button) await page.click(turn.button);
        offered.push(turn.offered);
        texts.push(turn.text);
      }
    }
    // The log of a game with secrets does not tell every move.
    const game = await page.evaluate(() => /** @type {Spy} */ (window).view?.game);
    if (!game?.secrets) assert.deepEqual(await page.locator("#log .move").allTextContents(), texts);

    // `replay` checks the file's counts of legal moves against the rules.
    const kept = readdirSync(server.saves, { recursive: true, encoding: "utf8" }).find((it) => it.endsWith(".json"));
    const path = join(server.saves, kept ?? "");
    execFileSync(gdc, ["replay", path]);
    /** @type {{legal: number}[]} */
    const plies = JSON.parse(readFileSync(path, "utf8")).trials[0].plies;
    assert.deepEqual(offered, plies.map((ply) => ply.legal));
    return { plies: offered.length, over: Boolean(turn.over) };
  } finally {
    await server.stop();
  }
}

test("library games are played by clicks, and every legal move can be reached", { skip: !library }, async (t) => {
  const options = { viewport: { width: 1150, height: 720 }, reducedMotion: /** @type {const} */ ("reduce") };
  const page = await visit(t, "about:blank", options, (blank) => blank.addInitScript(spy));
  const totals = { games: 0, ended: 0, plies: 0 };
  for (const name of chosenGames(library ?? "")) {
    await t.test(name, async () => {
      const { plies, over } = await playByClicks(page, join(library ?? "", name));
      totals.games += 1;
      totals.ended += Number(over);
      totals.plies += plies;
    });
  }
  assert.ok(totals.games > 0);
  t.diagnostic(`${totals.games} games, ${totals.ended} to their end, ${totals.plies} moves in all`);
});
