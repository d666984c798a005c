// Everything round the board: the rules, the players, the turn, the log and the saved games.

import { choiceButton } from "./chooser.js";
import { element, field, fill, image, make, say } from "./dom.js";

/** @typedef {import("./server.js").Choice} Choice */
/** @typedef {import("./server.js").Game} Game */
/** @typedef {import("./server.js").Player} Player */
/** @typedef {import("./server.js").Reason} Reason */
/** @typedef {import("./server.js").View} View */
/**
 * @typedef {object} Actions
 * @property {(command: import("./server.js").Command) => unknown} send
 * @property {(choice: Choice) => unknown} play
 * @property {(ply: number) => unknown} review
 */

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {Game} game
 * @param {number} number From 1.
 * @param {string | null} [piece] One to show in place of the player's usual one.
 */
function emblem(game, number, piece) {
  const icon = piece ?? game.players[number - 1]?.icon;
  return make("span", { className: "emblem" }, icon ? image(game.icons[icon], `P${number}`) : String(number));
}

/** @param {View["about"]} about */
function showAbout(about) {
  say("description", about.description);
  say("rules-heading", about.summarised ? "Rules, as gdc reads them" : "Rules");
  say("rules", about.rules);
  fill(element("credits"), about.credits, () =>
    about.credits.flatMap(([heading, text]) => [make("dt", {}, heading), make("dd", {}, text)]),
  );
}

/**
 * @param {Game} game
 * @param {Player} player
 */
function tallies(game, { score, amount, payoff, team, facts }) {
  const title = game.provisional ? "The score if the game ended now" : "Score";
  return [
    ...facts.map((fact) => make("span", { className: "tag" }, fact)),
    team !== null && make("span", { className: "tag" }, `team ${team}`),
    amount !== null && make("span", { className: "tag" }, `stake ${amount}`),
    payoff !== null && make("span", { className: "tag" }, `paid ${payoff}`),
    score !== null && game.provisional && make("span", { className: "tag" }, "if it ended now"),
    score !== null && make("span", { className: "score", title }, String(score)),
  ].filter((part) => part !== false);
}

/**
 * @param {View} view
 * @param {Game} game
 * @param {Actions} actions
 */
function showPlayers({ levels }, game, { send }) {
  const numbers = game.players.map((_, index) => index + 1);
  const nearest = game.flipped ? Math.min(2, numbers.length) : 1;
  const sides = { far: numbers.filter((number) => number !== nearest), near: [nearest] };
  for (const [id, members] of Object.entries(sides)) {
    const seats = members.map((number) => game.players[number - 1].seat);
    const names = members.map((number) => game.players[number - 1].name);
    fill(element(id), [members, seats, names, game.seats, levels], () =>
      members.map((number, at) => {
        const options = levels.map(({ seat, name, detail }) => {
          const selected = seat === game.seats[seats[at] - 1];
          return make("option", { value: seat, selected }, detail ? `${name}: ${detail}` : name);
        });
        const menu = make("select", { ariaLabel: `Who plays ${names[at]}` }, ...options);
        menu.addEventListener("change", () => {
          send({ op: "seat", number: seats[at], seat: menu.value });
          menu.blur();
        });
        const parts = ["badge", "tallies", "captured"].map((className) => make("span", { className }));
        const who = make("span", { className: "who" }, make("strong", {}, names[at]), menu);
        return make("div", { className: "player", id: `player-${number}` }, parts[0], who, parts[2], parts[1]);
      }),
    );
  }
  for (const [index, player] of game.players.entries()) {
    const bar = element(`player-${index + 1}`);
    const [badge, , captured, figures] = bar.children;
    bar.classList.toggle("to-move", player.toMove);
    fill(badge, player.icon && game.icons[player.icon], () => [emblem(game, index + 1)]);
    figures.replaceChildren(...tallies(game, player));
    fill(captured, [player.captured, player.captured.map(({ icon }) => game.icons[icon])], () =>
      player.captured.map(({ icon, name, count }) =>
        make("span", {}, image(game.icons[icon], `Captured: ${name}`), count > 1 && `×${count}`),
      ),
    );
  }
}

