// Chooses several names from a list too long to show: a combobox that searches as one types.

import { fill, h, named, uniqueId } from "../lib/dom.js";
import { delay, latestOnly } from "../lib/tasks.js";
import { chip } from "./controls.js";
/** @import { Option, Source } from "../api/names.js" */

/** @typedef {{ values: () => string[], add: (value: string) => void, remove: (value: string) => void }} Chosen */

const MOST_OPTIONS = 50;
const TYPING_PAUSE_MS = 100;

/**
 * @param {Source} source
 * @param {string} placeholder
 * @param {Chosen} chosen
 * @param {AbortSignal} lifetime
 */
export function picker(source, placeholder, chosen, lifetime) {
  const nextSignal = latestOnly(lifetime);
  const chips = h("span.chosen");
  const list = h("ul.options", { id: uniqueId(), role: "listbox", ariaLabel: "Matches", tabIndex: -1 });
  const box = h("input", {
    role: "combobox",
    ariaAutoComplete: "list",
    autocomplete: "off",
    spellcheck: false,
  });
  box.setAttribute("aria-controls", list.id);
  /** The matches of what the box holds now, once they have arrived. @type {Option[]} */
  let options = [];
  let active = 0;
  let entering = Promise.resolve();

  /** @param {boolean} open */
  function toggle(open) {
    list.hidden = !open;
    box.ariaExpanded = String(open);
  }

  function close() {
    nextSignal();
    options = [];
    box.removeAttribute("aria-activedescendant");
    toggle(false);
  }

  function clear() {
    box.value = "";
    close();
  }

  /** @param {number} index */
  function activate(index) {
    if (options.length === 0) return;
    active = (index + options.length) % options.length;
    options.forEach((_, at) => (list.children[at].ariaSelected = String(at === active)));
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  /** @param {Option} option */
  function choose({ value }) {
    clear();
    chosen.add(value);
  }

  /** @param {Option} option */
  const optionRow = (option) =>
    h(
      "li",
      { id: uniqueId(), role: "option", onclick: () => choose(option) },
      named(option.value),
      h("span.muted", {}, chosen.values().includes(option.value) ? "chosen" : option.detail),
    );

  async function search() {
    const signal = nextSignal();
    options = [];
    if (box.value) await delay(TYPING_PAUSE_MS);
    const found = await source(box.value.trim(), signal).catch((/** @type {Error} */ error) => error);
    if (signal.aborted) return;
    const matches = found instanceof Error ? [] : found;
    options = matches.slice(0, MOST_OPTIONS);
    const remark =
      found instanceof Error
        ? found.message
        : (matches.length === 0 && "No match") || (matches.length > MOST_OPTIONS && "Type to see more");
    fill(list, ...options.map(optionRow), remark && h("li.muted", {}, remark));
    toggle(true);
    activate(0);
  }

  /** A fast typist means the best match for what was typed, and may go on to the next name meanwhile. */
  function enterAhead() {
    const text = box.value.trim();
    const found = source(text, lifetime).catch(() => []);
    clear();
    entering = entering.then(async () => {
      const [best] = await found;
      if (lifetime.aborted) return;
      if (best) chosen.add(best.value);
      else if (!box.value) {
        box.value = text;
        search();
      }
    });
  }

  box.oninput = box.onclick = search;
  box.onblur = close;
  box.onkeydown = (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (list.hidden) search();
      else activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && !event.isComposing) {
      if (options.length) choose(options[active]);
      else if (box.value.trim()) enterAhead();
    } else if (event.key === "Escape") close();
    // A key that is held down to erase the text stops there.
    else if (event.key === "Backspace" && !box.value && !event.repeat)
      chosen.values().slice(-1).forEach(chosen.remove);
  };
  // Keeps the focus in the box, whose blur would close the list before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  close();

  /** @param {string} value */
  function remove(value) {
    box.focus();
    chosen.remove(value);
  }

  return {
    element: h("div.picker", {}, chips, box, list),
    show() {
      box.placeholder = chosen.values().length ? "" : placeholder;
      chips.replaceChildren(...chosen.values().map((value) => chip(value, () => remove(value))));
    },
  };
}
