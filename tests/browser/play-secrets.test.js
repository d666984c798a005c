// The server sends a player only their view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./browser.js";
import { lineGame, log, logged, play, serve, shows, site, start, written } from "./play.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} TestContext */

const HIDING = lineGame("Stone").replace("(to (sites Empty))", "$& (then (set Hidden at:(last To) to:Next))");

// P1 secretly puts a bomb or a flag on the top row. P2 plays on the bottom row, in the open.
const AMBUSH = `(game "Ambush" (players 2)
  (equipment {(board (square 3)) (piece "Bomb" P1) (piece "Flag" P1) (piece "Scout" P2)})
  (rules
    (play (if (is Mover P1)
      (move Add (piece {(id "Bomb" P1) (id "Flag" P1)}) (to (intersection (sites Empty) (sites Top)))
        (then (set Hidden at:(last To) to:P2)))
      (move Add (to (intersection (sites Empty) (sites Bottom))))))
    (end (if (= 4 (count Moves)) (result P1 Win)))))`;

/** @param {Page} page */
const pieces = (page) => page.locator(".site", { hasText: " of P" }).allTextContents();

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name }).click();

/**
 * Plays a whole game in two tabs, in which P2 asks for all that the page can.
 * Gives each different reply that the tabs of P1, of P2 and of a bystander were sent.
 * @param {TestContext} t
 * @param {string[][]} secrets Where P1 puts what.
 */
async function replies(t, secrets) {
  const server = await start([written(AMBUSH), "--agents", "human"]);
  t.after(server.stop);
  const heard = [new Set(), new Set(), new Set()];
  const listen = (/** @type {Set<string>} */ all) => (/** @type {Page} */ page) =>
    page.route(/\/(table|news)$/, async (route) => {
      const response = await route.fetch().catch(() => null);
      if (!response) return route.abort();
      const reply = await response.json();
      if (typeof reply !== "number") {
        // These are the server's counters and its folder. Which views are seen before all are seated is a race.
        const [game, notice] = [{ ...reply.game, vacant: 0 }, reply.notice?.replace(/ in \S+/, "")];
        all.add(JSON.stringify({ ...reply, revision: 0, stamp: 0, notice, game }));
      }
      return route.fulfill({ response });
    });
  const pages = [];
  for (const all of heard) pages.push(await visit(t, server.address, {}, listen(all)));
  const [first, second, bystander] = pages;
  await press(first, "Play as Player 1");
  await press(second, "Play as Player 2");
  await second.locator("#cover").waitFor({ state: "hidden" });
  await second.click("#games summary");
  for (const [turn, [place, piece]] of secrets.entries()) {
    await site(first, place).and(first.locator(".target")).click();
    await first.locator("#chooser button", { hasText: piece }).click();
    await Promise.all(pages.map((page) => logged(page, 2 * turn + 1)));
    await site(second, "B3").click();
    await second.locator("#reasons p").first().waitFor();
    await second.click("#save");
    await shows(second, "#notice", "holds every secret");
    await second.keyboard.press("u");
    await shows(second, "#notice", "cannot be taken back");
    await play(second, ["A1", "B1"][turn]);
    await Promise.all(pages.map((page) => logged(page, 2 * turn + 2)));
  }
  for (const page of [second, bystander]) {
    for (const ply of [3, 2, 1]) {
      await page.click("#back");
      await shows(page, "#instruction", `After ${ply} move`);
    }
  }
  assert.deepEqual(await log(second), ["moved", "A1", "moved", "B1"]);
  await Promise.all(pages.map((page) => page.unrouteAll({ behavior: "ignoreErrors" })));
  return heard.map((all) => [...all].toSorted());
}

test("two games that differ only in P1's secrets give P2 and a bystander the very same replies", async (t) => {
  const one = await replies(t, [
    ["A3", "Bomb"],
    ["B3", "Bomb"],
  ]);
  const other = await replies(t, [
    ["C3", "Flag"],
    ["A3", "Bomb"],
  ]);
  assert.deepEqual(one.slice(1), other.slice(1));
  assert.notDeepEqual(one[0], other[0]);
});

test("a tab keeps its seat through a reload and a restart, and no other can take it", async (t) => {
  const flags = [written(HIDING), "--agents", "human"];
  const server = await start(flags);
  const [first, second] = [await visit(t, server.address), await visit(t, server.address)];
  await press(first, "Play as Player 1");
  await second.getByRole("button", { name: "Play as Player 1" }).waitFor({ state: "detached" });
  await press(second, "Play as Player 2");
  await play(first, "B2");
  await play(second, "A1");
  await server.stop();
  t.after((await start(flags, server.saves)).stop);
  const third = await visit(t, server.address);
  for (const page of [first, second, third]) await page.reload().then(() => logged(page, 2));
  assert.deepEqual(await Promise.all([first, second, third].map(pieces)), [["B2 Stone of P1"], ["A1 Stone of P2"], []]);
  assert.equal(await third.isVisible("#cover"), false);
});

test("two people hand one screen over, and neither is shown the other's piece", async (t) => {
  const page = await serve(t, written(HIDING), "--agents", "human");
  await press(page, "Share this screen");
  await press(page, "I am Player 1");
  await play(page, "B2");
  assert.equal(await page.textContent("#instruction"), "Pass the screen to Player 2.");
  assert.deepEqual([await pieces(page), await page.locator(".site.target").count()], [[], 0]);
  await press(page, "I am Player 2");
  await play(page, "A1");
  await press(page, "I am Player 1");
  await shows(page, "#log", "B2");
  assert.deepEqual([await log(page), await pieces(page)], [["B2", "moved"], ["B2 Stone of P1"]]);
});

test("taking the computer's seat starts a new game, and the old one opens with its old seats", async (t) => {
  const page = await serve(t, written(HIDING), "--agents", "human,random");
  await play(page, "B2");
  await logged(page, 2);
  await page.selectOption("#player-2 select", "human");
  await logged(page, 0);
  await page.click("#games summary");
  await page.click("#earlier button");
  await logged(page, 2);
  assert.deepEqual([await page.inputValue("#player-2 select"), await pieces(page)], ["random", ["B2 Stone of P1"]]);
});

test("a simultaneous choice reaches the other tab only when both have chosen", async (t) => {
  const server = await start(["rock-paper-scissors", "--agents", "human"]);
  t.after(server.stop);
  const [first, second] = [await visit(t, server.address), await visit(t, server.address)];
  await press(first, "Play as Player 1");
  await press(second, "Play as Player 2");
  await play(first, "A1");
  await logged(second, 1);
  assert.deepEqual(await log(second), ["moved"]);
  await play(second, "B2");
  // Paper beats rock.
  assert.deepEqual([await log(second), await second.textContent("#status")], [["hand1-A1", "hand2-B2"], "Player 2 wins"]);
});
