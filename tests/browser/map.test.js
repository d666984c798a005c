// Uses the page of `gdc map` in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, gdc, visit } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

/** Writes a map, and gives its path. @type {(name: string, words: string) => string} */
function mapOf(name, words) {
  execFileSync(gdc, ["map", ...words.split(" "), "--cache", "cache", "--out", name], { cwd: folder, stdio: "pipe" });
  return join(folder, name);
}

/** @type {(size: number, origin: string) => string} */
const rows = (size, origin) => `(game "Rows" (players 2) (equipment {(board (square ${size})) (piece "Disc" Each)})
  (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))
  (metadata (info {(origin "${origin}")}))`;

const MARKUP = "</script><img src=x onerror=alert(1)>";
writeFileSync(join(folder, "small.lud"), rows(3, "It was known in Ghana, around 1900."));
writeFileSync(join(folder, "large.lud"), rows(5, "It was known in Nigeria, from around 1700 to 1950."));
writeFileSync(join(folder, "facts.csv"), `game,kind,date\nkalah,pits,1940\nawale,pits,1600\nhex,${MARKUP},1942\nclobber,,2001\n`);
const address = pathToFileURL(mapOf("map.html", "kalah awale hex clobber konane small.lud large.lud --trials 10 --table facts.csv")).href;

/** @type {(page: Page, name: string) => Promise<void>} */
async function find(page, name) {
  await page.keyboard.press("/");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

/** How far the chosen game is from the middle of the map, rightwards and downwards. @param {Page} page */
async function offset(page) {
  const [ring, map] = await Promise.all(["#ring", "#map"].map((id) => page.locator(id).boundingBox()));
  assert.ok(ring && map);
  const [x, y] = [ring.x - map.x + (ring.width - map.width) / 2, ring.y - map.y + (ring.height - map.height) / 2];
  return [x, y].map((pixels) => 5 * Math.round(pixels / 5) + 0);
}

test("search centres a game, and the page says why its neighbours are near", async (t) => {
  const page = await visit(t, address);
  await find(page, "KAL");
  assert.deepEqual(await offset(page), [0, 0]);
  const nearest = await page.locator("#chosen li").first().innerText();
  assert.match(nearest, /^awale\s+0\.\d{3}\s+Both: .*sowing.*Only kalah: .*Only awale: /s);
  await page.hover("#map");
  assert.match(await page.innerText("#tip"), /^kalah\nkind: pits\ndate: 1940/);
  await page.click("#chosen li button");
  assert.equal(await page.innerText("#chosen h3"), "awale");
  await page.fill("#search", "zzz");
  assert.equal(await page.innerText("#found"), "No game has such a name.");
});

test("the keyboard, the buttons, the wheel and dragging move the map", async (t) => {
  const page = await visit(t, address);
  await find(page, "hex");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await offset(page), [-50, 0]);
  await page.keyboard.press("+");
  assert.deepEqual(await offset(page), [-80, 0]);
  await page.click("#further");
  assert.deepEqual(await offset(page), [-50, 0]);
  await page.mouse.move(300, 200);
  await page.mouse.down();
  await page.mouse.move(350, 300);
  await page.mouse.up();
  assert.deepEqual(await offset(page), [0, 100]);
  await page.hover("#map");
  await page.mouse.wheel(0, -100);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.deepEqual(await offset(page), [0, 125]);
  await page.click("#reset");
  const scaled = await offset(page);
  await page.selectOption("#axes", "principal components");
  assert.notDeepEqual(await offset(page), scaled);
});

test("origins are grouped by region, and the legend filters", async (t) => {
  const page = await visit(t, address);
  await page.selectOption("#colouring", "origin");
  assert.deepEqual(await page.locator("#legend .entry").allTextContents(), ["West Africa2", "not known5"]);
  await page.click("#legend .entry");
  assert.match(await page.innerText("#legend"), /Showing 2 of 7 games/);
  const named = await page.locator("#labels span").allTextContents();
  assert.ok(named.length > 0 && named.every((name) => ["small", "large"].includes(name)));
  assert.equal(await page.locator("#branches .faded").count(), 5);
  await page.click("text=Clear the filters");
  assert.equal(await page.locator("#branches .faded").count(), 0);
});

test("a branch gives its support and what sets it apart", async (t) => {
  const page = await visit(t, address);
  await page.click("#branches >> text=awale");
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.innerText("#branch"), /A branch of 2 games, with support (100|9\d).*sowing \(found in 2 of these 2, and 0 of the other 5\)/s);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.innerText("#branch"), /Choose a fork/);
});

test("the table's values stay text, and its dates make a timeline", async (t) => {
  const page = await visit(t, address);
  assert.deepEqual(await page.locator("#legend .name").allTextContents(), ["pits", MARKUP, "not known"]);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await page.innerText("#when"), /4 of 7 games have a date/);
  // The earliest game is at the left end of the first lane.
  await page.click("#timeline", { position: { x: 28, y: 39 } });
  assert.equal(await page.innerText("#chosen h3"), "awale");
  assert.match(await page.innerText("#mantel"), /date\s+4/);
});

test("on a phone nothing is wider than the screen, and the reasons follow the map", async (t) => {
  const page = await visit(t, address);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.fill("#search", "awa");
  await page.click("#found button");
  assert.deepEqual(await offset(page), [0, 0]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.ok(((await page.locator("#chosen h3").boundingBox())?.y ?? Infinity) < 740);
});

test("the page grows with the games and not with their pairs, and draws only the rows in sight", async (t) => {
  const sizes = [500, 1000].map((count) => {
    mkdirSync(join(folder, `g${count}`));
    for (let game = 0; game < count; game++) writeFileSync(join(folder, `g${count}`, `${game}.lud`), rows(3 + (game % 9), ""));
    return statSync(mapOf("many.html", `g${count} --trials 2 --replicates 0`)).size;
  });
  assert.ok(sizes[1] < 2 * sizes[0] && sizes[1] < 2e6, String(sizes));
  const page = await visit(t, pathToFileURL(join(folder, "many.html")).href);
  await find(page, "777");
  assert.equal(await page.textContent("#branches .strong"), "777");
  assert.ok((await page.locator("#branches text").count()) < 300);
});
