// The games along a time axis, with a lane for each group of the colouring.

import { everyGame, library } from "./data.js";
import { element, make, surface, tipOver } from "./dom.js";
import { choose, closest, colourOf, isShown, state, tipOf, watch } from "./state.js";

const LANE = 44;
const MOST_LANES = 20;

/** @param {NonNullable<typeof library.timeline>} timeline */
function showTimeline({ caption, spans, ticks }) {
  const canvas = element("timeline", HTMLCanvasElement);
  const dated = everyGame.filter((game) => spans[game]).sort((a, b) => (spans[a]?.[0] ?? 0) - (spans[b]?.[0] ?? 0));
  element("when", HTMLParagraphElement).textContent = `By ${caption}. ${dated.length} of ${everyGame.length} games have a date.`;
  /** Where each game's dot is. @type {Map<number, number[]>} */
  const dots = new Map();

  function drawLanes() {
    const { labels, members } = state.field;
    /** @type {(game: number) => number} */
    const groupOf = (game) => Math.min(members[game] ?? MOST_LANES + 1, members[game] === null ? Infinity : MOST_LANES);
    const lanes = [...new Set(dated.map(groupOf))].sort((a, b) => a - b);
    canvas.style.height = `${lanes.length * LANE + 22}px`;
    const [context, width] = [surface(canvas), canvas.clientWidth];
    /** @type {(place: number) => number} */
    const x = (place) => 28 + place * (width - 56);
    context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    for (const [place, text] of ticks) {
      context.fillStyle = "#e4e4ee";
      context.fillRect(x(place), 18, 1, lanes.length * LANE);
      context.fillStyle = "#223";
      context.fillText(text, x(place) - context.measureText(text).width / 2, 12);
    }
    lanes.forEach((group, lane) => {
      context.fillStyle = "#ccd";
      context.fillRect(0, 18 + lane * LANE, width, 1);
      context.fillStyle = "#556";
      context.fillText(group < MOST_LANES ? labels[group] : group === MOST_LANES ? "others" : "not known", 2, 31 + lane * LANE);
    });
    // Games of about one date take turns at three heights, so that they do not hide each other.
    const counts = lanes.map(() => 0);
    for (const game of dated) {
      const [lane, [first, last]] = [lanes.indexOf(groupOf(game)), (spans[game] ?? []).map(x)];
      const y = 39 + lane * LANE + 8 * (counts[lane]++ % 3);
      dots.set(game, [first, y]);
      context.globalAlpha = isShown(game) ? 1 : 0.08;
      context.fillStyle = "#2233";
      context.fillRect(first, y - 0.5, last - first, 1);
      context.fillStyle = colourOf(game);
      context.strokeStyle = "#2236";
      context.beginPath();
      context.arc(first, y, 3.5, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  // The ring is no part of the canvas, since drawing thousands of dots again would slow every search.
  const ring = make("div", "ring");
  canvas.before(make("div", "anchor", ring));
  watch((change) => {
    if (change === "filter" || change === "size") drawLanes();
    const dot = dots.get(state.game);
    ring.hidden = !dot;
    if (dot) ring.style.translate = `${dot[0]}px ${dot[1]}px`;
  });

  /** @param {MouseEvent} event */
  const gameUnder = (event) =>
    closest(12, (game) => {
      const dot = dots.get(game);
      return dot ? Math.hypot(dot[0] - event.offsetX, dot[1] - event.offsetY) : Infinity;
    });
  tipOver(canvas, (event) => tipOf(gameUnder(event)));
  canvas.addEventListener("click", (event) => choose(gameUnder(event)));
}

if (library.timeline) showTimeline(library.timeline);