/**
 * Says why a move is not legal or the game has ended: the likeliest reason, and the others on request.
 * @param {Reason[]} reasons
 */
export function showReasons(reasons) {
  fill(element("reasons"), reasons, () => {
    const [first, ...others] = reasons;
    if (!first) return [];
    const quoted = (/** @type {Reason} */ { rule, where }) =>
      rule === null ? [] : [make("code", {}, rule), make("small", {}, where ?? "")];
    // The server puts what it quotes of the rules between backticks.
    const told = (/** @type {Reason} */ { message }) =>
      make("p", {}, ...message.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));
    const more = [...quoted(first), ...others.flatMap((other) => [told(other), ...quoted(other)])];
    const details = more.length > 0 ? [make("details", {}, make("summary", {}, "Show the rule"), ...more)] : [];
    return [told(first), ...details];
  });
}

/** What is going on, where nothing has been picked up. @param {Game} game */
export function instruction(game) {
  const mover = game.players.find((player) => player.toMove);
  if (game.ply < game.plies) return `After ${counted(game.ply, "move")} of ${game.plies}.`;
  if (game.agentToMove) return game.paused && !game.thinking ? "The computer is paused." : "Thinking…";
  if (game.hinting) return "Looking for a good move…";
  if (game.hint !== null) return `Try ${game.choices[game.hint].text}.`;
  if (game.awaited) return `Pass the screen to ${game.awaited}.`;
  return game.instruction ?? (mover && !game.held.includes(mover.seat) ? `Waiting for ${mover.name}.` : null);
}

/**
 * @param {Game} game
 * @param {Actions} actions
 */
function showTurn(game, { play }) {
  const [isLive, siteless] = [game.ply === game.plies, game.choices.filter((choice) => !choice.ends)];
  say("status", game.status);
  element("turn").classList.toggle("over", game.over);
  element("turn").classList.toggle("yours", game.choices.length > 0);
  say("check", game.check.length > 0 ? "Check" : null);
  fill(element("dice"), [game.dice, game.pot], () => [
    ...game.dice.map(({ icon, number, spent }) => {
      return Object.assign(image(game.icons[icon], spent ? `${number}, used` : String(number)), {
        className: spent ? "spent" : "",
      });
    }),
    ...(game.pot === null ? [] : [`Pot: ${game.pot}`]),
  ]);
  fill(element("offers"), [siteless, game.hint], () => siteless.map((choice) => choiceButton(game, choice, play)));
  fill(element("facts"), game.facts, () => game.facts.map((fact) => make("li", {}, fact)));
  element("hurry").hidden = !(isLive && game.agentToMove);
  say("pause", isLive && game.agentToMove ? (game.paused ? "Go on" : "Pause") : null);
  element("branch").hidden = isLive || game.secrets;
  element("return").hidden = isLive;
  element("again").hidden = !game.over;
  field("undo").disabled = !game.canUndo;
  field("undo").hidden = game.secrets;
  field("hint").disabled = game.choices.length === 0;
  field("flip").disabled = !game.canFlip;
}

/**
 * Asks who is at the screen, where several people have secrets from each other.
 * @param {Game} game
 * @param {Actions} actions
 */
function showCover(game, { send }) {
  /** @type {[string, import("./server.js").Command][]} */
  const options = game.vacant.map((seat) => {
    const name = game.players.find((player) => player.seat === seat)?.name;
    return [`Play as ${name}`, { op: "sit", seats: [seat] }];
  });
  if (options.length > 1) options.push(["Share this screen", { op: "sit", seats: game.vacant }]);
  if (game.awaited) options.push([`I am ${game.awaited}: show my view`, { op: "take" }]);
  element("cover").hidden = options.length === 0;
  say(
    "cover-text",
    game.awaited
      ? `Pass the screen to ${game.awaited}.`
      : "This game has secrets. Each person can take a seat in a tab of their own, at this address.",
  );
  fill(element("cover-buttons"), options, () =>
    options.map(([words, command]) => make("button", { className: "primary", onclick: () => send(command) }, words)),
  );
}

