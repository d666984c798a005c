// The server's picture of the board: where its sites are, the marks on them, and pieces that glide.

import { element, shape } from "./dom.js";

/** @typedef {import("./server.js").Game} Game */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const GLIDE = { duration: 220, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
/** An open board is nearly all legal, and would be nearly all dots. */
const CROWD = 40;

const frame = element("picture");
/** @type {Map<number, SVGGraphicsElement>} */
export let sites = new Map();
/** @type {Map<number, SVGGraphicsElement>} */
let heaps = new Map();
/** Each heap's markup as it came. @type {Map<number, string>} */
let markups = new Map();
/** @type {Game | null} */
let drawn = null;
const marks = shape("g", { class: "marks" });
/** Marks that would hide a number if they lay over it. */
const underMarks = shape("g", { class: "marks" });

/** @param {string} selector */
function byPlace(selector) {
  const all = /** @type {NodeListOf<SVGGraphicsElement>} */ (frame.querySelectorAll(selector));
  return new Map([...all].map((each) => [Number(each.dataset.place), each]));
}

/** In the picture's own units. @param {number} place @returns {Box | undefined} */
export const boxOf = (place) => sites.get(place)?.getBBox();

/** @param {Box} box */
export const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @param {Element | null | EventTarget} target */
export function placeOf(target) {
  const site = target instanceof Element ? target.closest(".site") : null;
  return site ? Number(site.getAttribute("data-place")) : null;
}

/** A point of the window in the picture's own units. @param {MouseEvent} event */
export function pointOf(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(frame.querySelector("svg")?.getScreenCTM()?.inverse());
}

/**
 * The top piece of a place, which is then drawn over all others.
 * @param {number} place
 */
export function lift(place) {
  const heap = heaps.get(place);
  const piece = [...(heap?.querySelectorAll(".piece") ?? [])].at(-1);
  if (heap && piece) [...frame.querySelectorAll(".heap")].at(-1)?.after(heap);
  return piece instanceof SVGGraphicsElement ? piece : null;
}

/**
 * @param {Game} game
 * @param {boolean} wasDropped The piece that moved is where it went already.
 */
export function draw(game, wasDropped) {
  const before = drawn;
  drawn = game;
  if (before?.svg === game.svg) return;
  const [oldHeaps, oldMarkups] = [heaps, markups];
  const { scrollLeft, scrollTop } = frame;
  frame.innerHTML = game.svg ?? "";
  frame.scrollTo(scrollLeft, scrollTop);
  frame.hidden = game.svg === null;
  [sites, heaps] = [byPlace(".site"), byPlace(".heap")];
  const piecesOf = (/** @type {Element} */ heap) => [...heap.querySelectorAll(".piece")].map((it) => it.outerHTML);
  markups = new Map([...heaps].map(([place, heap]) => [place, piecesOf(heap).join("")]));
  frame.querySelector("svg")?.append(marks);
  frame.querySelector(".heap")?.before(underMarks);

  const isStep = before !== null && before.flipped === game.flipped && Math.abs(before.ply - game.ply) === 1;
  if (!isStep || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [from, to] = game.ply > before.ply ? game.last : before.last.toReversed();
  const hasMoved = to !== undefined && from !== to && markups.get(from) !== oldMarkups.get(from);
  for (const [place, heap] of heaps) {
    if (markups.get(place) === oldMarkups.get(place) || (hasMoved && (place === from || place === to))) continue;
    // What has gone fades out, and what has come fades in.
    const isEmpty = !markups.get(place);
    for (const piece of (isEmpty ? oldHeaps.get(place) : heap)?.querySelectorAll(".piece") ?? []) {
      if (isEmpty) {
        piece.removeAttribute("class");
        heap.append(piece);
      }
      const fading = piece.animate({ opacity: isEmpty ? [1, 0] : [0.2, 1] }, GLIDE);
      if (isEmpty) fading.onfinish = () => piece.remove();
    }
  }
  const [start, end] = [boxOf(from), boxOf(to)].map((box) => box && centre(box));
  if (hasMoved && start && end && !wasDropped) {
    lift(to)?.animate({ transform: [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"] }, GLIDE);
  }
}

/**
 * @param {number} place
 * @param {string} kind
 * @param {number} size As a share of the site's breadth.
 */
function disc(place, kind, size) {
  const box = boxOf(place);
  if (!box) return [];
  const [{ x, y }, breadth] = [centre(box), Math.min(box.width, box.height)];
  return [shape("circle", { class: kind, cx: x, cy: y, r: (size * breadth) / 2, "stroke-width": 0.08 * breadth })];
}

/** @param {[number, number]} ends */
function arrow([from, to]) {
  const [tail, head] = [boxOf(from), boxOf(to)];
  if (!tail || !head || from === to) return disc(to, "advice", 0.8);
  const [a, b, w] = [centre(tail), centre(head), 0.09 * Math.min(head.width, head.height)];
  const [length, angle] = [Math.hypot(b.x - a.x, b.y - a.y), (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI];
  const d = `M0 ${-w}H${length - 4 * w}V${-3 * w}L${length} 0L${length - 4 * w} ${3 * w}V${w}H0z`;
  return [shape("path", { class: "advice", d, transform: `translate(${a.x} ${a.y}) rotate(${angle})` })];
}

/**
 * @param {Game} game
 * @param {{sources: Set<number>, targets: Set<number>, selected: number | null}} offered
 */
export function mark(game, { sources, targets, selected }) {
  const marked = [...(targets.size > CROWD && selected === null ? [] : targets)];
  const isCounted = (/** @type {number} */ place) => Boolean(heaps.get(place)?.querySelector(".piece .count"));
  underMarks.replaceChildren(...marked.filter(isCounted).flatMap((place) => disc(place, "ring", 0.96)));
  const dots = marked
    .filter((place) => !isCounted(place))
    .flatMap((place) => (markups.get(place) ? disc(place, "ring", 0.9) : disc(place, "dot", 0.28)));
  const advised = game.choices[game.hint ?? -1]?.ends;
  const checks = game.check.flatMap((place) => disc(place, "check", 0.92));
  marks.replaceChildren(...checks, ...dots, ...(advised ? arrow(advised) : []));
  // Where only a few pieces can move, as when one must capture, they are pointed out.
  frame.classList.toggle("few", selected === null && sources.size <= Math.max(3, game.own.length / 3));
  for (const [place, site] of sites) {
    const isOffered = sources.has(place) || targets.has(place);
    site.classList.toggle("source", sources.has(place));
    site.classList.toggle("target", targets.has(place));
    site.classList.toggle("selected", place === selected);
    if (isOffered === site.hasAttribute("tabindex")) continue;
    for (const [name, value] of [
      ["tabindex", "0"],
      ["role", "button"],
    ]) {
      if (isOffered) site.setAttribute(name, value);
      else site.removeAttribute(name);
    }
  }
}
