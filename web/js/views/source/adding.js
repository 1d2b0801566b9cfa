// Sends files as parts of a dataset, one after the other.

import { ApiError, datasetUrl, get, hasCode } from "../../api/client.js";
import { sender } from "../../api/upload.js";
import { daysInWords, daysOf } from "../../lib/calendar.js";
import { fill, h, named } from "../../lib/dom.js";
import { counted, fileSize } from "../../lib/format.js";
import { lists, merge, query } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { button, field } from "../../ui/controls.js";
import { loaded, region } from "../../ui/region.js";
import { prose } from "../../ui/states.js";
import { ambiguity } from "../load/preview.js";
import { nameBox, suggestedName } from "../load/save.js";
import { FILE_PARAMS, readingNotes } from "../load/vocabulary.js";
import { changeDialog, ownSettings } from "./change.js";
/** @import { Dataset, Note, Page, Part, Problem } from "../../api/types.js" */
/** @import { Changes } from "../../lib/query.js" */

const MOST_PER_PAGE = 10_000;

/**
 * @param {Dataset} dataset
 * @param {File[]} files
 * @param {AbortSignal} page
 * @param {string} [replaced] The part that the one file takes the place of.
 */
export const addParts = (dataset, files, page, replaced) =>
  changeDialog(
    replaced ? `Replace ${replaced}` : `Add ${counted(files.length, "file")}`,
    (dialog) => [
      loaded(dialog.lifetime, async (signal) => {
        const existing = await partNames(dataset, signal);
        // Tomorrow's export may have today's name, and must not take its place unasked.
        const taken = new Set(existing);
        const rows = files
          .toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
          .map((file) =>
            partRow(
              dataset,
              file,
              replaced ?? freeName(suggestedName(file.name, "part"), taken),
              existing,
              signal,
            ),
          );
        return batchForm(rows, replaced ? "Replace" : "Add", dialog);
      }),
    ],
    page,
  );

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 */
async function partNames({ id }, signal) {
  /** @type {string[]} */
  const names = [];
  for (let total = 1; names.length < total;) {
    /** @type {Page<Part>} */
    const page = await get(
      datasetUrl(id, "parts", query({ limit: MOST_PER_PAGE, offset: names.length })),
      signal,
    );
    names.push(...page.data.map(({ part }) => part));
    total = page.total;
  }
  return new Set(names);
}

/**
 * Takes `name`, or the first like it that is not taken.
 * @param {string} name
 * @param {Set<string>} taken
 */
