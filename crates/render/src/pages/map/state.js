// What the reader has chosen, and what follows from it for each game.

import { everyGame, fields, names } from "./data.js";

export const state = {
  /** The field that gives the colours. */
  field: fields[0],
  /** The chosen game, or -1. */
  game: -1,
  /** For each field, the groups that are shown, unless it is empty. `null` is the games with no value. */
  filters: fields.map(() => /** @type {Set<number | null>} */ (new Set())),
  /** The games of the chosen branch. @type {Set<number> | null} */
  branch: null,
};

/** @typedef {"game" | "journey" | "filter" | "size"} Change A journey is to a game that may be out of sight. */

/** @type {((change: Change) => void)[]} */
const views = [];

/** Draws a view now, and again after each change. @param {(change: Change) => void} draw */
export function watch(draw) {
  views.push(draw);
  draw("size");
}

/** @param {Change} change */
export function changed(change) {
  for (const draw of views) draw(change);
}

/** @type {(game: number, change?: Change) => void} */
export function choose(game, change = "journey") {
  state.game = game;
  changed(change);
}

/** @param {number} game */
export function isShown(game) {
  const passes = state.filters.every((groups, field) => groups.size === 0 || groups.has(fields[field].members[game]));
  return passes && (state.branch?.has(game) ?? true);
}

/** White is for no value. @type {(group: number | null) => string} */
export const groupColour = (group) => (group === null ? "#fff" : state.field.colours[group]);
/** @type {(game: number) => string} */
export const colourOf = (game) => groupColour(state.field.members[game]);

/** What is known of a game, field by field. @param {number} game */
export function factsOf(game) {
  return fields.flatMap(({ name, labels, members, texts }) => {
    const group = members[game];
    return group === null ? [] : [`${name}: ${texts?.[game] ?? labels[group]}`];
  });
}

/** @type {(game: number) => string[]} */
export const tipOf = (game) => (game < 0 ? [] : [names[game], ...factsOf(game)]);

/** The shown game that is least far by some measure, or -1 if none is within reach.
 * @type {(reach: number, distance: (game: number) => number) => number} */
export function closest(reach, distance) {
  let [best, least] = [-1, reach];
  for (const game of everyGame) {
    if (distance(game) < least && isShown(game)) [best, least] = [game, distance(game)];
  }
  return best;
}

addEventListener("resize", () => changed("size"));
