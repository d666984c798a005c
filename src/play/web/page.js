// Shows what the server sends, and turns clicks into moves. The server knows the rules and draws the board.

/** @typedef {{index: number, ends: [number, number] | null, text: string}} Choice */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} svg Markup in which the server has escaped all text.
 * @property {string} status
 * @property {boolean} over
 * @property {boolean} agentToMove
 * @property {boolean} canUndo
 * @property {number | null} awaited The player who is to be handed the screen before their secrets are shown.
 * @property {Choice[]} choices
 * @property {string[]} log
 * @property {number} logStart
 * @property {string[]} seats
 * @property {string[]} offered
 * @property {string} style
 * @property {string} layout
 */
/** @typedef {{revision: number, problem: string | null, game: Game | null}} View */

const POLL_MS = 400;
const CROWD = 40;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ (element(id));

let revision = 0;
/** @type {Game | null} */
let game = null;
/** The place that was clicked first. @type {number | null} */
let selected = null;
/** Moves that clicks cannot tell apart. @type {Choice[]} */
let tied = [];
/** Requests go one at a time. */
let queue = Promise.resolve();

/**
 * Without a command, only asks for news.
 * @param {object} [command]
 * @param {number} [seen] The revision that a move was chosen on. Other commands suit any.
 */
function send(command, seen) {
  queue = queue.then(async () => {
    try {
      const body = JSON.stringify({ seen: seen ?? revision, command });
      const response = await fetch("/table", { method: "POST", headers: { "Content-Type": "application/json" }, body });
      /** @type {View | null} */
      const view = response.ok ? await response.json() : null;
      if (view) show(view);
    } catch {
      show({ revision: 0, problem: "gdc has stopped. Start it again on the same port to go on.", game: null });
    }
  });
  return queue;
}

/** @param {Choice} choice */
const play = (choice) => send({ op: "play", index: choice.index }, revision);

/** @param {Choice} choice */
function button(choice) {
  return Object.assign(document.createElement("button"), { textContent: choice.text, onclick: () => play(choice) });
}

/**
 * The place that every move sets out from, such as a hand, which then needs no click.
 * @param {Game} game
 */
function onlySource({ choices }) {
  const ends = choices.flatMap((choice) => (choice.ends ? [choice.ends] : []));
  return ends.length > 0 && ends.every(([from, to]) => from === ends[0][0] && from !== to) ? ends[0][0] : null;
}

/** @param {View} view */
function show(view) {
  ({ revision, game } = view);
  [selected, tied] = [game && onlySource(game), []];
  element("problem").hidden = view.problem === null;
  element("problem").textContent = view.problem;
  element("game").hidden = game === null;
  if (game === null) return;

  const focused = document.activeElement?.getAttribute("data-place");
  document.title = element("name").textContent = game.name;
  element("picture").innerHTML = game.svg;
  element("status").textContent = game.status;
  element("status").classList.toggle("over", game.over);
  element("take").hidden = game.awaited === null;
  element("take").textContent = `I am P${game.awaited}: show my view`;
  element("undo").toggleAttribute("disabled", !game.canUndo);
  element("moves").replaceChildren(...game.choices.map(button));
  element("log").setAttribute("start", String(game.logStart));
  element("log").replaceChildren(
    ...game.log.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  element("log").scrollTop = element("log").scrollHeight;
  menu("style").value = game.style;
  menu("layout").value = game.layout;
  showSeats(game);
  showChoices(game);
  const site = focused && document.querySelector(".site[tabindex]");
  if (site instanceof SVGElement) site.focus({ preventScroll: true });
}

/** @param {Game} game */
function showSeats({ seats, offered }) {
  // Rebuilding would close a menu that is open while agents play.
  const key = JSON.stringify([seats, offered]);
  if (element("seats").dataset.key === key) return;
  element("seats").dataset.key = key;
  element("seats").replaceChildren(
    ...seats.map((seat, index) => {
      const [label, select] = [document.createElement("label"), document.createElement("select")];
      select.append(...offered.map((name) => new Option(name, name, false, name === seat)));
      select.addEventListener("change", () => send({ op: "seat", player: index + 1, seat: select.value }));
      label.append(`P${index + 1}`, select);
      return label;
    }),
  );
}

/** @param {Game} game */
function showChoices({ choices, agentToMove, awaited }) {
  const ends = choices.flatMap((choice) => (choice.ends ? [choice.ends] : []));
  const sources = new Set(ends.filter(([from, to]) => from !== to).map(([from]) => from));
  const targets = new Set(ends.filter(([from, to]) => from === (selected ?? to)).map(([, to]) => to));
  for (const site of document.querySelectorAll(".site")) {
    const place = Number(site.getAttribute("data-place"));
    site.classList.toggle("source", selected === null && sources.has(place));
    site.classList.toggle("target", targets.has(place));
    site.classList.toggle("selected", place === selected);
    if (sources.has(place) || targets.has(place)) {
      site.setAttribute("tabindex", "0");
      site.setAttribute("role", "button");
    } else {
      site.removeAttribute("tabindex");
      site.removeAttribute("role");
    }
  }
  element("picture").classList.toggle("crowded", targets.size > CROWD);
  element("offers").replaceChildren(...(tied.length ? tied : choices.filter((choice) => !choice.ends)).map(button));
  /** @type {[unknown, string][]} */
  const hints = [
    [agentToMove, "Thinking…"],
    [awaited, `Pass the screen to P${awaited}.`],
    [tied.length, "Which move?"],
    [selected !== null, "Click where it goes."],
    [sources.size, "Click a piece to move it."],
    [targets.size, "Click a marked site."],
  ];
  element("hint").textContent = hints.find(([holds]) => holds)?.[1] ?? "";
}

/** @param {Event} event */
function pick(event) {
  if (game === null) return;
  const site = event.target instanceof Element ? event.target.closest(".site") : null;
  const place = site ? Number(site.getAttribute("data-place")) : -1;
  const arriving = game.choices.filter(({ ends }) => ends?.[1] === place);
  const isSource = game.choices.some(({ ends }) => ends?.[0] === place && ends[1] !== place);
  const from = selected ?? (isSource ? -1 : place);
  const matches = arriving.filter(({ ends }) => ends?.[0] === from);
  if (matches.length === 1) play(matches[0]);
  else if (matches.length > 1) tied = matches;
  else [selected, tied] = [isSource && place !== selected ? place : onlySource(game), []];
  showChoices(game);
}

async function poll() {
  await (game?.agentToMove ? send({ op: "agent" }, revision) : send());
  setTimeout(poll, POLL_MS);
}

element("picture").addEventListener("click", pick);
element("picture").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  pick(event);
});
element("take").addEventListener("click", () => send({ op: "take" }, revision));
element("undo").addEventListener("click", () => send({ op: "undo" }));
element("restart").addEventListener("click", () => send({ op: "restart" }));
for (const id of ["style", "layout"]) {
  menu(id).addEventListener("change", () =>
    send({ op: "design", style: menu("style").value, layout: menu("layout").value }),
  );
}
poll();