/** @param {Game} game */
function showPrevious({ previous }) {
  element("previous").hidden = previous === null;
  fill(element("previous"), previous, () => [
    make("summary", {}, previous?.result ?? ""),
    previous?.svg ? image(previous.svg, "The board at the end of that game") : "",
  ]);
}

/** What each line of the log shows. @type {string[]} */
let logged = [];
let loggedLooks = "";

/**
 * @param {Game} game
 * @param {Actions} actions
 */
function showLog(game, { review }) {
  const [log, icons] = [element("log"), game.players.map(({ icon }) => icon && game.icons[icon])];
  // New rules or a new style may draw the pieces anew.
  const looks = icons.join();
  const lines = game.log.map((entry) => JSON.stringify(entry));
  const changed = looks === loggedLooks ? logged.findIndex((line, ply) => line !== lines[ply]) : 0;
  const kept = changed < 0 ? logged.length : changed;
  while (log.children.length > kept) log.lastChild?.remove();
  for (const [offset, { player, icon, text, dice, aside, endsGame }] of game.log.slice(kept).entries()) {
    const ply = kept + offset + 1;
    const line = make(
      "button",
      { tabIndex: -1, onclick: () => review(ply) },
      make("span", { className: "number" }, String(ply)),
      emblem(game, player, icon),
      ...dice.map((number) => make("span", { className: "die" }, String(number))),
      make("span", { className: "move" }, text),
      aside !== "" && make("span", { className: "aside" }, aside),
    );
    const games = endsGame && game.log.slice(0, ply).filter((entry) => entry.endsGame).length;
    log.append(make("li", {}, line, games !== false && make("h2", {}, `Game ${games + 1}`)));
  }
  [logged, loggedLooks] = [lines, looks];
  const [was, current] = [log.querySelector("[aria-current]"), log.children[game.ply - 1]];
  if (was !== current) {
    was?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "true");
    log.scrollTop = current instanceof HTMLElement ? current.offsetTop - log.clientHeight / 2 : 0;
  }
  field("first").disabled = field("back").disabled = game.ply === 0;
  field("forward").disabled = field("latest").disabled = game.ply === game.plies;
}

/**
 * There may be thousands, so they are made only while they show.
 * @param {Game} game
 * @param {Actions} actions
 */
export function showListing(game, { play }) {
  const choices = element("listing").hasAttribute("open") ? game.choices : [];
  field("typed").placeholder = choices[0]?.text ?? "";
  fill(element("moves"), choices, () =>
    choices.map((choice) => make("button", { onclick: () => play(choice) }, choice.text)),
  );
}

/**
 * @param {View} view
 * @param {Actions} actions
 */
function showEarlier({ earlier }, { send }) {
  fill(element("earlier"), earlier, () =>
    earlier.map(({ id, plies, over, time }) => {
      const when = new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const words = `${counted(plies, "move")}, ${over ? "finished" : "unfinished"}`;
      return make("li", {}, make("button", { onclick: () => send({ op: "open", id }) }, words, make("small", {}, when)));
    }),
  );
}

/**
 * @param {View} view
 * @param {Game} game
 * @param {Actions} actions
 */
export function showPanels(view, game, actions) {
  document.title = game.name;
  say("name", game.name);
  showAbout(view.about);
  showPlayers(view, game, actions);
  showTurn(game, actions);
  showCover(game, actions);
  showPrevious(game);
  showLog(game, actions);
  showListing(game, actions);
  showEarlier(view, actions);
  field("style").value = view.style ?? "";
  field("layout").value = view.layout;
}
