// Turns clicks, drags and keys on the board into moves.

import * as chooser from "./chooser.js";
import { element } from "./dom.js";
import { boxOf, centre, draw, lift, mark, placeOf, pointOf, sites } from "./picture.js";

/** @typedef {import("./server.js").Choice} Choice */
/** @typedef {import("./server.js").Game} Game */
/**
 * @typedef {object} Handlers
 * @property {(choice: Choice) => Promise<unknown>} play
 * @property {(choices: Choice[]) => Promise<import("./server.js").Preview[]>} preview
 * @property {(ends: [number, number]) => void} explain Of a move that is not legal.
 * @property {(prompt: string | null) => void} prompt What is left to do of a move that has been begun.
 */

/** How far a press must go to be a drag, in pixels. */
const SLACK = 5;
/** @type {Record<string, [number, number]>} */
const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const frame = element("picture");
/** @type {Handlers} */
let handlers;
/** @type {Game} */
let game;
/** The ends of every choice that has any. @type {[number, number][]} */
let ends = [];
/** The place that was picked first. @type {number | null} */
let selected = null;
/** @type {{place: number, start: PointerEvent, piece: SVGGraphicsElement | null, isDrag: boolean} | null} */
let press = null;
/** The click that ends a drag is not a click on a site. */
let endsDrag = false;
let wasDropped = false;
let usesKeys = false;

/**
 * @param {number} from
 * @param {number} to
 */
const between = (from, to) => game.choices.filter(({ ends }) => ends?.[0] === from && ends[1] === to);

/** @param {number} place */
const isSource = (place) => ends.some(([from, to]) => from === place && to !== place);

/**
 * A piece that cannot move can still be picked up, to learn why it cannot go somewhere.
 * @param {number} place
 */
const canPickUp = (place) =>
  isSource(place) ||
  (game.own.includes(place) && between(place, place).length === 0 && ends.some(([from, to]) => from !== to));

/** The place that every move sets out from, such as a hand, which then needs no click. */
function onlySource() {
  return ends.length > 0 && ends.every(([from]) => from === ends[0][0]) && isSource(ends[0][0]) ? ends[0][0] : null;
}

/** @param {number | null} place */
function select(place) {
  selected = place ?? onlySource();
  const sources = new Set(ends.filter(([from, to]) => from !== to).map(([from]) => from));
  const targets = new Set(ends.filter(([from, to]) => from === (selected ?? to)).map(([, to]) => to));
  mark(game, { sources, targets, selected });
  if (selected === onlySource()) handlers.prompt(null);
  else handlers.prompt(targets.size ? "Choose where it goes." : "This piece cannot move. Try a move to learn why.");
}

/** @param {Choice[]} choices With the same ends. */
async function choose(choices) {
  if (choices.length === 1) return handlers.play(choices[0]);
  chooser.open(game, choices, handlers.play);
  const icons = new Set(choices.map((choice) => choice.icon));
  if (!game.previews || icons.size === choices.length) return;
  // The words show at once, and the pictures follow if they are still wanted.
  await new Promise(requestAnimationFrame);
  if (chooser.isOffering(choices)) chooser.illustrate(choices, await handlers.preview(choices));
}

/** @param {number | null} place */
function pick(place) {
  const wasOpen = chooser.isOpen();
  chooser.close();
  if (place === null || game.choices.length === 0) return select(null);
  const from = selected ?? place;
  // A place that can be both played on and moved from is picked up first, and played on by a second click.
  const choices = selected === null && isSource(place) ? [] : between(from, place);
  if (choices.length > 0) return choose(choices);
  if (place !== selected && canPickUp(place)) return select(place);
  const isAttempt = place !== selected && !wasOpen;
  select(null);
  if (isAttempt) handlers.explain([from, place]);
}

/** @param {PointerEvent} event */
function drag(event) {
  if (press?.start.pointerId !== event.pointerId) return;
  const { start, place } = press;
  if (!press.isDrag) {
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < SLACK) return;
    chooser.close();
    select(place);
    [press.isDrag, press.piece] = [true, lift(place)];
    frame.classList.add("dragging");
  }
  const [from, to] = [pointOf(start), pointOf(event)];
  press.piece?.setAttribute("transform", `translate(${to.x - from.x} ${to.y - from.y})`);
}

