// Making elements. Strings always become text, never markup.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string | null | false)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * @param {string} svg
 * @param {string} alt
 */
export const image = (svg, alt = "") =>
  make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt, title: alt, draggable: false });

/**
 * Sets an element's text, and hides it if there is none.
 * @param {string} id
 * @param {string | null} text
 */
export function say(id, text) {
  // A screen reader would repeat a status that is set again.
  if (element(id).textContent !== (text ?? "")) element(id).textContent = text;
  element(id).hidden = !text;
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Makes an element's children again only if what they show has changed, which spares the focus and any open menu.
 * @param {Element} parent
 * @param {unknown} shown
 * @param {() => (Node | string)[]} children
 */
export function fill(parent, shown, children) {
  const key = JSON.stringify(shown);
  if (keys.get(parent) === key) return;
  keys.set(parent, key);
  parent.replaceChildren(...children());
}
