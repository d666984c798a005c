// Colours, search, hover and zoom for the map page. Names reach the document only as text.

/**
 * @typedef {{name: string, groups: string[]}} Colouring
 * @typedef {{names: string[], points: [number, number][], order: number[], colourings: Colouring[]}} Games
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @type {{games: Games, distances: number[][]}} */
const { games, distances } = JSON.parse(element("data", HTMLScriptElement).text);
const { names, points, order, colourings } = games;
const everyGame = names.map((_, game) => game);
const map = element("map", SVGSVGElement);
const heat = element("heat", HTMLCanvasElement);
const search = element("search", HTMLInputElement);
const menu = element("colouring", HTMLSelectElement);
const tip = element("tip", HTMLDivElement);

const PALETTE = (
  "#4269d0 #efb118 #ff725c #3ca951 #a463f2 #6cc5b0 #ff8ab7 #9c6b4e #97bbf5 #b2182b " +
  "#1b5e20 #17325f #c0ca33 #c2188f #00838f #e66100 #5e35b1 #f3c9a0 #6b6b00 #222222"
).split(" ");
const GREY = "#b8bcc4";
const BAND = Math.ceil(names.length / 50);

/** @type {Map<string, string>} */
let colours = new Map();
/** @type {string | undefined} */
let onlyGroup;
let chosen = -1;
let view = { x: 0, y: 0, scale: 1 };

/** @type {(a: number, b: number) => number} */
const distance = (a, b) => (a === b ? 0 : distances[Math.min(a, b)][Math.abs(a - b) - 1] / 1000);
/** @type {(game: number) => string} */
const groupOf = (game) => colourings[menu.selectedIndex].groups[game];
/** @type {(game: number) => string} */
const colourOf = (game) => colours.get(groupOf(game)) ?? GREY;
/** @type {(game: number) => boolean} */
const isShown = (game) =>
  names[game].toLowerCase().includes(search.value.toLowerCase()) &&
  (onlyGroup === undefined || groupOf(game) === onlyGroup);

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @type {(text: string, colour: string, game?: number) => HTMLAnchorElement} */
function entry(text, colour, game) {
  const link = document.createElement("a");
  const dot = link.appendChild(document.createElement("span"));
  dot.className = "dot";
  dot.style.background = colour;
  // A long folder may break after any slash.
  link.append(text.replaceAll("/", "/\u200b"));
  if (game !== undefined) link.dataset.game = String(game);
  return link;
}

/** @type {(id: string, title: string, entries: HTMLElement[]) => void} */
function fillPanel(id, title, entries) {
  const heading = document.createElement("h3");
  heading.textContent = title;
  element(id, HTMLDivElement).replaceChildren(...(title ? [heading, ...entries] : []));
}

const circles = everyGame.map((game) => shape("circle", { "data-game": game, r: names.length > 200 ? 4 : 6 }));
const labels = shape("g", {});
// The chosen game's own point may lie under others.
const ring = shape("ellipse", { id: "ring", rx: 7, ry: 7, visibility: "hidden" });
map.append(...circles, ring, labels);

/** Places the points, and labels those whose names have room. */
function drawMap() {
  /** @type {number[][]} */
  const taken = [];
  labels.replaceChildren();
  const { clientWidth: width, clientHeight: height } = map;
  for (const game of chosen < 0 ? everyGame : [chosen, ...everyGame]) {
    const x = width / 2 + (points[game][0] - view.x) * view.scale;
    const y = height / 2 + (points[game][1] - view.y) * view.scale;
    circles[game].setAttribute("cx", String(x));
    circles[game].setAttribute("cy", String(y));
    if (game === chosen) {
      ring.setAttribute("transform", `translate(${x} ${y})`);
      ring.setAttribute("visibility", "visible");
    }
    const right = x + 14 + 6 * names[game].length;
    const margin = names.length > 200 ? 30 : 12;
    const hasRoom = x > 0 && right < width && y > 0 && y < height;
    const isNamed = game === chosen || isShown(game);
    if (hasRoom && isNamed && !taken.some(([x0, x1, y0]) => x < x1 && x0 < right && Math.abs(y - y0) < margin)) {
      taken.push([x, right, y]);
      labels.appendChild(shape("text", { x: x + 8, y: y + 4 })).textContent = names[game];
    }
  }
}

function showAll() {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = Math.min((map.clientWidth - 220) / (right - left + 1e-6), (map.clientHeight - 40) / (bottom - top + 1e-6));
  view = { x: (left + right) / 2 + 70 / scale, y: (top + bottom) / 2, scale: Math.max(scale, 1) };
  drawMap();
}

