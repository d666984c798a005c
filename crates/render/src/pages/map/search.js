// Finding a game by part of its name.

import { everyGame, names } from "./data.js";
import { element, entry, make } from "./dom.js";
import { choose, colourOf } from "./state.js";

const search = element("search", HTMLInputElement);
const results = element("found", HTMLDivElement);
const MOST_RESULTS = 10;

/** Without case, accents or punctuation, so that "mens morris" finds "Men's-Morris". @type {(text: string) => string} */
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const plainNames = names.map(plain);

/** @type {number[]} */
let matches = [];
let active = 0;

/** @param {boolean} isOpen */
function showResults(isOpen) {
  const options = matches.slice(0, MOST_RESULTS).map((game, place) => {
    const option = entry(names[game], colourOf(game), () => goTo(game));
    Object.assign(option, { id: `result-${place}`, role: "option", tabIndex: -1, ariaSelected: String(place === active) });
    return option;
  });
  const rest = matches.length - options.length;
  const remark = matches.length === 0 ? "No game has such a name." : rest > 0 ? `And ${rest} more.` : "";
  results.replaceChildren(...options, remark && make("p", "hint", remark));
  results.hidden = !isOpen;
  search.ariaExpanded = String(isOpen);
  search.setAttribute("aria-activedescendant", isOpen && options.length > 0 ? options[active].id : "");
}

/** @param {number} game */
function goTo(game) {
  showResults(false);
  choose(game);
  scrollTo(0, 0);
  element("map", HTMLCanvasElement).focus({ preventScroll: true });
}

function find() {
  const wanted = plain(search.value);
  /** @type {(game: number) => boolean} */
  const fits = (game) => (wanted ? plainNames[game].includes(wanted) : names[game].includes(search.value));
  // Names that begin with it come first, and then the shortest.
  /** @type {(game: number) => number} */
  const rank = (game) => (plainNames[game].startsWith(wanted) ? 0 : 1000) + names[game].length;
  matches = everyGame.filter(fits).sort((a, b) => rank(a) - rank(b));
  active = 0;
  showResults(search.value.trim() !== "");
}

search.addEventListener("input", find);
search.addEventListener("focus", find);
search.addEventListener("blur", () => showResults(false));
// A press on a result must not take the focus, which would close the list before the click.
results.addEventListener("mousedown", (event) => event.preventDefault());
search.addEventListener("keydown", (event) => {
  const count = results.hidden ? 0 : Math.min(matches.length, MOST_RESULTS);
  if (count === 0 || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") return goTo(matches[active]);
  active = (active + (event.key === "ArrowDown" ? 1 : count - 1)) % count;
  showResults(true);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
  search.select();
});
