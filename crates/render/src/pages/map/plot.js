// The map: drawing it, and moving about it by mouse, touch or keyboard.

import { everyGame, library, names, neighbours } from "./data.js";
import { element, make, surface, tipOver } from "./dom.js";
import { choose, closest, colourOf, isShown, state, tipOf, watch } from "./state.js";

const map = element("map", HTMLCanvasElement);
const axes = element("axes", HTMLSelectElement);
const MOST_LABELS = 120;
const RADIUS = names.length > 2000 ? 3 : names.length > 200 ? 4 : 6;

/** The point in the middle, the pixels to a unit, the same with every game in view, and the size in pixels. */
const view = { x: 0, y: 0, scale: 1, whole: 1, width: 0, height: 0 };
let { points } = library.planes[0];

/** @type {(game: number) => number} */
const plotX = (game) => view.width / 2 + (points[game][0] - view.x) * view.scale;
/** @type {(game: number) => number} */
const plotY = (game) => view.height / 2 + (points[game][1] - view.y) * view.scale;
/** @type {(game: number) => boolean} */
const isInView = (game) => plotX(game) > -9 && plotX(game) < view.width + 9 && plotY(game) > -9 && plotY(game) < view.height + 9;
/** @type {(x: number, y: number, reach: number) => number} */
const gameAt = (x, y, reach) => closest(reach, (game) => Math.hypot(plotX(game) - x, plotY(game) - y));

function drawMap() {
  const context = surface(map);
  const near = neighbours[state.game]?.map(([game]) => game) ?? [];
  context.strokeStyle = "#2236";
  for (const game of near) {
    context.moveTo(plotX(state.game), plotY(state.game));
    context.lineTo(plotX(game), plotY(game));
  }
  context.stroke();
  const inView = everyGame.filter(isInView);
  const shown = inView.filter(isShown);
  const chosen = state.game < 0 ? [] : [state.game];
  context.lineWidth = 0.7;
  for (const [layer, games] of [inView.filter((game) => !isShown(game)), shown, chosen].entries()) {
    context.globalAlpha = layer === 0 ? 0.08 : 1;
    for (const game of games) {
      context.beginPath();
      context.arc(plotX(game), plotY(game), RADIUS, 0, 2 * Math.PI);
      context.fillStyle = colourOf(game);
      context.fill();
      context.stroke();
    }
  }
  const ring = element("ring", HTMLDivElement);
  ring.hidden = state.game < 0;
  if (state.game >= 0) ring.style.translate = `${plotX(state.game)}px ${plotY(state.game)}px`;
  context.font = `11px ${getComputedStyle(map).fontFamily}`;
  label([...chosen, ...near].filter(isInView), shown, context);
}

/** Names the games that have room, the important ones first.
 * @type {(important: number[], others: number[], context: CanvasRenderingContext2D) => void} */
function label(important, others, context) {
  /** @type {number[][]} */
  const taken = [];
  const labels = [];
  for (const game of new Set([...important, ...others])) {
    const [x, y] = [plotX(game), plotY(game)];
    const margin = others.length > 200 && !important.includes(game) ? 34 : 13;
    /** @type {(left: number, right: number) => boolean} */
    const isFree = (left, right) => !taken.some(([x0, x1, y0]) => left < x1 && x0 < right && Math.abs(y - y0) < margin);
    if (labels.length === MOST_LABELS || y < 7 || y > view.height - 7 || !isFree(x, x)) continue;
    const width = context.measureText(names[game]).width * (game === state.game ? 1.15 : 1);
    const gap = game === state.game ? 13 : RADIUS + 3;
    const left = [x + gap, x - gap - width].find((at) => at > 0 && at + width < view.width && isFree(at, at + width));
    if (left === undefined) continue;
    taken.push([Math.min(left, x - gap), Math.max(left + width + 4, x + gap), y]);
    const name = make("span", game === state.game ? "strong" : "", names[game]);
    name.style.translate = `${left}px ${y - 7}px`;
    labels.push(name);
  }
  element("labels", HTMLDivElement).replaceChildren(...labels);
}

/** The view that has every game in it. */
function overview() {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]).sort((a, b) => a - b));
  const [left, right, top, bottom] = [xs[0], xs[xs.length - 1], ys[0], ys[ys.length - 1]];
  const whole = 0.86 * Math.min(view.width / Math.max(right - left, 1e-4), view.height / Math.max(bottom - top, 1e-4));
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale: whole, whole };
}

