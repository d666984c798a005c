// The family tree. Only the rows in sight are drawn, so its size does not matter.

import { library, names, trees } from "./data.js";
import { element, make, shape, tipOver } from "./dom.js";
import { traitList } from "./panel.js";
import { changed, choose, colourOf, isShown, state, tipOf, watch } from "./state.js";

const treeBox = element("tree", HTMLDivElement);
const branches = element("branches", SVGSVGElement);
const method = element("method", HTMLSelectElement);
const ROW = 20;

/** Each node's parent, and its height and its first and last game, in rows. @param {import("./data.js").Tree} tree */
function laidOut(tree) {
  const nodes = tree.depths.map(() => ({ parent: -1, row: 0, first: 0, last: 0 }));
  tree.order.forEach((game, row) => Object.assign(nodes[game], { row, first: row, last: row }));
  tree.forks.forEach((children, fork) => {
    const [upper, lower] = children.map((child) => nodes[child]);
    upper.parent = lower.parent = names.length + fork;
    Object.assign(nodes[upper.parent], { row: (upper.row + lower.row) / 2, first: upper.first, last: lower.last });
  });
  return { ...tree, nodes, deepest: tree.depths.reduce((a, b) => Math.max(a, b), 1e-6) };
}

let family = laidOut(trees[0]);
/** The chosen fork's node, or -1. */
let branchNode = -1;
/** @type {(node: number) => number | null} */
const supportOf = (node) => family.support[node - names.length] ?? null;

function drawTree() {
  const { nodes, depths, deepest } = family;
  const [width, height, top] = [treeBox.clientWidth, treeBox.clientHeight, treeBox.scrollTop];
  const namesAt = Math.max(0.52 * width, width - 290);
  /** @type {(node: number) => number} */
  const x = (node) => 10 + (depths[node] / deepest) * (namesAt - 50);
  /** @type {(row: number) => number} */
  const y = (row) => (row + 0.75) * ROW - top;
  /** @type {[SVGElement[], SVGElement[]]} */
  const [lines, marks] = [[], []];
  if (branchNode >= 0) {
    const [from, to] = [Math.max(0, y(nodes[branchNode].first - 0.5)), Math.min(height, y(nodes[branchNode].last + 0.5))];
    lines.push(shape("rect", { x: x(branchNode), y: from, width, height: Math.max(0, to - from), fill: "#e4ebfb" }));
  }
  nodes.forEach(({ parent, row }, node) => {
    const ends = [y(row), y(nodes[parent]?.row ?? row)];
    if (Math.max(...ends) < -ROW || Math.min(...ends) > height + ROW) return;
    const support = supportOf(node);
    const kind = support === null ? undefined : library.strokes.find(([least]) => support >= least);
    const [, , stroke, thickness, dashes] = kind ?? library.strokes[1];
    const [to, from] = ends.map((end) => Math.max(-ROW, Math.min(height + ROW, end)));
    const d = `M${x(parent < 0 ? node : parent)} ${from}V${to}H${x(node)}`;
    lines.push(shape("path", { d, fill: "none", stroke, "stroke-width": thickness, "stroke-dasharray": dashes }));
    const mark = shape("g", { "data-node": node, transform: `translate(0 ${ends[0]})` });
    if (node < names.length) {
      lines.push(shape("path", { d: `M${x(node)} ${to}H${namesAt - 16}`, stroke: "#e4e4ee" }));
      mark.setAttribute("class", node === state.game ? "strong" : isShown(node) ? "" : "faded");
      mark.append(shape("circle", { cx: namesAt - 10, r: 4.5, fill: colourOf(node), stroke: "#0005" }));
      mark.append(shape("text", { x: namesAt, y: 4 }, names[node]));
    } else {
      mark.append(shape("circle", { cx: x(node), r: 2.5, fill: stroke, stroke: "transparent", "stroke-width": 12 }));
      mark.append(shape("text", { x: x(node) + 4, y: 3, "font-size": 9, fill: "#556" }, String(support ?? "")));
    }
    marks.push(mark);
  });
  branches.setAttribute("height", String(height));
  branches.replaceChildren(...lines, ...marks);
}

function describeBranch() {
  const box = element("branch", HTMLDivElement);
  if (branchNode < 0) {
    const help = "Choose a fork to see what sets its branch apart. In the tree, ↑ and ↓ go from game to game, ← widens to a branch, and → narrows it.";
    return box.replaceChildren(make("p", "hint", help));
  }
  const [size, support] = [state.branch?.size ?? 0, supportOf(branchNode)];
  const trust = support === null ? "" : `, with support ${support}${support < library.strokes[1][0] ? ", which is weak" : ""}`;
  const heading = make("p", "strong", `A branch of ${size} games${trust}. What sets it apart:`);
  box.replaceChildren(heading, traitList(family.traits[branchNode - names.length], size));
}

/** Chooses a fork, or with a game or -1, none. @param {number} node */
function chooseBranch(node) {
  branchNode = node < names.length ? -1 : node;
  const span = family.nodes[branchNode];
  state.branch = span ? new Set(family.order.slice(span.first, span.last + 1)) : null;
  changed("filter");
}

/** @type {(event: Event) => number} */
const nodeAt = ({ target }) => Number((target instanceof Element && target.closest("[data-node]")?.getAttribute("data-node")) || -1);

treeBox.addEventListener("click", (event) => {
  const node = nodeAt(event);
  if (node >= 0 && node < names.length) choose(node);
  else chooseBranch(node === branchNode ? -1 : node);
});
treeBox.addEventListener("keydown", (event) => {
  if (!event.key.startsWith("Arrow") || event.altKey) return;
  event.preventDefault();
  const { nodes, order, forks } = family;
  if (state.game < 0) return choose(order[0]);
  const { row } = nodes[state.game];
  if (event.key === "ArrowLeft") {
    const { parent } = nodes[branchNode < 0 ? state.game : branchNode];
    if (parent >= 0) chooseBranch(parent);
  } else if (event.key === "ArrowRight") {
    chooseBranch(forks[branchNode - names.length]?.find((child) => nodes[child].last >= row) ?? -1);
  } else {
    choose(order[row + (event.key === "ArrowDown" ? 1 : -1)] ?? state.game);
  }
});
treeBox.addEventListener("scroll", drawTree);
method.addEventListener("change", () => {
  family = laidOut(trees[method.selectedIndex]);
  chooseBranch(-1);
});
tipOver(treeBox, (event) => (nodeAt(event) < names.length ? tipOf(nodeAt(event)) : []));
element("rows", HTMLDivElement).style.height = `${(names.length + 0.5) * ROW}px`;
watch((change) => {
  if (!state.branch) branchNode = -1;
  const at = (family.nodes[state.game]?.row ?? NaN) * ROW - treeBox.scrollTop;
  const isOutOfSight = at < 0 || at > treeBox.clientHeight - 2 * ROW;
  if (isOutOfSight && (change === "game" || change === "journey")) treeBox.scrollTop += at - treeBox.clientHeight / 2;
  describeBranch();
  drawTree();
});
