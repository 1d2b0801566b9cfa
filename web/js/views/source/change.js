// What the dialogs that change a dataset share.

import { h } from "../../lib/dom.js";
import { labelOf } from "../../lib/labels.js";
import { query } from "../../lib/query.js";
import { reloadDataset } from "../../lib/route.js";
import { field, input, select } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { CHOICES } from "../load/vocabulary.js";
/** @import { Child } from "../../lib/dom.js" */

/**
 * A dialog that ends with its page. Once a change was tried, closing it shows the dataset afresh: even a request
 * that was cut off may have arrived.
 * @param {string} title
 * @param {(handle: { lifetime: AbortSignal, touch: () => void, close: () => void }) => Child[]} content
 * @param {AbortSignal} page
 */
export function changeDialog(title, content, page) {
  const closed = new AbortController();
  let isTouched = false;
  const close = () => dialog.close();
  const dialog = openDialog(
    "modal",
    title,
    ...content({ lifetime: closed.signal, touch: () => (isTouched = true), close }),
  );
  page.addEventListener("abort", close, { signal: closed.signal });
  dialog.addEventListener("close", () => {
    closed.abort();
    if (isTouched) reloadDataset();
  });
}

/**
 * The settings that belong to one file, and not to the dataset.
 * @param {string[]} names
 * @param {() => void} [onChange]
 */
export function ownSettings(names, onChange = () => {}) {
  const controls = names.map((name) =>
    name in CHOICES
      ? select(Object.entries(CHOICES[name]), "", onChange)
      : input({ placeholder: "Guess" }, onChange),
  );
  const fields = controls.map((control, at) => field(labelOf(names[at]), control));
  return {
    element: h("details.more", {}, h("summary", {}, "File settings"), h("div.pair", {}, ...fields)),
    params: () => query(Object.fromEntries(names.map((name, at) => [name, controls[at].value.trim()]))),
  };
}