function showAll() {
  Object.assign(view, overview());
  drawMap();
}

/** Centres the chosen game, as near as still shows most of its neighbours. */
function centre() {
  [view.x, view.y] = points[state.game];
  const gaps = neighbours[state.game].map(([game]) => Math.hypot(points[game][0] - view.x, points[game][1] - view.y));
  const reach = gaps.sort((a, b) => a - b)[Math.floor(gaps.length * 0.7)];
  view.scale = Math.max(view.whole, Math.min(40 * view.whole, (0.4 * Math.min(view.width, view.height)) / reach));
}

/** Zooms about a point of the screen, which stays where it is. @type {(factor: number, x?: number, y?: number) => void} */
function zoom(factor, x = view.width / 2, y = view.height / 2) {
  const scale = Math.max(view.whole / 2, Math.min(view.whole * 5000, view.scale * factor));
  view.x += (x - view.width / 2) * (1 / view.scale - 1 / scale);
  view.y += (y - view.height / 2) * (1 / view.scale - 1 / scale);
  view.scale = scale;
  drawMap();
}

/** @type {(right: number, down: number) => void} */
function pan(right, down) {
  view.x += right / view.scale;
  view.y += down / view.scale;
  drawMap();
}

/** Where each finger is. @type {Map<number, number[]>} */
const fingers = new Map();
let dragged = 0;

map.addEventListener("pointerdown", (event) => {
  if (fingers.size === 0) dragged = 0;
  fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
  map.setPointerCapture(event.pointerId);
});
map.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
map.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  const from = fingers.get(pointerId);
  if (!from) return;
  const other = [...fingers.values()].find((finger) => finger !== from);
  fingers.set(pointerId, [x, y]);
  dragged += Math.hypot(x - from[0], y - from[1]);
  if (!other) return pan(from[0] - x, from[1] - y);
  const [before, now] = [from, [x, y]].map((at) => Math.max(1, Math.hypot(at[0] - other[0], at[1] - other[1])));
  zoom(now / before, other[0], other[1]);
});
map.addEventListener("click", (event) => dragged < 6 && choose(gameAt(event.offsetX, event.offsetY, 18), "game"));
map.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 0.4 : 2.5, event.offsetX, event.offsetY));
map.addEventListener("wheel", (event) => {
  // Until the map is in use, the wheel scrolls the page past it.
  if (!event.ctrlKey && document.activeElement !== map) return;
  event.preventDefault();
  zoom(event.deltaY < 0 ? 1.25 : 0.8, event.offsetX, event.offsetY);
});

/** @type {Record<string, (() => void) | undefined>} */
const MAP_KEYS = {
  ArrowLeft: () => pan(-50, 0),
  ArrowRight: () => pan(50, 0),
  ArrowUp: () => pan(0, -50),
  ArrowDown: () => pan(0, 50),
  "+": () => zoom(1.6),
  "=": () => zoom(1.6),
  "-": () => zoom(1 / 1.6),
  0: showAll,
  Enter: () => choose(gameAt(view.width / 2, view.height / 2, Infinity)),
  Escape: () => choose(-1, "game"),
};
map.addEventListener("keydown", (event) => {
  const action = MAP_KEYS[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

function useAxes() {
  const plane = library.planes[axes.selectedIndex];
  points = plane.points;
  element("share", HTMLSpanElement).textContent = (100 * plane.share).toFixed(0);
  showAll();
}

tipOver(map, (event) => tipOf(gameAt(event.offsetX, event.offsetY, 10)));
element("nearer", HTMLButtonElement).addEventListener("click", () => zoom(1.6));
element("further", HTMLButtonElement).addEventListener("click", () => zoom(1 / 1.6));
element("reset", HTMLButtonElement).addEventListener("click", showAll);
axes.addEventListener("change", useAxes);
watch((change) => {
  if (change === "size") {
    // A phone's screen changes size whenever its keyboard opens, and that must not lose the place.
    [view.width, view.height] = [Math.max(1, map.clientWidth), Math.max(1, map.clientHeight)];
    const { whole } = overview();
    [view.scale, view.whole] = [(view.scale * whole) / view.whole, whole];
  }
  if (change === "journey" && state.game >= 0) centre();
  drawMap();
});
useAxes();
