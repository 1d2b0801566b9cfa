// Names a file's dataset, and stores it.

import { datasetUrl, hasCode } from "../../api/client.js";
import { h } from "../../lib/dom.js";
import { merge, withQuery } from "../../lib/query.js";
import { href } from "../../lib/route.js";
import { button, field } from "../../ui/controls.js";
import { region } from "../../ui/region.js";
/** @import { Dataset } from "../../api/types.js" */

const NAME_RULE = "Letters, digits, dots, dashes and underscores.";

/**
 * A valid name for a dataset or a part that resembles a file's.
 * @param {string} fileName
 * @param {string} fallback
 */
export const suggestedName = (fileName, fallback) =>
  fileName
    .replace(/(\.[a-z]+)+$/i, "")
    .match(/[A-Za-z0-9][\w.-]*/g)
    ?.join("-")
    .slice(0, 64) ?? fallback;

/** @param {string} value */
export const nameBox = (value) =>
  h("input", {
    value,
    required: true,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
    title: NAME_RULE,
    spellcheck: false,
  });

/**
 * @param {File} file
 * @param {import("../../api/upload.js").Sender} send
 * @param {() => URLSearchParams} reading
 * @param {(isSaving: boolean) => void} onBusy
 * @param {AbortSignal} lifetime
 */
export function saveForm(file, send, reading, onBusy, lifetime) {
  const saving = region(lifetime);
  const name = nameBox(suggestedName(file.name, "dataset"));
  const submit = h("button.button.primary", {}, "Save and explore");
  const creation = () => ({
    method: "POST",
    path: "/v1/datasets",
    params: merge(reading(), { id: name.value }),
  });
  let isShown = false;

  /** @param {boolean} isSaving */
  function setBusy(isSaving) {
    name.readOnly = isSaving;
    submit.disabled = isSaving || !isShown;
    onBusy(isSaving);
  }

  /** @param {{ replace: boolean }} intent */
  function save({ replace }) {
    if (submit.disabled || !name.reportValidity()) return;
    saving.load(async (signal, report) => {
      const storing = replace
        ? { method: "PUT", path: datasetUrl(name.value), params: reading() }
        : creation();
      setBusy(true);
      try {
        /** @type {Dataset} */
        const { id } = await send(storing, signal, report);
        location.hash = href(id);
        return null;
      } catch (error) {
        setBusy(false);
        if (!hasCode(error, "already_exists")) throw error;
        return h(
          "div.problem",
          { role: "alert" },
          `A dataset is already named ${name.value}. Choose another name, or replace it with all its files.`,
          h("a.link", { href: href(name.value, "source") }, "To add a file to it, go to its Source"),
          button("Replace it", () => save({ replace: true }), { tone: "danger" }),
        );
      }
    });
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    save({ replace: false });
  }

  // An offer to replace a dataset, or to try again, is for the name and the reading that it was made for.
  const withdraw = () => saving.load(async () => null);
  name.oninput = withdraw;
  const help = h("p.help", {}, NAME_RULE);
  return {
    element: h(
      "div.card",
      {},
      h("form.inline-form", { onsubmit }, field("Name", name), submit, help),
      saving.element,
    ),
    creationUrl: () => withQuery(creation().path, creation().params),
    /** Only a reading that is on show can be saved. @param {boolean} shown */
    allow(shown) {
      isShown = shown;
      submit.disabled = !shown;
      withdraw();
    },
  };
}
