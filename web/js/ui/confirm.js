// Asks before something is deleted.

import { request } from "../api/client.js";
import { fill, h } from "../lib/dom.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { problemState } from "./states.js";

/**
 * @param {{ name: string, url: string, consequence: string }} doomed
 * @param {() => void} onDeleted
 */
export function confirmDelete({ name, url, consequence }, onDeleted) {
  const outcome = h("div");
  const confirm = button("Delete", remove, { tone: "danger" });
  async function remove() {
    confirm.disabled = true;
    try {
      await request(url, { method: "DELETE" });
      dialog.close();
      onDeleted();
    } catch (error) {
      confirm.disabled = false;
      fill(outcome, problemState(error, remove));
    }
  }
  const dialog = openDialog(
    "modal",
    `Delete ${name}?`,
    h("p", {}, `${consequence} This cannot be undone.`),
    outcome,
    h(
      "div.actions",
      {},
      confirm,
      button("Keep it", () => dialog.close()),
    ),
  );
}
