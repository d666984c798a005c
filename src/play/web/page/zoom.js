// Enlarges a board whose sites are too small to read, within a frame that scrolls.

import { element } from "./dom.js";
import { boxOf, sites } from "./picture.js";

/** In pixels: a site smaller than the first is worth enlarging, to the second. */
const [SMALL, AMPLE] = [28, 46];

const frame = element("picture");
const isZoomed = () => frame.classList.contains("zoomed");

/** The breadth of a typical site as it is on the screen. */
function siteSize() {
  const box = boxOf([...sites.keys()][sites.size >> 1] ?? -1);
  const scale = frame.querySelector("svg")?.getScreenCTM()?.a ?? 1;
  return box ? scale * Math.min(box.width, box.height) : Infinity;
}

/** Shows the button where it would help. */
export function offerZoom() {
  element("zoom").hidden = !isZoomed() && siteSize() >= SMALL;
}

export function toggleZoom() {
  const svg = frame.querySelector("svg");
  if (!svg || element("zoom").hidden) return;
  const drawn = svg.viewBox.baseVal.width * (svg.getScreenCTM()?.a ?? 1);
  frame.style.setProperty("--zoomed", `${(drawn * AMPLE) / siteSize()}px`);
  element("zoom").ariaPressed = String(frame.classList.toggle("zoomed"));
  // The player's own pieces are at the bottom.
  frame.scrollTo((frame.scrollWidth - frame.clientWidth) / 2, frame.scrollHeight);
  offerZoom();
}

window.addEventListener("resize", offerZoom);
