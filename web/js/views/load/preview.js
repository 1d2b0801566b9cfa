// What the service made of a file: its first transactions, or the readings to choose from.

import { daysInWords, daysOf } from "../../lib/calendar.js";
import { h } from "../../lib/dom.js";
import { brief, capitalized, fileSize, integer, money } from "../../lib/format.js";
import { omit } from "../../lib/query.js";
import { unit, worth } from "../../lib/results.js";
import { button } from "../../ui/controls.js";
import { card, figures } from "../../ui/parts.js";
import { prose } from "../../ui/states.js";
import { transactionTable } from "../detail/transactions.js";
import { CHOICES, inWords, readingNotes } from "./vocabulary.js";
/** @import { Dataset, Problem } from "../../api/types.js" */

/**
 * @param {Dataset} dataset
 * @param {boolean} isPartial Whether it was read from the file's head alone.
 */
export function preview(dataset, isPartial) {
  const noun = unit(dataset);
  return h(
    "div.stack",
    {},
    figures([
      [`${capitalized(noun)}s${isPartial ? " in this part" : ""}`, integer(dataset.transactions)],
      ["Distinct items", integer(dataset.items)],
      [`Items per ${noun}`, brief(dataset.occurrences / dataset.transactions)],
      dataset.value !== null && [`${worth(dataset)} each`, money(dataset.value / dataset.transactions)],
    ]),
    card(
      {
        title: "Preview",
        about:
          dataset.time &&
          `${isPartial ? "This part covers" : "Covers"} ${daysInWords(daysOf(dataset.time))}.`,
      },
      readingNotes(dataset),
      transactionTable(dataset.preview),
    ),
  );
}

/**
 * @param {Blob} head
 * @param {() => void} onWhole
 */
export const headNotice = (head, onWhole) =>
  h(
    "p.card.offer",
    {},
    `This is the first ${fileSize(head.size)}. Saving reads the whole file in the same way, which may add ` +
      "lines to these orders, and move the edges of bins.",
    button("Preview all of it", onWhole),
  );

/**
 * @param {Problem} problem
 * @param {(reading: URLSearchParams) => void} onChoose
 */
export function ambiguity({ detail, readings = [], baskets = [] }, onChoose) {
  // A setting that no two readings disagree on is no help in choosing.
  const all = new URLSearchParams(readings.join("&"));
  const agreed = Object.keys(CHOICES).filter(
    (name) => new Set(all.getAll(name)).size === 1 && all.getAll(name).length > 1,
  );
  const choices = readings.map((text, at) => {
    const reading = new URLSearchParams(text);
    return h(
      "button.choice",
      { type: "button", onclick: () => onChoose(reading) },
      h("strong", {}, inWords(omit(reading, agreed))),
      baskets[at] && h("span.muted", {}, ...prose(`A basket is ${baskets[at]}.`)),
    );
  });
  return card(
    { title: "Which reading is right?", about: h("span", {}, ...prose(detail)) },
    h("div.choices", {}, ...choices),
  );
}