/** @param {PointerEvent} event */
async function drop(event) {
  if (press?.start.pointerId !== event.pointerId) return;
  const { place: from, piece, isDrag } = press;
  press = null;
  frame.classList.remove("dragging");
  if (!isDrag) return;
  endsDrag = true;
  const to = event.type === "pointerup" ? placeOf(document.elementFromPoint(event.clientX, event.clientY)) : null;
  const choices = to === null || to === from ? [] : between(from, to);
  if (choices.length === 1) {
    // It stays where it was dropped until the new picture comes.
    wasDropped = true;
    await choose(choices);
    wasDropped = false;
  } else if (choices.length > 1) {
    void choose(choices);
  } else if (to !== from) {
    select(null);
    if (to !== null) handlers.explain([from, to]);
  }
  piece?.removeAttribute("transform");
}

const offeredSites = () => [...sites].filter(([, site]) => site.hasAttribute("tabindex"));

/**
 * Moves the focus to the nearest site that is offered in a direction.
 * @param {number} place
 * @param {[number, number]} heading
 */
function stepFocus(place, [dx, dy]) {
  const box = boxOf(place);
  if (!box) return;
  const here = centre(box);
  const ahead = offeredSites().flatMap(([, site]) => {
    const { x, y } = centre(site.getBBox());
    const [along, across] = [(x - here.x) * dx + (y - here.y) * dy, (x - here.x) * dy - (y - here.y) * dx];
    return along > 1 ? [{ site, cost: along + 3 * Math.abs(across) }] : [];
  });
  ahead.toSorted((a, b) => a.cost - b.cost)[0]?.site.focus({ preventScroll: true });
}

/** Puts the focus on the offered site that is nearest to a place. @param {number} [near] */
export function focusBoard(near) {
  const box = boxOf(near ?? -1);
  const distance = (/** @type {SVGGraphicsElement} */ site) => {
    const [a, b] = [centre(site.getBBox()), centre(box ?? site.getBBox())];
    return Math.hypot(a.x - b.x, a.y - b.y);
  };
  usesKeys = true;
  const all = offeredSites().map(([, site]) => site);
  all.toSorted((a, b) => distance(a) - distance(b))[0]?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const place = placeOf(event.target);
  if (place === null || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") {
    usesKeys = true;
    void pick(place);
  } else if (HEADINGS[event.key]) stepFocus(place, HEADINGS[event.key]);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Drops a move that has been begun, or else leaves the board. */
export function cancel() {
  const wasBegun = chooser.isOpen() || selected !== onlySource();
  chooser.close();
  select(null);
  if (wasBegun || !(document.activeElement instanceof SVGElement)) return;
  usesKeys = false;
  document.activeElement.blur();
}

/**
 * @param {Game} next
 * @param {boolean} isSamePosition If so, a move that has been begun goes on.
 */
export function showBoard(next, isSamePosition) {
  const [focused, isSamePicture] = [placeOf(document.activeElement), game?.svg === next.svg];
  const goesOn = isSamePosition && game.choices.length === next.choices.length;
  game = next;
  ends = game.choices.flatMap((choice) => (choice.ends ? [choice.ends] : []));
  draw(game, wasDropped);
  if (!goesOn || !isSamePicture) {
    press = null;
    frame.classList.remove("dragging");
    chooser.close();
  }
  select(goesOn ? selected : null);
  if (usesKeys && (document.activeElement === document.body || focused !== null)) focusBoard(focused ?? game.last.at(-1));
  // A choice such as a promotion has no site to be picked.
  const isOneChoice = game.choices.length > 1 && ends.length === game.choices.length;
  if (!goesOn && isOneChoice && between(...ends[0]).length === ends.length) void choose(game.choices);
}

/** @param {Handlers} given */
export function listen(given) {
  handlers = given;
  frame.addEventListener("pointerdown", (event) => {
    const place = placeOf(event.target);
    [endsDrag, usesKeys] = [false, false];
    if (place !== null && event.button === 0 && canPickUp(place)) {
      press = { place, start: event, piece: null, isDrag: false };
    }
  });
  // A click leaves the focus alone, so that the arrows go on stepping through the game.
  frame.addEventListener("mousedown", (event) => event.preventDefault());
  // The page scrolls under a finger, unless that holds a piece.
  frame.addEventListener("touchmove", (event) => press && event.preventDefault(), { passive: false });
  frame.addEventListener("click", (event) => {
    if (!endsDrag) void pick(placeOf(event.target));
    endsDrag = false;
  });
  frame.addEventListener("keydown", onKey);
  window.addEventListener("pointermove", drag);
  window.addEventListener("pointerup", drop);
  window.addEventListener("pointercancel", drop);
}
