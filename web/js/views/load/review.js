// Shows how a file would be read, lets the user correct that, and then stores it.

import { ApiError, datasetUrl, hasCode, send } from "../../api/client.js";
import { fill, h } from "../../lib/dom.js";
import { brief, capitalized, fileSize, integer } from "../../lib/format.js";
import { lists, merge, query, withQuery } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { href } from "../../lib/route.js";
import { button, field } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { card, figures, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { prose } from "../../ui/states.js";
import { transactionTable } from "../detail/transactions.js";
import { fileSettings, readingForm } from "./form.js";
import { inWords, readingNotes } from "./vocabulary.js";
/** @import { DataColumn, Dataset, Problem } from "../../api/types.js" */
/** @import { Report } from "../../ui/region.js" */

const ID_PATTERN = "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}";

/** A valid dataset id that resembles a file's name. @param {string} fileName */
const suggestedId = (fileName) =>
  fileName
    .replace(/(\.[a-z]+)+$/i, "")
    .match(/[A-Za-z0-9][\w.-]*/g)
    ?.join("-")
    .slice(0, 64) ?? "dataset";

/**
 * @param {File} file
 * @param {() => void} onDiscard
 * @param {AbortSignal} lifetime
 */
export function reviewPage(file, onDiscard, lifetime) {
  const [outcome, saving] = [region(lifetime), region(lifetime)];
  const [form, settings] = [h("div.stack"), h("div.pair")];
  const more = h("details.more", {}, h("summary", {}, "File settings"), settings);
  const name = h("input", {
    value: suggestedId(file.name),
    required: true,
    pattern: ID_PATTERN,
    spellcheck: false,
  });
  name.title = "Letters, digits, dots, dashes and underscores";
  const submit = h("button.button.primary", {}, "Save and explore");
  let reading = query({});
  /** @type {DataColumn[]} */
  let columns = [];

  /** @type {(method: string, url: string, signal: AbortSignal, report: Report) => Promise<Dataset>} */
  const upload = (method, url, signal, report) =>
    send({ method, url, file }, signal, (share) =>
      share < 1 ? report("Uploading", share) : report("Reading", null),
    );
  const creation = () => withQuery("/v1/datasets", merge(reading, { id: name.value }));

  /** @param {URLSearchParams} params */
  function showForm(params) {
    reading = params;
    fill(form, ...readingForm(reading, columns, tryReading));
    fill(settings, ...fileSettings(reading, tryReading));
  }

  /** @param {URLSearchParams} params */
  function tryReading(params) {
    reading = params;
    submit.disabled = true;
    outcome.load(async (signal, report) => {
      try {
        const dataset = await upload(
          "POST",
          withQuery("/v1/datasets", merge(params, { dry_run: true })),
          signal,
          report,
        );
        columns = dataset.columns;
        showForm(query(dataset.read_as));
        submit.disabled = false;
        return preview(dataset);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        showForm(params);
        if (error.problem.readings?.length)
          return ambiguity(error.problem, (chosen) => tryReading(merge(params, lists(chosen))));
        more.open ||= hasCode(error, "unreadable_data");
        throw error;
      }
    });
  }

  /** @param {{ replace: boolean }} intent */
  const save = ({ replace }) =>
    saving.load(async (signal, report) => {
      const [method, url] = replace ? ["PUT", datasetUrl(name.value, "", reading)] : ["POST", creation()];
      try {
        location.hash = href((await upload(method, url, signal, report)).id);
        return null;
      } catch (error) {
        if (!hasCode(error, "already_exists")) throw error;
        const confirm = button("Replace it", () => name.reportValidity() && save({ replace: true }), {
          tone: "danger",
        });
        return h(
          "div.problem",
          { role: "alert" },
          `A dataset is already named ${name.value}. Choose another name, or replace it.`,
          confirm,
        );
      }
    });

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    save({ replace: false });
  }

  // An offer to replace a dataset is for the name that it was made for.
  name.oninput = () => saving.load(async () => null);
  showForm(reading);
  tryReading(reading);
  const curl = curlButton(() => [{ about: "Load the file this way", url: creation(), file: file.name }]);
  return h(
    "div",
    {},
    pageHeader(
      file.name,
      `${fileSize(file.size)}. Check how it was read; nothing is stored until you save.`,
      curl,
      button("Discard", onDiscard),
    ),
    h(
      "div.with-sidebar.wide",
      {},
      h(
        "div.stack",
        {},
        h("div.card", {}, h("form.inline-form", { onsubmit }, field("Name", name), submit), saving.element),
        card({ title: "Reading" }, form, more),
      ),
      outcome.element,
    ),
  );
}

/** @param {Dataset} dataset */
const preview = (dataset) =>
  h(
    "div.stack",
    {},
    figures([
      [`${capitalized(unit(dataset))}s`, integer(dataset.transactions)],
      ["Distinct items", integer(dataset.items)],
      [`Items per ${unit(dataset)}`, brief(dataset.occurrences / dataset.transactions)],
    ]),
    card({ title: "Preview" }, readingNotes(dataset), transactionTable(dataset.preview)),
  );

/**
 * @param {Problem} problem
 * @param {(reading: URLSearchParams) => void} onChoose
 */
function ambiguity({ detail, readings = [] }, onChoose) {
  const choices = readings.map((text) => {
    const reading = new URLSearchParams(text);
    return h(
      "button.choice",
      { onclick: () => onChoose(reading) },
      h("strong", {}, inWords(reading)),
      h("code.muted", {}, text),
    );
  });
  return card(
    { title: "Which reading is right?", about: h("span", {}, ...prose(detail)) },
    h("div.choices", {}, ...choices),
  );
}
