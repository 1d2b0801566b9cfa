// Builds elements. Strings only ever become text nodes, so users' data cannot become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/** @param {Child[]} children */
const present = (children) => children.filter((child) => typeof child === "string" || child instanceof Node);

/**
 * An HTML element, from a tag with its classes: `h("p.muted", { title }, "text")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  element.classList.add(...classes);
  element.append(...present(children));
  return Object.assign(element, properties);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

/** A name from the data, whose direction of writing cannot reorder the text around it. @param {string} name */
export const named = (name) => h("bdi", {}, name);

/**
 * Replaces an element's children. Keyboard focus moves to the new control with the same `name`. While
 * there is none, as during a search, the parent holds the focus for it.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const active = parent.contains(document.activeElement) ? document.activeElement : null;
  const focused = active === parent ? parent.dataset.holdsFocus : active?.getAttribute("name");
  parent.replaceChildren(...present(children));
  if (!focused) return;
  const successor = parent.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (successor instanceof HTMLElement) return successor.focus({ preventScroll: true });
  parent.dataset.holdsFocus = focused;
  parent.tabIndex = -1;
  parent.focus({ preventScroll: true });
}

let ids = 0;

export const uniqueId = () => `id-${++ids}`;
