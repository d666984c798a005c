// Steps through the frames of a trial. Each frame lists only the places that changed.

/** @typedef {{caption: string, chances: number[], changes: [number, string][]}} Frame */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Frame[]} */
const frames = JSON.parse(element("frames").textContent ?? "[]");
const slider = /** @type {HTMLInputElement} */ (element("ply"));
const heaps = new Map(
  [...document.querySelectorAll(".heap")].map((heap) => [Number(heap.getAttribute("data-place")), heap]),
);
/** @type {Map<number, string>} */
let drawn = new Map();
let timer = 0;

/** @param {number} wanted */
function show(wanted) {
  const ply = Math.max(0, Math.min(frames.length - 1, wanted));
  const contents = new Map(frames.slice(0, ply + 1).flatMap((frame) => frame.changes));
  for (const [place, markup] of contents) {
    const heap = heaps.get(place);
    if (heap && drawn.get(place) !== markup) heap.innerHTML = markup;
  }
  drawn = contents;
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

slider.addEventListener("input", () => step(0));
element("back").addEventListener("click", () => step(-1));
element("forward").addEventListener("click", () => step(1));
element("run").addEventListener("click", () => run(timer === 0));
document.addEventListener("keydown", (event) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -frames.length, End: frames.length }[event.key];
  if (plies && event.target !== slider) step(plies);
});
show(0);
