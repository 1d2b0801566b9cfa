// Chooses several names from a list too long to show: a combobox that searches as one types.

import { datasetUrl, get } from "../api/client.js";
import { fill, h, uniqueId } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { query } from "../lib/query.js";
import { delay, latestOnly } from "../lib/tasks.js";
import { iconButton } from "./controls.js";
/** @import { Dataset, ItemCount, Page } from "../api/types.js" */

/** @typedef {{ value: string, detail?: string }} Option */
/** @typedef {(text: string, signal: AbortSignal) => Promise<Option[]>} Source */

const MOST_OPTIONS = 40;
const TYPING_PAUSE_MS = 100;

/**
 * A dataset's items, searched by the service, most frequent first.
 * @param {Dataset} dataset
 * @returns {Source}
 */
export const itemSource = (dataset) => async (search, signal) => {
  /** @type {Page<ItemCount>} */
  const page = await get(datasetUrl(dataset.id, "items", query({ search, limit: MOST_OPTIONS })), signal);
  return page.data.map(({ item, count }) => ({ value: item, detail: integer(count) }));
};

/**
 * What `where` accepts: the values of the dataset's columns, and then any item.
 * @param {Dataset} dataset
 * @returns {Source}
 */
export function segmentSource(dataset) {
  const segments = dataset.columns.flatMap(({ name, values }) => values.map((value) => `${name}=${value}`));
  return async (text, signal) => {
    const matching = segments.filter((segment) => segment.toLowerCase().includes(text.toLowerCase()));
    if (matching.length) return matching.slice(0, MOST_OPTIONS * 5).map((value) => ({ value }));
    // A dataset lists only the first values of a column; the others can be typed in full.
    const unlisted = dataset.columns.some(
      ({ name, values, distinct }) => Number(distinct) > values.length && text.startsWith(`${name}=`),
    );
    return unlisted ? [{ value: text }] : itemSource(dataset)(text, signal);
  };
}

/**
 * @param {Source} source
 * @param {string} placeholder
 * @param {(values: string[]) => void} onChange
 */
export function picker(source, placeholder, onChange) {
  const nextSignal = latestOnly();
  const chips = h("span.chosen");
  const list = h("ul.options", { id: uniqueId(), role: "listbox", ariaLabel: "Matches", tabIndex: -1 });
  const box = h("input", {
    role: "combobox",
    ariaAutoComplete: "list",
    autocomplete: "off",
    spellcheck: false,
  });
  box.setAttribute("aria-controls", list.id);
  /** @type {string[]} */
  let chosen = [];
  /** @type {Option[]} */
  let options = [];
  let active = 0;
  let searching = Promise.resolve();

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

  /** @param {number} index */
  function activate(index) {
    if (options.length === 0) return;
    active = (index + options.length) % options.length;
    [...list.children].forEach((row, at) => (row.ariaSelected = String(at === active)));
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  /** @param {Option} option */
  function choose({ value }) {
    box.value = "";
    close();
    onChange([...chosen, value]);
  }

  /** @param {Option} option */
  const optionRow = (option) =>
    h(
      "li",
      { id: uniqueId(), role: "option", onclick: () => choose(option) },
      h("span", {}, option.value),
      h("span.muted", {}, option.detail),
    );

  async function search() {
    const signal = nextSignal();
    if (box.value) await delay(TYPING_PAUSE_MS);
    const found = await source(box.value.trim(), signal).catch(() => null);
    if (signal.aborted) return;
    options = found?.filter(({ value }) => !chosen.includes(value)) ?? [];
    fill(list, ...options.map(optionRow));
    if (options.length === 0) list.append(h("li.muted", {}, found ? "No match" : "The search failed"));
    toggle(true);
    activate(0);
  }

  box.oninput = box.onclick = () => void (searching = search());
  box.onblur = close;
  box.onkeydown = async (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (list.hidden) searching = search();
      else activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && !event.isComposing) {
      // A fast typist means the match for what was typed, which may not have arrived yet.
      await searching;
      if (options[active]) choose(options[active]);
    } else if (event.key === "Escape") close();
    else if (event.key === "Backspace" && !box.value && chosen.length) onChange(chosen.slice(0, -1));
  };
  // Keeps the focus in the box, whose blur would close the list before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  close();

  /** @param {string} value */
  function chip(value) {
    const remove = () => {
      box.focus();
      onChange(chosen.filter((other) => other !== value));
    };
    return h("span.item.marked", {}, value, iconButton("close", `Remove ${value}`, remove));
  }

  return {
    element: h("div.picker", {}, chips, box, list),
    /** @param {string[]} values */
    set(values) {
      chosen = values;
      box.placeholder = values.length ? "" : placeholder;
      chips.replaceChildren(...values.map(chip));
    },
  };
}
