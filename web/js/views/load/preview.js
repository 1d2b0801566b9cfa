// What the service made of a file: its first transactions, or the readings to choose from.

import { h } from "../../lib/dom.js";
import { brief, capitalized, fileSize, integer } from "../../lib/format.js";
import { omit } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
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
    ]),
    card({ title: "Preview" }, readingNotes(dataset), transactionTable(dataset.preview)),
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
export function ambiguity({ detail, hint, readings = [] }, onChoose) {
  // A setting that no two readings disagree on is no help in choosing.
  const all = new URLSearchParams(readings.join("&"));
  const agreed = Object.keys(CHOICES).filter(
    (name) => new Set(all.getAll(name)).size === 1 && all.getAll(name).length > 1,
  );
  const choices = readings.map((text) => {
    const reading = new URLSearchParams(text);
    // The hint may show a basket of each reading.
    const example = hint?.split(`With \`${text}\`, `)[1]?.split(" With `")[0];
    return h(
      "button.choice",
      { onclick: () => onChoose(reading) },
      h("strong", {}, inWords(omit(reading, agreed))),
      example && h("span.muted", {}, ...prose(capitalized(example))),
    );
  });
  return card(
    { title: "Which reading is right?", about: h("span", {}, ...prose(detail)) },
    h("div.choices", {}, ...choices),
  );
}
