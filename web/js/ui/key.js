// Asks for the API key.

import { key } from "../api/client.js";
import { h } from "../lib/dom.js";
import { field } from "./controls.js";

/** @param {() => void} onEntered */
export function keyForm(onEntered) {
  // A header can carry only printable ASCII.
  const secret = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    key.set(secret.value.trim());
    dispatchEvent(new Event("keychange"));
    onEntered();
  };
  requestAnimationFrame(() => secret.focus());
  return h(
    "form.inline-form",
    { onsubmit },
    field("API key", secret),
    h("button.button.primary", {}, "Continue"),
    h("p.help", {}, "The key stays in this tab until you close it."),
  );
}
