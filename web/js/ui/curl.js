// The curl commands behind a view.

import { key, served } from "../api/client.js";
import { h } from "../lib/dom.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";

/** @typedef {{ about: string, url: string, file?: string, method?: "PUT" }} Call */

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Call} call */
function command({ url, file, method }) {
  const authorization = key.get() && '-H "Authorization: Bearer $BASKETRY_API_KEY"';
  const body = file && `--data-binary ${quoted(`@${file}`)}`;
  return ["curl", method && `-X ${method}`, authorization, body, quoted(location.origin + served(url))]
    .filter(Boolean)
    .join(" ");
}

/** @param {Call} call */
function commandBlock(call) {
  const text = h("pre", {}, command(call));
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(text);
    // Only secure origins have a clipboard; elsewhere the selection is ready for the keyboard.
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(command(call));
    copy.textContent = "Copied";
  });
  return h("section.command", {}, h("header", {}, h("h3", {}, call.about), copy), text);
}

/** @param {() => Call[]} calls */
export const curlButton = (calls) =>
  button("curl", () => openDialog("modal", "This view from the command line", ...calls().map(commandBlock)), {
    icon: "code",
  });
