import { h } from "../lib/dom.js";
import { iconButton } from "./controls.js";
/** @import { Child } from "../lib/dom.js" */

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {"modal" | "drawer"} shape
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(shape, title, ...content) {
  const dialog = h(`dialog.${shape}`, { ariaLabel: title });
  const closer = iconButton("close", "Close", () => dialog.close());
  dialog.append(h("header", {}, h("h2", {}, title), closer), h("div.stack", {}, ...content));
  // The children cover the dialog, so a press on the element itself is on its backdrop.
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
