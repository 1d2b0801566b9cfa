// Shows how a file would be read, lets the user correct that, and then stores it.

import { ApiError, hasCode, readStart } from "../../api/client.js";
import { sender } from "../../api/upload.js";
import { fill, h, named } from "../../lib/dom.js";
import { fileSize } from "../../lib/format.js";
import { merge, query } from "../../lib/query.js";
import { button } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { card, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { draftReading } from "./draft.js";
import { fileSettings, readingForm } from "./form.js";
import { HEAD_BYTES, halfOf, headOf, isBinary } from "./head.js";
import { ambiguity, headNotice, preview } from "./preview.js";
import { saveForm } from "./save.js";
import { sheetNames } from "./vocabulary.js";
/** @import { Dataset } from "../../api/types.js" */

/**
 * @param {import("../../api/upload.js").Sender} send
 * @param {URLSearchParams} reading
 * @param {AbortSignal} signal
 * @param {import("../../ui/region.js").Report} report
 * @returns {Promise<Dataset>}
 */
const dryRun = (send, reading, signal, report) =>
  send({ method: "POST", path: "/v1/datasets", params: merge(reading, { dry_run: true }) }, signal, report);

/**
 * Whether the second half of a head adds to the previewed orders, or starts few new ones. Then orders'
 * lines lie apart, or they are very long, and the rest of the file is likely to have more of them.
 * @param {Blob} head
 * @param {Dataset} dataset What was read from it.
 * @param {AbortSignal} signal
 */
async function cutsOrders(head, { read_as, preview, transactions }, signal) {
  if (read_as.layout !== "lines") return false;
  const half = await dryRun(sender(await halfOf(head), signal), query(read_as), signal, () => {}).catch(
    () => null,
  );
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
  const whole = sender(file, lifetime);
  const save = saveForm(
    file,
    whole,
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

  function onCorrected() {
    showForm();
    showPreview();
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
      if (!isBinary(start)) settings.addSheets([]);
      showForm();
    }
    fill(notice, sample !== file && headNotice(sample, previewWhole));
    try {
      const dataset = await dryRun(
        sample === file ? whole : sender(sample, signal),
        draft.chosen(),
        signal,
        report,
      );
      if (sample !== file && (await cutsOrders(sample, dataset, signal))) {
        sample = file;
        return tryReading(signal, report);
      }
      signal.throwIfAborted();
      draft.learn(dataset);
      settings.addSheets(sheetNames(dataset));
      showForm();
      save.allow(true);
      return preview(dataset, sample !== file);
    } catch (error) {
      if (signal.aborted || !(error instanceof ApiError)) throw error;
      if (hasCode(error, "invalid_parameter") && draft.forgetColumns()) return tryReading(signal, report);
      if (error.problem.readings?.length) return ambiguity(error.problem, draft.adopt);
      more.open ||= hasCode(error, "unreadable_data");
      throw error;
    }
  }

  onCorrected();
  const curl = curlButton(() => [
    { about: "Load the file this way", url: save.creationUrl(), file: file.name },
  ]);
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
