// Keeps the page in step with the server, and sends what the buttons and the keys ask for.

import { cancel, focusBoard, listen, showBoard } from "./board.js";
import { element, field, make, say } from "./dom.js";
import { instruction, showListing, showPanels, showReasons } from "./panels.js";
import { Refusal, call, watch } from "./server.js";
import { offerZoom, toggleZoom } from "./zoom.js";

/** @typedef {import("./server.js").Choice} Choice */
/** @typedef {import("./server.js").Command} Command */
/** @typedef {import("./server.js").View} View */

/** How long a move is left to be seen before the computer starts on the next. */
const BREATH_MS = 280;
/** After these, the page shows the latest position. */
const LEAPS = new Set(["undo", "branch", "restart", "open", "load"]);

/** @type {View | null} */
let view = null;
/** The revision that is shown; 0 while the server cannot be reached. */
let revision = 0;
/** The position that is being looked at, if it is not the latest. @type {number | null} */
let ply = null;
/** @type {boolean | null} */
let flipped = JSON.parse(sessionStorage.getItem("flipped") ?? "null");
/** Calls go one at a time. @type {Promise<unknown>} */
let queue = Promise.resolve();
let nudge = 0;

/**
 * Shows a new view, after any command, and gives the command's answer.
 * @param {Command} [command]
 */
function send(command) {
  // The server drops a move that was chosen in a position that has passed.
  const stamp = view?.stamp;
  const answered = queue.then(async () => {
    if (command && LEAPS.has(command.op)) ply = null;
    const next = await call({ stamp, ply, flipped, command }).catch((error) => {
      if (error instanceof Refusal) say("notice", `gdc refused that: ${error.message}`);
      else lose();
    });
    if (next) show(next);
    return next?.answer;
  });
  queue = answered.catch(reportError);
  return answered;
}

function lose() {
  revision = 0;
  say("problem", "gdc has stopped. Start it again, and the game will go on here.");
}

/** @param {number} wanted */
function review(wanted) {
  ply = wanted >= (view?.game?.plies ?? 0) ? null : Math.max(0, wanted);
  return send();
}

/** @param {Choice} choice */
const play = (choice) => send({ op: "play", index: choice.index });

/** @param {[number, number] | string} attempt */
async function explain(attempt) {
  const reasons = await send({ op: "why", attempt });
  if (Array.isArray(reasons)) showReasons(reasons);
}

const actions = { send, play, review };

/** @param {View} next */
function show(next) {
  const { game } = next;
  const isSamePosition = next.stamp === view?.stamp && game?.ply === view.game?.ply;
  [view, revision] = [next, next.revision];
  say("problem", next.problem);
  say("notice", next.notice);
  element("game").hidden = game === null;
  clearTimeout(nudge);
  if (game === null) return;
  if (ply !== null && ply >= game.plies) ply = null;
  showPanels(next, game, actions);
  showBoard(game, isSamePosition);
  offerZoom();
  if (game.over || !isSamePosition) showReasons(game.ending ?? []);
  if (game.agentToMove && !game.thinking && !game.paused) {
    nudge = window.setTimeout(() => send({ op: "agent" }), BREATH_MS);
  }
}

function flip() {
  flipped = !(flipped ?? view?.game?.flipped);
  sessionStorage.setItem("flipped", String(flipped));
  return send();
}

async function save() {
  const file = /** @type {{name: string, text: string} | null} */ (await send({ op: "save" }));
  if (!file) return;
  const href = URL.createObjectURL(new Blob([file.text], { type: "application/json" }));
  make("a", { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

async function load() {
  // As text, since a seed does not fit in a JavaScript number.
  const text = await field("file").files?.[0]?.text();
  field("file").value = "";
  if (text !== undefined) await send({ op: "load", text });
}

/** @param {Event} event */
function playTyped(event) {
  event.preventDefault();
  const squeezed = (/** @type {string} */ text) => text.toLowerCase().replaceAll(/[ -]/g, "");
  const [typed, choices] = [field("typed").value.trim(), view?.game?.choices ?? []];
  if (typed === "" || choices.length === 0) return;
  const [found] = [
    choices.filter(({ text }) => text === typed),
    choices.filter(({ text, label }) => [text, label].some((name) => squeezed(name) === squeezed(typed))),
    choices.filter(({ text }) => squeezed(text).startsWith(squeezed(typed))),
    choices.filter(({ text }) => text.toLowerCase().endsWith(`-${typed.toLowerCase()}`)),
  ].filter((matches) => matches.length > 0);
  if (!found) return explain(typed);
  if (found.length > 1) {
    const message = `Which one? ${found.map(({ text }) => text).join(", ")}`;
    return showReasons([{ message, where: null, rule: null }]);
  }
  field("typed").value = "";
  return play(found[0]);
}

/** @param {number} plies */
const step = (plies) => review((ply ?? view?.game?.plies ?? 0) + plies);

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  first: () => review(0),
  back: () => step(-1),
  forward: () => step(1),
  latest: () => review(Infinity),
  return: () => review(Infinity),
  branch: () => send({ op: "branch", ply: view?.game?.ply }),
  hurry: () => send({ op: "hurry" }),
  pause: () => send({ op: "pause", paused: !view?.game?.paused }),
  undo: () => send({ op: "undo" }),
  hint: () => send({ op: "hint" }),
  restart: () => send({ op: "restart" }),
  again: () => send({ op: "restart" }),
  load: () => field("file").click(),
  zoom: toggleZoom,
  flip,
  save,
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: BUTTONS.back,
  ArrowRight: BUTTONS.forward,
  Home: BUTTONS.first,
  End: BUTTONS.latest,
  Escape: cancel,
  b: () => focusBoard(),
  f: flip,
  h: BUTTONS.hint,
  u: BUTTONS.undo,
  z: toggleZoom,
  m: () => {
    element("listing").setAttribute("open", "");
    element("typed").focus();
  },
};

for (const [id, act] of Object.entries(BUTTONS)) element(id).addEventListener("click", act);
for (const id of ["style", "layout"]) {
  element(id).addEventListener("change", () =>
    send({ op: "design", style: field("style").value || null, layout: field("layout").value }),
  );
}
element("file").addEventListener("change", load);
element("typing").addEventListener("submit", playTyped);
element("listing").addEventListener("toggle", () => view?.game && showListing(view.game, actions));
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    if (key === "Escape") target.blur();
    return;
  }
  const act = KEYS[key.length === 1 ? key.toLowerCase() : key];
  if (!act || !view?.game || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
});

listen({
  play,
  explain,
  async preview(choices) {
    const previews = await send({ op: "preview", indices: choices.map((choice) => choice.index) });
    return Array.isArray(previews) ? previews : [];
  },
  prompt(words) {
    if (!view?.game) return;
    say("instruction", words ?? instruction(view.game));
    if (words) showReasons([]);
  },
});
void watch(
  () => revision,
  async (latest) => {
    if (latest === null) return lose();
    // The news may be of this tab's own command, whose view is on its way.
    await queue;
    if (latest !== revision) await send();
  },
);
