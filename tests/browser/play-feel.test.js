// The play page under a mouse, a keyboard and a finger, and against the computer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./browser.js";
import { log, logged, middle, play, serve, shows, site, start } from "./play.js";

test("a piece follows a drag, and goes back if it is dropped where it may not go", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  const knight = page.locator('.piece[data-place="6"]');
  const drag = async (/** @type {string} */ to) => {
    await page.mouse.move(...(await middle(page, "G1")));
    await page.mouse.down();
    await page.mouse.move(...(await middle(page, to)), { steps: 3 });
  };
  const home = await knight.boundingBox();
  await drag("G4");
  assert.ok(((await knight.boundingBox())?.y ?? Infinity) < (await middle(page, "G3"))[1]);
  await page.mouse.up();
  await page.locator("#reasons p").first().waitFor();
  assert.deepEqual(await knight.boundingBox(), home);
  await drag("F3");
  await page.mouse.up();
  await logged(page, 1);
  assert.deepEqual(await log(page), ["G1-F3"]);
});

test("a piece that is clicked glides from its old site", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  const [[, from], [, to]] = [await middle(page, "E2"), await middle(page, "E4")];
  await page.evaluate(() => {
    // Holds every animation at its first frame.
    new MutationObserver(() => document.getAnimations().forEach((it) => it.pause())).observe(document.body, {
      childList: true,
      subtree: true,
    });
  });
  await play(page, "E2-E4");
  const height = async () => (await page.locator('.piece[data-place="28"]').boundingBox())?.y ?? NaN;
  const first = await height();
  await page.evaluate(() => document.getAnimations().forEach((it) => it.finish()));
  assert.ok(Math.abs(first - (await height()) - (from - to)) < 2);
});

test("the board faces its player, and can be flipped for good", async (t) => {
  const page = await serve(t, "chess", "--agents", "random,human");
  const isFromWhite = async () => (await middle(page, "A1"))[1] > (await middle(page, "A8"))[1];
  await logged(page, 1);
  assert.equal(await isFromWhite(), false);
  await page.keyboard.press("f");
  await page.locator("#near #player-1").waitFor();
  await page.reload();
  assert.equal(await isFromWhite(), true);
});

test("a person who clicks the first free site loses to a perfect player", async (t) => {
  const page = await serve(t, "tic-tac-toe", "--agents", "human,alphabeta:depth=9");
  for (let moves = 2; (await page.locator("#turn.over").count()) === 0; moves += 2) {
    await page.locator(".site.target").first().click();
    await logged(page, moves);
  }
  assert.equal(await page.textContent("#status"), "Player 2 wins");
});

test("a search that would last for hours can be paused, hurried, undone or given to another level", async (t) => {
  const page = await serve(t, "chess", "--agents", "human,alphabeta:depth=40");
  const isThinking = () => page.waitForResponse(async (it) => (await it.json()).game?.thinking === true);
  await Promise.all([isThinking(), play(page, "E2-E4")]);
  await page.click("#pause");
  await shows(page, "#instruction", "paused");
  await Promise.all([isThinking(), page.click("#pause")]);
  await page.click("#hurry");
  await logged(page, 2);
  await Promise.all([isThinking(), play(page, "G1-F3")]);
  await page.click("#undo");
  await logged(page, 2);
  await Promise.all([isThinking(), play(page, "G1-F3")]);
  await page.selectOption("#player-2 select", { label: "Level 1: plays at random" });
  await logged(page, 4);
});

test("the hint is the move that wins", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  await play(page, "F2-F3 E7-E5 G2-G4");
  await page.keyboard.press("h");
  await shows(page, "#instruction", "Try D8-H4.");
  assert.equal(await page.locator(".marks .advice").count(), 1);
});

test("the keyboard alone picks sites and types moves", async (t) => {
  const page = await serve(t, "chess", "--agents", "human");
  await site(page, "E2").focus();
  for (const key of ["ArrowLeft", "Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await logged(page, 1);
  await page.keyboard.press("m");
  await page.keyboard.type("g8f6\n");
  await logged(page, 2);
  assert.deepEqual(await log(page), ["D2-D4", "G8-F6"]);
});

test("on a phone the board and the turn fit the screen, and a finger taps and drags", async (t) => {
  const server = await start(["chess", "--agents", "human"]);
  t.after(server.stop);
  const viewport = { width: 375, height: 667 };
  const page = await visit(t, server.address, { viewport, hasTouch: true, isMobile: true });
  await site(page, "E2").tap();
  await site(page, "E4").tap();
  await logged(page, 1);
  const [board, status] = [await page.locator("#picture").boundingBox(), await page.locator("#status").boundingBox()];
  assert.ok(board && board.width >= 0.95 * viewport.width && status && status.y + status.height <= viewport.height);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);

  const finger = await page.context().newCDPSession(page);
  for (const name of ["E7", "E6", "E5"]) {
    const [x, y] = await middle(page, name);
    const type = name === "E7" ? "touchStart" : "touchMove";
    await finger.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await logged(page, 2);
  assert.deepEqual(await log(page), ["E2-E4", "E7-E5"]);
});

test("on a phone a large board can be enlarged, and stays where it was after a move", async (t) => {
  const server = await start(["gomoku", "--agents", "human"]);
  t.after(server.stop);
  const page = await visit(t, server.address, { viewport: { width: 375, height: 667 } });
  await page.click("#zoom");
  const before = await site(page, "H2").boundingBox();
  assert.ok(before && before.width >= 44);
  await site(page, "H2").click();
  await logged(page, 1);
  assert.deepEqual(await site(page, "H2").boundingBox(), before);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.click("#zoom");
  assert.ok(((await site(page, "H2").boundingBox())?.width ?? 0) < 28);
});
