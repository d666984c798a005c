// The lists: why the chosen game's neighbours are near, the legend that filters, and the clusters.

import { everyGame, fields, library, names, neighbours, phrases } from "./data.js";
import { element, entry, make } from "./dom.js";
import { changed, choose, colourOf, factsOf, groupColour, isShown, state, watch } from "./state.js";

/** A field with a value for every game would otherwise list them all. */
const MOST_GROUPS = 300;

/** @type {(contrast: import("./data.js").Contrast, size: number) => string} */
function traitName([phrase, inside, outside], size) {
  return inside / size < outside / (names.length - size) ? `not: ${phrases[phrase]}` : phrases[phrase];
}

/** What sets so many games apart from the rest. @type {(traits: import("./data.js").Contrast[], size: number) => HTMLElement} */
export function traitList(traits, size) {
  if (traits.length === 0) return make("p", "hint", "No one feature sets these games apart from the rest.");
  const items = traits.map((trait) => {
    const figures = ` (found in ${trait[1]} of these ${size}, and ${trait[2]} of the other ${names.length - size})`;
    return make("li", "", traitName(trait, size), make("span", "hint", figures));
  });
  return make("ul", "traits", ...items);
}

/** @param {import("./data.js").Neighbour} neighbour */
function reasons([game, thousandths, ...lists]) {
  const headings = ["Both", `Only ${names[state.game]}`, `Only ${names[game]}`];
  const lines = lists.flatMap((list, kind) => {
    const text = list.map((phrase) => phrases[phrase]).join("; ");
    return text ? [make("p", "", make("i", "", `${headings[kind]}: `), text)] : [];
  });
  return make("li", "", entry(names[game], colourOf(game), () => choose(game), (thousandths / 1000).toFixed(3)), ...lines);
}

function drawChosen() {
  const panel = element("chosen", HTMLDivElement);
  if (state.game < 0) return panel.replaceChildren();
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(
    make("h3", "", names[state.game]),
    make("p", "hint", factsOf(state.game).join(" · ")),
    make("ol", "", ...neighbours[state.game].map(reasons)),
  );
  panel.scrollTop = 0;
  if (hadFocus) panel.querySelector("button")?.focus();
}

function drawLegend() {
  const legend = element("legend", HTMLDivElement);
  const { name, labels, members } = state.field;
  const filter = state.filters[fields.indexOf(state.field)];
  const sizes = new Map();
  for (const group of members) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const groups = [...[...labels.keys()].slice(0, MOST_GROUPS), ...(sizes.has(null) ? [null] : [])];
  const keys = groups.map((group, place) => {
    const toggle = () => {
      if (!filter.delete(group)) filter.add(group);
      changed("filter");
      legend.querySelectorAll("button")[place].focus();
    };
    const key = entry(group === null ? "not known" : labels[group], groupColour(group), toggle, String(sizes.get(group)));
    key.setAttribute("aria-pressed", String(filter.has(group)));
    return key;
  });
  const isFiltered = state.branch !== null || state.filters.some((each) => each.size > 0);
  const clear = make("button", "", "Clear the filters");
  clear.addEventListener("click", () => {
    for (const each of state.filters) each.clear();
    state.branch = null;
    changed("filter");
  });
  const shown = `Showing ${everyGame.filter(isShown).length} of ${names.length} games.`;
  legend.replaceChildren(
    make("h3", "", `By ${name}`),
    make("p", "hint", isFiltered ? shown : "Choose groups to show only their games, or a game to see its neighbours."),
    ...keys,
    make("p", "hint", labels.length > MOST_GROUPS ? `And ${labels.length - MOST_GROUPS} rarer values.` : ""),
    isFiltered ? clear : "",
  );
}

/** @param {(typeof library.clusters)[number]} cluster */
function clusterItem({ games, traits }) {
  const gist = traits.slice(0, 3).map((trait) => traitName(trait, games.length));
  const summary = make("summary", "", make("b", "", names[games[0]]), ` (${games.length}) `, make("span", "hint", gist.join("; ")));
  const item = make("details", "", summary);
  /** @param {number} game */
  const visit = (game) => {
    choose(game);
    element("overview", HTMLElement).scrollIntoView();
  };
  // Its games are listed only while it is open, which keeps a large page light.
  item.addEventListener("toggle", () => {
    const members = item.open ? games.map((game) => entry(names[game], colourOf(game), () => visit(game))) : [];
    while (summary.nextSibling) summary.nextSibling.remove();
    item.append(traitList(traits, games.length), make("p", "", ...members));
  });
  return item;
}

const colouring = element("colouring", HTMLSelectElement);
const drawClusters = () => element("clusters", HTMLDivElement).replaceChildren(...library.clusters.map(clusterItem));
colouring.addEventListener("change", () => {
  state.field = fields[colouring.selectedIndex];
  drawClusters();
  changed("filter");
});
drawClusters();
drawLegend();
watch((change) => {
  if (change !== "size") drawChosen();
  if (change === "filter") drawLegend();
});
