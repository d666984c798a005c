// Steps through the frames of a trial. Each frame lists only the places that changed.

/**
 * @typedef {object} Frame
 * @property {string} caption
 * @property {number[]} chances
 * @property {string} [board] The whole picture, where a game on another board begins.
 * @property {[number, string][]} changes
 * @property {string} [facts]
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Frame[]} */
const frames = JSON.parse(element("frames").textContent ?? "[]");
const slider = /** @type {HTMLInputElement} */ (element("ply"));
const moves = [...element("moves").querySelectorAll("button")];
/** The frame whose board is up. */
let opening = -1;
/** @type {Map<number, string>} */
let drawn = new Map();
let timer = 0;

/** @param {number} ply */
function draw(ply) {
  const first = frames.findLastIndex((frame, at) => at <= ply && frame.board);
  if (first !== opening) {
    element("picture").innerHTML = frames[first]?.board ?? "";
    [opening, drawn] = [first, new Map()];
  }
  const contents = new Map(frames.slice(first, ply + 1).flatMap((frame) => frame.changes));
  for (const heap of element("picture").querySelectorAll(".heap")) {
    const place = Number(heap.getAttribute("data-place"));
    if (drawn.get(place) !== contents.get(place)) heap.innerHTML = contents.get(place) ?? "";
  }
  drawn = contents;
}

/** @param {number} wanted */
function show(wanted) {
  const ply = Math.max(0, Math.min(frames.length - 1, wanted));
  draw(ply);
  for (const [at, move] of moves.entries()) move.ariaCurrent = at === ply ? "true" : null;
  element("moves").scrollTop = moves[ply].offsetTop - element("moves").clientHeight / 2;
  element("facts").textContent = frames[ply].facts ?? "";
  slider.valueAsNumber = ply;
  element("caption").textContent = frames[ply].caption;
  element("chances").replaceChildren(
    ...frames[ply].chances.map((chance, index) => {
      const label = document.createElement("label");
      const meter = Object.assign(document.createElement("meter"), { value: chance });
      label.append(`P${index + 1} `, meter, ` ${Math.round(100 * chance)}%`);
      return label;
    }),
  );
  if (ply === frames.length - 1) run(false);
}

/** @param {boolean} running */
function run(running) {
  clearInterval(timer);
  if (running && slider.valueAsNumber === frames.length - 1) show(0);
  timer = running ? window.setInterval(() => show(slider.valueAsNumber + 1), 500) : 0;
  element("run").textContent = running ? "Pause" : "Play";
}

/** @param {number} plies */
function step(plies) {
  run(false);
  show(slider.valueAsNumber + plies);
}

for (const [ply, move] of moves.entries()) move.addEventListener("click", () => step(ply - slider.valueAsNumber));
slider.addEventListener("input", () => step(0));
element("back").addEventListener("click", () => step(-1));
element("forward").addEventListener("click", () => step(1));
element("run").addEventListener("click", () => run(timer === 0));
document.addEventListener("keydown", (event) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -frames.length, End: frames.length }[event.key];
  if (plies && event.target !== slider) step(plies);
});
show(0);
