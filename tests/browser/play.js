// Runs `gdc play --web`, and acts on its page as a player does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gdc, visit } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} TestContext */

export const newFolder = () => mkdtempSync(join(folder, "test-"));

/** Writes a game, and gives its path. @param {string} text */
export function written(text, name = "game.lud") {
  const file = join(newFolder(), name);
  writeFileSync(file, text);
  return file;
}

/**
 * @param {string[]} flags
 * @param {string} saves
 */
export async function start(flags, saves = newFolder()) {
  const server = spawn(gdc, ["play", "--web", "--seed", "1", "--saves", saves, ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(server, "exit");
  const [announcement] = await Promise.race([once(server.stdout, "data"), exit]);
  const address = String(announcement).match(/http\S+/)?.[0];
  assert.ok(address, "gdc did not start");
  return { address, saves, stop: () => (server.kill("SIGKILL"), exit) };
}

/**
 * Opens the page of a server that has no saved game.
 * @param {TestContext} t
 * @param {string[]} flags
 */
export async function serve(t, ...flags) {
  const server = await start(flags);
  t.after(server.stop);
  return visit(t, server.address);
}

/**
 * A site by the name that its tooltip begins with.
 * @param {Page} page
 * @param {string} name
 */
export const site = (page, name) => page.locator(".site").filter({ hasText: new RegExp(`^${name}( |$)`) });

/** @param {Page} page */
export const log = (page) => page.locator("#log .move").allTextContents();

/**
 * Waits until the log has so many moves.
 * @param {Page} page
 * @param {number} count
 */
export const logged = (page, count) =>
  page.waitForFunction((wanted) => document.querySelectorAll("#log li").length === wanted, count);

/**
 * Waits until an element has this text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * Clicks moves such as "E2-E4 E7-E5" or "B2", and waits for each.
 * @param {Page} page
 * @param {string} moves
 */
export async function play(page, moves) {
  for (const move of moves.split(" ")) {
    await page.locator(".site[tabindex]").first().waitFor();
    const before = await page.locator("#log li").count();
    for (const name of move.split("-")) await site(page, name).click();
    await page.locator("#log li").nth(before).waitFor();
  }
}

/**
 * The middle of a site, in the window.
 * @param {Page} page
 * @param {string} name
 * @returns {Promise<[number, number]>}
 */
export async function middle(page, name) {
  const box = await site(page, name).boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** Three in a row, on a square board. */
export const lineGame = (name = "Rows", size = 3) => `(game "${name}" (players 2)
  (equipment {(board (square ${size})) (piece "${name}" Each)})
  (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))`;