/** The distances never change, so they are painted once. */
function drawHeat() {
  heat.width = heat.height = names.length + BAND;
  const image = new ImageData(names.length, names.length);
  order.forEach((a, row) => {
    order.forEach((b, column) => {
      const far = distance(a, b);
      image.data.set([10 + 245 * far ** 1.6, 30 + 225 * far, 90 + 150 * far, 255], 4 * (row * names.length + column));
    });
  });
  heat.getContext("2d")?.putImageData(image, BAND, BAND);
}

function drawHeatEdges() {
  const context = heat.getContext("2d");
  if (!context) return;
  order.forEach((game, row) => {
    context.fillStyle = isShown(game) ? colourOf(game) : "#fff";
    context.fillRect(0, BAND + row, Math.ceil(0.7 * BAND), 1);
    context.fillRect(BAND + row, 0, 1, Math.ceil(0.7 * BAND));
  });
}

function refresh() {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const group of everyGame.map(groupOf)) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const groups = [...sizes].sort((a, b) => b[1] - a[1]);
  colours = new Map(groups.filter(([group]) => group).map(([group], rank) => [group, PALETTE[rank] ?? GREY]));
  const legend = groups.map(([group, size]) => {
    const link = entry(`${group || "none"} (${size})`, colours.get(group) ?? GREY);
    link.classList.toggle("chosen", group === onlyGroup);
    link.onclick = () => {
      onlyGroup = group === onlyGroup ? undefined : group;
      refresh();
    };
    return link;
  });
  fillPanel("legend", `By ${menu.value} (click to isolate)`, legend);

  // The shortest names match the search best.
  const found = everyGame.filter(isShown).sort((a, b) => names[a].length - names[b].length);
  const links = found.slice(0, 15).map((game) => entry(names[game], colourOf(game), game));
  const cut = found.length > links.length ? `, the first ${links.length} shown` : "";
  fillPanel("found", search.value && `${found.length} found${cut}`, links);
  const others = chosen < 0 ? [] : everyGame.filter((game) => game !== chosen);
  const nearest = others.sort((a, b) => distance(chosen, a) - distance(chosen, b)).slice(0, 10);
  const rows = nearest.map((game) => entry(`${distance(chosen, game).toFixed(3)} ${names[game]}`, colourOf(game), game));
  fillPanel("chosen", chosen < 0 ? "" : `Nearest to ${names[chosen]}`, rows);

  for (const mark of document.querySelectorAll("main [data-game]")) {
    const game = Number(mark.getAttribute("data-game"));
    mark.classList.toggle("faded", !isShown(game));
    mark.classList.toggle("chosen", game === chosen);
    (mark.querySelector("circle") ?? mark).setAttribute("fill", colourOf(game));
  }
  drawMap();
  drawHeatEdges();
}

/** The games under the pointer: one, or on the heat map a row and a column. @param {MouseEvent} event */
function gamesAt(event) {
  if (event.target === heat) {
    const cells = [event.offsetY, event.offsetX].map((at) => Math.floor((at * heat.width) / heat.clientWidth) - BAND);
    return cells.filter((cell) => cell >= 0 && cell < order.length).map((cell) => order[cell]);
  }
  const mark = event.target instanceof Element ? event.target.closest("[data-game]") : null;
  return mark ? [Number(mark.getAttribute("data-game"))] : [];
}

document.addEventListener("mousemove", (event) => {
  const under = gamesAt(event);
  const lines = under.map((game) => (groupOf(game) ? `${names[game]} (${groupOf(game)})` : names[game]));
  if (under.length === 2) lines.push(`distance ${distance(under[0], under[1]).toFixed(3)}`);
  tip.textContent = lines.join("\n");
  tip.hidden = lines.length === 0;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${event.clientY + 14}px`;
});

document.addEventListener("scroll", () => (tip.hidden = true), { capture: true });

document.addEventListener("click", (event) => {
  const [game] = gamesAt(event);
  if (game === undefined) return;
  chosen = game;
  refresh();
  for (const tree of document.querySelectorAll(".tree")) {
    const row = tree.querySelector(`[data-game="${game}"] circle`);
    if (event.target instanceof Node && tree.contains(event.target)) continue;
    tree.scrollTop = Number(row?.getAttribute("cy")) - tree.clientHeight / 2;
  }
});

map.addEventListener("dblclick", (event) => {
  const box = map.getBoundingClientRect();
  view.x += (event.clientX - box.left - box.width / 2) / view.scale;
  view.y += (event.clientY - box.top - box.height / 2) / view.scale;
  view.scale *= event.shiftKey ? 0.4 : 2.5;
  drawMap();
});

map.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  view.x -= event.movementX / view.scale;
  view.y -= event.movementY / view.scale;
  drawMap();
});

menu.addEventListener("change", () => {
  onlyGroup = undefined;
  refresh();
});
search.addEventListener("input", refresh);
element("reset", HTMLButtonElement).addEventListener("click", showAll);
addEventListener("resize", showAll);
drawHeat();
refresh();
showAll();
