// The heat map. In a large library, each of its cells is the mean of several games.

import { library, names, trees } from "./data.js";
import { element, tipOver } from "./dom.js";
import { choose, colourOf, isShown, watch } from "./state.js";

const heat = element("heat", HTMLCanvasElement);
const CELLS = library.heat.length;
const BAND = Math.ceil(CELLS / 50);

/** The games of a row or column. @type {(cell: number) => number[]} */
const gamesIn = (cell) => trees[0].order.slice(Math.ceil((cell * names.length) / CELLS), Math.ceil(((cell + 1) * names.length) / CELLS));

/** The row and the column under the pointer, or on an edge one of them. @param {MouseEvent} event */
function cellsAt(event) {
  const cells = [event.offsetY, event.offsetX].map((at) => Math.floor((at * heat.width) / heat.clientWidth) - BAND);
  return cells.filter((cell) => cell >= 0 && cell < CELLS);
}

heat.width = heat.height = CELLS + BAND;
const image = new ImageData(CELLS, CELLS);
library.heat.flat().forEach((hundredths, cell) => {
  const far = hundredths / 100;
  image.data.set([10 + 245 * far ** 1.6, 30 + 225 * far, 90 + 150 * far, 255], 4 * cell);
});
heat.getContext("2d")?.putImageData(image, BAND, BAND);

watch(() => {
  const context = heat.getContext("2d");
  for (let cell = 0; context && cell < CELLS; cell++) {
    const game = gamesIn(cell).find(isShown);
    context.fillStyle = game === undefined ? "#fff" : colourOf(game);
    context.fillRect(0, BAND + cell, Math.ceil(0.7 * BAND), 1);
    context.fillRect(BAND + cell, 0, 1, Math.ceil(0.7 * BAND));
  }
});
tipOver(heat, (event) => {
  const cells = cellsAt(event);
  const lines = cells.map(gamesIn).map(([game, ...more]) => names[game] + (more.length > 0 ? ` and ${more.length} more` : ""));
  return cells.length < 2 ? lines : [...lines, `distance ${(library.heat[cells[0]][cells[1]] / 100).toFixed(2)}`];
});
heat.addEventListener("click", (event) => cellsAt(event).slice(0, 1).forEach((cell) => choose(gamesIn(cell)[0])));
