// The pop-up that tells apart moves between the same sites, by pictures and in words.

import { element, image, make } from "./dom.js";
import { boxOf, sites } from "./picture.js";

/** @typedef {import("./server.js").Choice} Choice */
/** @typedef {import("./server.js").Game} Game */
/** @typedef {import("./server.js").Preview} Preview */

const box = element("chooser");
/** @type {Choice[]} */
let offered = [];

/**
 * @param {Game} game
 * @param {Choice} choice
 * @param {(choice: Choice) => void} play
 */
export function choiceButton(game, choice, play) {
  const icon = choice.icon !== null && image(game.icons[choice.icon]);
  const button = make("button", { onclick: () => play(choice) }, icon, make("span", {}, choice.label));
  button.dataset.choice = String(choice.index);
  button.classList.toggle("advised", game.hint === choice.index);
  return button;
}

export const isOpen = () => !box.hidden;

/** @param {Choice[]} choices */
export const isOffering = (choices) => choices === offered;

export function close() {
  [box.hidden, offered] = [true, []];
}

/** Beside the site that the moves go to, and within the board. */
function position() {
  const stage = element("stage").getBoundingClientRect();
  const site = sites.get(offered[0].ends?.[1] ?? -1)?.getBoundingClientRect() ?? stage;
  box.style.left = "0";
  const left = (site.left + site.right - box.offsetWidth) / 2 - stage.left;
  const fitsBelow = site.bottom + box.offsetHeight < stage.bottom;
  const top = (fitsBelow ? site.bottom + 4 : site.top - box.offsetHeight - 4) - stage.top;
  box.style.left = `${Math.max(0, Math.min(left, stage.width - box.offsetWidth))}px`;
  box.style.top = `${Math.max(0, top)}px`;
}

/**
 * @param {Game} game
 * @param {Choice[]} choices
 * @param {(choice: Choice) => void} play
 */
export function open(game, choices, play) {
  [box.hidden, offered] = [false, choices];
  box.replaceChildren(...choices.map((choice) => choiceButton(game, choice, play)));
  position();
  // The box has the focus and not its first button, which a second Enter would press unseen.
  box.tabIndex = -1;
  box.focus({ preventScroll: true });
}

/**
 * Gives each choice a close-up of the board after it, unless they all look the same.
 * @param {Choice[]} choices
 * @param {Preview[]} previews
 */
export function illustrate(choices, previews) {
  if (choices !== offered || new Set(previews.map((preview) => preview.svg)).size < 2) return;
  // Where the piece comes from is the same for all, and may be a hand that is far away.
  const [from, to] = choices[0].ends ?? [-1, -1];
  const places = [to, ...previews.flatMap((preview) => preview.changed).filter((place) => place !== from)];
  const boxes = places.flatMap((place) => boxOf(place) ?? []);
  const margin = 0.5 * Math.min(...boxes.map((each) => Math.max(each.width, each.height)));
  const [left, top] = [Math.min(...boxes.map((it) => it.x)), Math.min(...boxes.map((it) => it.y))];
  const right = Math.max(...boxes.map((it) => it.x + it.width));
  const bottom = Math.max(...boxes.map((it) => it.y + it.height));
  const [width, height] = [right - left + 2 * margin, bottom - top + 2 * margin];
  const differInCaptures = new Set(previews.map((preview) => preview.taken)).size > 1;
  for (const { index, svg, taken } of previews) {
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    picture.setAttribute("viewBox", `${left - margin} ${top - margin} ${width} ${height}`);
    picture.setAttribute("width", String(width));
    picture.setAttribute("height", String(height));
    const button = box.querySelector(`[data-choice="${index}"]`);
    const words = button?.querySelector("span");
    if (!button || !words) continue;
    if (differInCaptures) words.textContent = taken ? `Take ${taken}` : "Take nothing";
    button.classList.add("pictured");
    button.replaceChildren(image(new XMLSerializer().serializeToString(picture)), words);
  }
  position();
}