function freeName(name, taken) {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name.slice(0, 58)}-${number}`;
  taken.add(free);
  return free;
}

/**
 * @param {ReturnType<typeof partRow>[]} rows
 * @param {string} verb
 * @param {{ touch: () => void, close: () => void }} dialog
 */
function batchForm(rows, verb, { touch, close }) {
  const settings = ownSettings(FILE_PARAMS);
  const submit = h("button.button.primary", {}, verb);
  const leave = button("Close", close);
  /** The answers that the user has extended to every file. */
  let answers = query({});

  /** Stops at the first file that fails, since the order of parts matters. @param {Changes} [answer] For all of them. */
  async function sendAll(answer = {}) {
    const names = rows.map(({ name }) => name.value);
    rows.forEach(({ name }, at) =>
      name.setCustomValidity(names.indexOf(name.value) < at ? "Another of these files has this name." : ""),
    );
    if (submit.disabled || !form.reportValidity()) return;
    answers = merge(answers, answer);
    submit.disabled = true;
    touch();
    for (const row of rows) {
      if (!(await row.send(merge(settings.params(), lists(answers)), sendAll, row === rows.at(-1))))
        return void (submit.disabled = false);
    }
    submit.hidden = settings.element.hidden = true;
    leave.textContent = "Done";
    leave.classList.add("primary");
    leave.focus();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    sendAll();
  }
  const form = h(
    "form.stack",
    { onsubmit, noValidate: true },
    ...rows.map(({ element }) => element),
    settings.element,
    h("div.actions", {}, submit, leave),
  );
  return form;
}

/**
 * @param {Dataset} dataset
 * @param {File} file
 * @param {string} suggested
 * @param {Set<string>} existing
 * @param {AbortSignal} lifetime
 */
function partRow(dataset, file, suggested, existing, lifetime) {
  const [name, warning, status, noun] = [nameBox(suggested), h("span"), region(lifetime), unit(dataset)];
  const settled = new AbortController();
  /** The answers to the service's questions about this file. */
  let answers = query({});
  const send = sender(file, AbortSignal.any([lifetime, settled.signal]));
  name.oninput = () =>
    fill(warning, existing.has(name.value) && `This takes the place of all that ${name.value} holds now.`);
  name.dispatchEvent(new Event("input"));

  /** @type {(...content: import("../../lib/dom.js").Child[]) => HTMLElement[]} */
  function settle(...content) {
    settled.abort();
    fill(warning);
    return [h("div.outcome", { role: "status" }, ...content)];
  }

  /**
   * @param {Problem} problem
   * @param {(answer?: Changes) => void} resume
   * @param {boolean} isLast
   */
  function duplicates({ title, detail }, resume, isLast) {
    const forAll = h("input", { type: "checkbox" });
    /** @param {string} duplicates */
    function answer(duplicates) {
      answers = merge(answers, { duplicates });
      resume(forAll.checked ? { duplicates } : {});
    }
    /** @type {(label: string, about: string, onclick: () => void) => HTMLElement} */
    const choice = (label, about, onclick) =>
      h("button.choice", { type: "button", onclick }, h("strong", {}, label), h("span.muted", {}, about));
    const skip = () => status.load(async () => settle("Left out.")).then(() => resume());
    return h(
      "div.choices",
      { role: "alert" },
      h("h3", {}, title),
      h("p.muted", {}, ...prose(detail)),
      !isLast &&
        h("label.check", {}, forAll, "Use my answer for the later files too, unless it is to leave this out"),
      choice(
        "Use the new ones",
        `The exports overlap, or this one corrects the other. Each ${noun} counts once.`,
        () => answer("replace"),
      ),
      choice(
        "Count both",
        `They are different ${noun}s with the same ids, as when receipt numbers start again.`,
        () => answer("separate"),
      ),
      choice("Leave this file out", "Nothing of it is added.", skip),
    );
  }

  return {
    name,
    element: h(
      "div",
      {},
      field(h("span", {}, "Name for ", named(file.name), ` (${fileSize(file.size)})`), name, warning),
      status.element,
    ),
    /**
     * Says whether the file is dealt with.
     * @param {URLSearchParams} params
     * @param {(answer?: Changes) => void} resume
     * @param {boolean} isLast
     */
    async send(params, resume, isLast) {
      if (settled.signal.aborted) return true;
      name.readOnly = true;
      const reading = {
        method: "PUT",
        path: datasetUrl(dataset.id, `parts/${name.value}`),
        params: merge(params, lists(answers)),
      };
      await status.load(
        async (signal, report) => {
          try {
            /** @type {Part & { notes: Note[] }} */
            const part = await send(reading, signal, report);
            const period = part.time ? ` (${daysInWords(daysOf(part.time))})` : "";
            return settle(
              h("p", {}, `Stored ${counted(part.transactions, noun)}${period}.`),
              readingNotes(part),
            );
          } catch (error) {
            if (!(error instanceof ApiError)) throw error;
            if (hasCode(error, "duplicate_transactions")) return duplicates(error.problem, resume, isLast);
            if (error.problem.readings?.length)
              return ambiguity(error.problem, (reading) => {
                answers = merge(answers, lists(reading));
                resume();
              });
            throw error;
          }
        },
        () => resume(),
      );
      name.readOnly = settled.signal.aborted;
      return settled.signal.aborted;
    },
  };
}
