// Making the page's elements. Names reach the document only as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function make(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** A button with a coloured dot. @type {(text: string, colour: string, action: () => void, figure?: string) => HTMLElement} */
export function entry(text, colour, action, figure = "") {
  const dot = make("span", "dot");
  dot.style.background = colour;
  const button = make("button", "entry", dot, make("span", "name", text), make("span", "count", figure));
  button.addEventListener("click", action);
  return button;
}

/** Clears a canvas, to be drawn on in CSS pixels and sharp on any screen. @param {HTMLCanvasElement} canvas */
export function surface(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Shows some lines beside the pointer. @type {(target: HTMLElement, linesAt: (event: MouseEvent) => string[]) => void} */
export function tipOver(target, linesAt) {
  const tip = element("tip", HTMLDivElement);
  target.addEventListener("pointermove", (event) => {
    tip.textContent = event.pointerType === "touch" || event.buttons ? "" : linesAt(event).join("\n");
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${event.clientY + 14}px`;
  });
  target.addEventListener("pointerleave", () => (tip.hidden = true));
  document.addEventListener("scroll", () => (tip.hidden = true), { capture: true });
}
