// The play page teaches its game.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lineGame, log, logged, play, serve, shows, site, written } from "./play.js";

for (const style of ["node", "face", "card"]) {
  test(`two people click tic-tac-toe to its end in the ${style} style, and take the last move back`, async (t) => {
    const page = await serve(t, "tic-tac-toe", "--agents", "human", "--style", style);
    await shows(page, "#instruction", "Place a piece.");
    await play(page, "A1 A2 B1 B2 C1");
    assert.equal(await page.textContent("#status"), "Player 1 wins");
    assert.equal(await page.textContent("#reasons > p"), "By the rule WinByLine: a line of 3 is made");
    assert.equal(await page.locator(".site.target").count(), 0);
    await page.click("#undo");
    await logged(page, 4);
    assert.equal(await page.locator(".site.target").count(), 5);
  });
}

test("the author's words are shown as text, and a game without any is summed up", async (t) => {
  const markup = "<iframe src=x onload=alert`1`>&amp;";
  const info = `(info {(description "d${markup}") (rules "r${markup}") (author "a${markup}")})`;
  const file = written(`${lineGame(markup)} (metadata ${info} (graphics {(player Name P1 "N${markup}")}))`);
  const page = await serve(t, file, "--agents", "human");
  await play(page, "B2");
  const shown = ["#name", "#description", "#rules", "#credits dd", "#player-1 strong"];
  assert.deepEqual(
    await Promise.all(shown.map((selector) => page.textContent(selector))),
    ["", "d", "r", "a", "N"].map((letter) => letter + markup),
  );
  assert.equal(await page.locator("iframe").count(), 0);

  const bare = await serve(t, written(lineGame()));
  await shows(bare, "#rules", /2 players take turns, on a board of 9 cells.*place a piece.*wins by making a line of 3/);
});

test("chess shows targets, check, captures, and the rule that ends it", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  await site(page, "G1").click();
  assert.deepEqual(await page.locator(".site.target").allTextContents(), ["F3", "H3"]);
  await play(page, "E2-E4 F7-F5 E4-F5");
  assert.deepEqual(await page.locator("#log .aside").allTextContents(), ["takes Pawn"]);
  assert.equal(await page.getAttribute("#player-1 .captured img", "alt"), "Captured: Pawn");
  assert.equal(await page.isVisible("#check"), false);
  await play(page, "A7-A6 D1-H5");
  assert.deepEqual([await page.isVisible("#check"), await page.locator(".marks .check").count()], [true, 1]);
  await play(page, "G7-G6 F5-G6 A6-A5 G6-G7");
  assert.equal(await page.textContent("#status"), "Player 1 wins");
  assert.equal(await page.locator(".marks .check").count(), 1);
  assert.match((await page.textContent("#reasons")) ?? "", /By the rule WinByMate: .*the next player has no move/);
});

test("an illegal move is refused with the rule that forbids it", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  // The bishop pins the pawn on D7.
  await play(page, "E2-E4 E7-E5 F1-B5");
  await site(page, "D7").click();
  await site(page, "D6").click();
  await shows(page, "#reasons > p", /Player 2's King/);
  assert.doesNotMatch((await page.textContent("#reasons > p")) ?? "", /King2|state/);
  assert.equal((await log(page)).length, 3);
});

test("a promotion is chosen from pictures of the pieces", async (t) => {
  const page = await serve(t, "chess", "--agents", "human", "--option", "Position/Knight Fork");
  await play(page, "D7-C8");
  await shows(page, "#instruction", "choose what the piece becomes");
  const options = page.locator("#chooser button:has(img)");
  assert.deepEqual((await options.allTextContents()).toSorted(), ["Bishop", "Knight", "Queen", "Rook"]);
  await options.filter({ hasText: "Knight" }).click();
  await site(page, "C8 Knight").waitFor();
});

test("kinds of capture are put in words, and the ways to lay a wall are pictured", async (t) => {
  const taking = (/** @type {number} */ at) => `(move (from 1) (to 2) (then (remove ${at})))`;
  const page = await serve(
    t,
    written(`(game "Takes" (players 2) (equipment {(board (rectangle 1 4)) (piece "Disc" Each)})
      (rules (start {(place "Disc1" 1) (place "Disc2" {0 3})}) (play (or ${taking(0)} ${taking(3)}))
        (end (if (= 1 (count Moves)) (result Mover Win)))))`),
  );
  await shows(page, "#chooser", "Take A1");
  await page.getByRole("button", { name: "Take D1" }).click();
  await logged(page, 1);
  assert.deepEqual(await page.locator(".site", { hasText: "of P2" }).allTextContents(), ["A1 Disc of P2"]);

  const walls = await serve(
    t,
    written(`(game "Walls" (players 2) (equipment {(board (square 3)) (tile "Wall" Each {F} numSides:4)})
      (rules (play (move Add (piece (id "Wall" Mover)) (to (sites Empty)))) (end (if (no Moves Next) (result Mover Win)))))`),
  );
  await site(walls, "A1").click();
  await walls.locator("#chooser .pictured").first().waitFor();
  // From a corner, a wall can go up or across.
  const pictures = await walls.locator("#chooser img").evaluateAll((all) => all.map((it) => it.getAttribute("src")));
  assert.equal(new Set(pictures).size, 2);
});

test("the score is the one that the rules will count", async (t) => {
  const page = await serve(t, "reversi", "--agents", "human");
  await page.locator(".site.target").first().click();
  await logged(page, 1);
  assert.deepEqual(await page.locator(".score").allTextContents(), ["1", "4"]);
  assert.equal(await page.locator(".captured img").count(), 0);
});

