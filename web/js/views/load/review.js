// Shows how a file would be read, lets the user correct that, and then stores it.

import { ApiError, hasCode, readStart, send } from "../../api/client.js";
import { fill, h, named } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { merge, query, withQuery } from "../../lib/query.js";
import { button } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { card, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { draftReading } from "./draft.js";
import { fileSettings, readingForm } from "./form.js";
import { HEAD_BYTES, halfOf, headOf, isBinary } from "./head.js";
import { ambiguity, headNotice, preview } from "./preview.js";
import { saveForm } from "./save.js";
import { sheetNames } from "./vocabulary.js";
/** @import { Dataset } from "../../api/types.js" */

/**
 * @param {Blob} file
 * @param {URLSearchParams} reading
 * @param {AbortSignal} signal
 * @param {import("../../ui/region.js").Report} report
 * @returns {Promise<Dataset>}
 */
const dryRun = (file, reading, signal, report) =>
  send(
    { method: "POST", url: withQuery("/v1/datasets", merge(reading, { dry_run: true })), file },
    signal,
    report,
  );

/**
 * Whether the second half of a head adds to the previewed orders, or starts few new ones. Then orders'
 * lines lie apart, or they are very long, and the rest of the file is likely to have more of them.
 * @param {Blob} head
 * @param {Dataset} dataset What was read from it.
 * @param {AbortSignal} signal
 */
async function cutsOrders(head, { read_as, preview, transactions }, signal) {
  if (read_as.layout !== "lines") return false;
  const half = await dryRun(await halfOf(head), query(read_as), signal, () => {}).catch(() => null);
  signal.throwIfAborted();
  if (!half || half.transactions > transactions * (2 / 3)) return true;
  return JSON.stringify(half.preview) !== JSON.stringify(preview);
}

/**
 * @param {File} file
 * @param {AbortSignal} lifetime
 */
export function reviewPage(file, lifetime) {
  const draft = draftReading(onCorrected);
  const [form, settings] = [readingForm(draft), fileSettings(draft)];
  const more = h("details.more", {}, h("summary", {}, "File settings"), settings.element);
  const controls = h("div", {}, form.element, more);
  const save = saveForm(
    file,
    draft.reading,
    (isSaving) => (controls.inert = again.disabled = isSaving),
    lifetime,
  );
  const again = button("Guess again", draft.reset, { tone: "quiet" });
  const [notice, outcome] = [h("div"), region(lifetime)];
  /** What a preview sends. @type {Blob | undefined} */
  let sample;

  function showForm() {
    form.show();
    settings.show();
  }

  /** A large file that cannot be cut is sent again only on request, for any number of corrections. */
  function onCorrected() {
    showForm();
    if (!sample || sample.size <= HEAD_BYTES) return showPreview();
    save.allow(false);
    const update = button("Update the preview", showPreview, { tone: "primary" });
    const why = h(
      "p",
      {},
      `A preview sends all ${fileSize(file.size)} again, so make your other corrections first.`,
    );
    outcome.load(async () => h("div.card", {}, emptyState("The reading has changed", why, update)));
  }

  function showPreview() {
    save.allow(false);
    outcome.load(tryReading);
  }

  function previewWhole() {
    if (controls.inert) return;
    sample = file;
    fill(notice);
    showPreview();
  }

  /** @type {import("../../ui/region.js").Loader} */
  async function tryReading(signal, report) {
    if (!sample) {
      const start = await readStart(file, HEAD_BYTES);
      sample ??= headOf(file, start);
      if (!isBinary(start)) settings.setSheets([]);
      showForm();
    }
    fill(notice, sample !== file && headNotice(sample, previewWhole));
    try {
      const dataset = await dryRun(sample, draft.chosen(), signal, report);
      if (sample !== file && (await cutsOrders(sample, dataset, signal))) {
        sample = file;
        return tryReading(signal, report);
      }
      signal.throwIfAborted();
      draft.learn(dataset);
      settings.setSheets(sheetNames(dataset));
      showForm();
      save.allow(true);
      return preview(dataset, sample !== file);
    } catch (error) {
      if (signal.aborted || !(error instanceof ApiError)) throw error;
      if (hasCode(error, "invalid_parameter") && draft.forgetColumns()) return tryReading(signal, report);
      if (error.problem.readings?.length) return ambiguity(error.problem, adopt);
      more.open ||= hasCode(error, "unreadable_data");
      throw error;
    }
  }

  /** An answer to the service's question is a request to see it. @param {URLSearchParams} reading */
  function adopt(reading) {
    draft.adopt(reading);
    if (sample && sample.size > HEAD_BYTES) showPreview();
  }

  onCorrected();
  const curl = curlButton(() => [{ about: "Load the file this way", url: save.creation(), file: file.name }]);
  return h(
    "div",
    {},
    pageHeader(
      named(file.name),
      `${fileSize(file.size)}. Check how it was read; nothing is stored until you save.`,
      curl,
      h("a.button", { href: "#/" }, "Discard"),
    ),
    h(
      "div.with-sidebar.wide",
      {},
      h("div.stack", {}, save.element, card({ title: "Reading", action: again }, controls)),
      h("div.stack", {}, notice, outcome.element),
    ),
  );
}
