// A dataset at a glance: its size, what stands out, its best sellers and its basket sizes.

import { histogram, quantile } from "../../charts/histogram.js";
import { h, named } from "../../lib/dom.js";
import { brief, capitalized, counted, date, integer, percent } from "../../lib/format.js";
import { unit } from "../../lib/results.js";
import { freshHref, leadingTo, selection, watchParams } from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { bar, card, figures, namesInWords, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { table } from "../../ui/table.js";
import { insightList, insightsUrl } from "./insights.js";
import { measure, sizeUrls } from "./sizes.js";
/** @import { Dataset, ItemCount, LengthCount } from "../../api/types.js" */

/** @type {import("../dataset.js").View} */
export function overviewView(dataset, lifetime) {
  const content = region(lifetime);
  watchParams(lifetime, () => content.show(`${selection()}`, (signal) => summary(dataset, signal)));
  const curl = curlButton(() => [
    { about: "Insights", url: insightsUrl(dataset) },
    { about: "Most frequent items", url: sizeUrls(dataset, selection()).items },
    { about: "Sizes", url: sizeUrls(dataset, selection()).lengths },
  ]);
  return h("div", {}, pageHeader(dataset.id, `Loaded ${date(dataset.created_at)}`, curl), content.element);
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 */
async function summary(dataset, signal) {
  const noun = unit(dataset);
  const { top, taken, distinct, lengths } = await measure(dataset, selection(), signal);
  if (lengths.length === 0) return emptyState(`No ${noun} is selected`);
  const transactions = lengths.reduce((sum, { count }) => sum + count, 0);
  const occurrences = lengths.reduce((sum, { length, count }) => sum + length * count, 0);
  const sizes = `Half have ${counted(quantile(lengths, 0.5), "item")} or fewer.`;
  const besides = taken.length ? ["Besides ", ...namesInWords(taken), ". "] : [];
  const allRules = leadingTo(() => freshHref("rules"), h("a.button", {}, "All rules"));
  return h(
    "div.stack",
    {},
    figures([
      [`${capitalized(noun)}s`, integer(transactions)],
      ["Distinct items", integer(distinct)],
      [`Items per ${noun}`, brief(occurrences / transactions)],
      [`Largest ${noun}`, integer(quantile(lengths, 1))],
    ]),
    h(
      "div.split",
      {},
      card(
        { title: "What stands out", about: "Patterns that chance is unlikely to explain.", action: allRules },
        insightList(dataset, signal),
      ),
      h(
        "div.stack",
        {},
        card(
          { title: "Most frequent items", about: h("span", {}, ...besides, "Choose one to see its rules.") },
          ranking(top),
        ),
        card(
          { title: `${capitalized(noun)} sizes`, about: sizes },
          histogram(lengths, noun),
          sizeTable(lengths, noun),
        ),
      ),
    ),
  );
}

/** @param {ItemCount[]} items */
function ranking(items) {
  const rows = items.map(({ item, count, support }) =>
    leadingTo(
      () => freshHref("rules", { include: item }),
      h(
        "a",
        {},
        h("span", {}, named(item)),
        bar(count / items[0].count),
        h("span.numeric", {}, integer(count)),
        h("span.numeric.muted", {}, percent(support)),
      ),
    ),
  );
  return h("div.ranking", {}, ...rows);
}

/**
 * @param {LengthCount[]} lengths
 * @param {string} noun
 */
const sizeTable = (lengths, noun) =>
  h(
    "details.aside",
    {},
    h("summary", {}, "As a table"),
    table(
      "Sizes",
      [
        { title: "Items", cell: ({ length }) => integer(length) },
        { title: `${capitalized(noun)}s`, numeric: true, cell: ({ count }) => integer(count) },
      ],
      lengths,
    ),
  );