test("the dice are shown before a move, and logged with it", async (t) => {
  const page = await serve(t, "backgammon", "--agents", "human");
  await page.locator("#dice img").first().waitFor();
  const rolled = await page.locator("#dice img").evaluateAll((all) => all.map((die) => die.getAttribute("alt")));
  assert.match(rolled.join(), /^[1-6],[1-6]$/);
  await page.keyboard.press("m");
  await page.locator("#moves button").first().click();
  await logged(page, 1);
  assert.deepEqual(await page.locator("#log .die").allTextContents(), rolled);
  await shows(page, "#instruction", "Your turn goes on");
});

test("a piece is placed from the hand with one click", async (t) => {
  const page = await serve(t, "nine-mens-morris", "--agents", "human");
  await play(page, "A1");
  assert.equal(await page.locator(".site.target").count(), 23);
});

test("a game of GDL with no board is played by buttons, with its facts", async (t) => {
  const rules = `(role walker) (init (at home)) (<= (legal walker (go out)) (true (at home))) (legal walker wait)
    (<= (next (at park)) (does walker (go out))) (<= (next (at bed)) (does walker wait))
    (<= terminal (not (true (at home)))) (<= (goal walker 100) (true (at park))) (<= (goal walker 0) (not (true (at park))))`;
  const page = await serve(t, written(rules, "walk.kif"));
  await shows(page, "#facts", "at home");
  await page.getByRole("button", { name: "Go out" }).click();
  await shows(page, "#facts", "at park");
  assert.equal(await page.textContent("#status"), "Solved");
  await shows(page, "#player-1", /Walker.*paid 100/);
});

test("the Tower of Hanoi is solved by clicking its pegs, and a disc is refused a smaller one", async (t) => {
  const page = await serve(t, "hanoi");
  await shows(page, "#description", "The Tower of Hanoi with three discs");
  // The smallest disc is picked up already, as the only one that can move.
  await play(page, "right");
  await site(page, "left").dragTo(site(page, "right"));
  await shows(page, "#reasons", "blocked 2 right");
  await play(page, "left-middle right-middle left-right middle-left middle-right left-right");
  assert.equal(await page.textContent("#status"), "Solved");
  assert.deepEqual(await page.locator('.heap[data-place="2"] .piece').allTextContents(), ["3", "2", "1"]);
});

test("a lone player who fails is not told of a draw", async (t) => {
  const file = written(`(game "Doomed" (players 1) (equipment {(board (square 1)) (piece "Disc" P1)})
    (rules (play (move Add (to (sites Empty)))) (end (if (is Full) (result P1 Loss)))))`);
  const page = await serve(t, file);
  await play(page, "A1");
  assert.equal(await page.textContent("#status"), "Player 1 does not win");
});

test("Monty Hall's doors show the guest's pick and the host's, but not the prize", async (t) => {
  const page = await serve(t, "monty-hall");
  await play(page, "middle");
  await page.getByRole("button", { name: "Wait" }).click();
  await page.getByRole("button", { name: "Switch" }).waitFor();
  const [left, middle, right] = await page.locator(".heap").allTextContents();
  assert.deepEqual([middle, [left, right].toSorted()], ["guest: pick", ["", "empty"]]);
});

test("poker is played in its own words, with chips and the other's card face down", async (t) => {
  const page = await serve(t, "kuhn-poker", "--agents", "human,mcts:iterations=1");
  await shows(page, "#offers", "Check");
  assert.deepEqual(await page.locator("#offers button").allTextContents(), ["Check", "Open with 1"]);
  // The table, the deck and the two hands, each with its ante.
  const places = await Promise.all([0, 1, 2, 3].map((at) => page.textContent(`.heap[data-place="${at}"]`)));
  assert.match(places.join("|"), /^\|\?\|1[JQK]\|\?1$/);
  await page.getByRole("button", { name: "Open with 1" }).click();
  await logged(page, 2);
  assert.match((await page.locator("#log .aside").allTextContents()).join(), /^open with 1,(call|fold)$/);
});

test("the log tells discs that are turned and seeds that are stored", async (t) => {
  const reversi = await serve(t, "reversi", "--agents", "human");
  await play(reversi, "D6");
  assert.equal(await reversi.textContent("#log .aside"), "turns Disc");
  // Four seeds from the third pit end in the store.
  const kalah = await serve(t, "kalah", "--agents", "human");
  await play(kalah, "D1");
  assert.equal(await kalah.textContent("#log .aside"), "stores 1");
});

test("a box is filled for whoever draws its last side", async (t) => {
  const page = await serve(t, "dots-and-boxes", "--agents", "human", "--option", "Board Size/2x2");
  const first = page.locator(".site.target").first();
  for (let ply = 1; ply <= 12; ply += 1) {
    await first.click();
    await logged(page, ply);
  }
  const owners = await page.locator(".box + text").allTextContents();
  const scores = await Promise.all([1, 2].map((who) => page.textContent(`#player-${who} .score`)));
  assert.equal(owners.length, 4);
  assert.deepEqual(
    ["1", "2"].map((who) => String(owners.filter((owner) => owner === who).length)),
    scores,
  );
});

test("a puzzle is solved by choosing a value for each site", async (t) => {
  const file = written(`(game "Pair" (players 1) (equipment {(board (rectangle 1 2) (values Cell (range 1 2)))})
    (rules (play (satisfy (all Different (sites Board)))) (end (if (is Solved) (result P1 Win)))))`);
  const page = await serve(t, file);
  await site(page, "A1").click();
  await page.locator("#chooser button", { hasText: "2" }).click();
  await logged(page, 1);
  await play(page, "B1");
  assert.equal(await page.textContent("#status"), "Solved");
});
