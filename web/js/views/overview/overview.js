// A dataset at a glance: its size and value over time, what stands out, its best sellers and its basket sizes.

import { get } from "../../api/client.js";
import { itemSource } from "../../api/names.js";
import { histogram, quantile } from "../../charts/histogram.js";
import { daysInWords, daysOf } from "../../lib/calendar.js";
import { h, named } from "../../lib/dom.js";
import { brief, capitalized, compact, counted, date, integer, money, percent } from "../../lib/format.js";
import { unit, worth } from "../../lib/results.js";
import { freshHref, leadingTo, selection, watchParams } from "../../lib/route.js";
import { curlButton } from "../../ui/curl.js";
import { namesField } from "../../ui/params.js";
import { bar, card, figures, namesInWords, pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { foldedTable } from "../../ui/table.js";
import { historyCard, totalsUrl } from "./history.js";
import { insightList, insightsUrl } from "./insights.js";
import { pairsCard, pairsUrl } from "./pairs.js";
import { measure, sizeUrls } from "./sizes.js";
/** @import { Dataset, ItemCount, LengthCount, Totals } from "../../api/types.js" */

/** @type {import("../dataset.js").View} */
export function overviewView(dataset, lifetime) {
  const content = region(lifetime);
  watchParams(lifetime, () => content.show(`${selection()}`, (signal) => summary(dataset, signal)));
  const curl = curlButton(() => [
    { about: "Totals", url: totalsUrl(dataset) },
    { about: "Insights", url: insightsUrl(dataset) },
    ...(dataset.value === null ? [] : [{ about: "Pairs by value", url: pairsUrl(dataset) }]),
    { about: "Most frequent items", url: sizeUrls(dataset, selection()).items },
    { about: "Sizes", url: sizeUrls(dataset, selection()).lengths },
  ]);
  const covered = dataset.time ? `Covers ${daysInWords(daysOf(dataset.time))}. ` : "";
  return h(
    "div",
    {},
    pageHeader(dataset.id, `${covered}Last changed ${date(dataset.created_at)}.`, curl),
    content.element,
  );
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 */
async function summary(dataset, signal) {
  const noun = unit(dataset);
  /** @type {[Awaited<ReturnType<typeof measure>>, Totals]} */
  const [{ top, taken, distinct, lengths }, { transactions, value }] = await Promise.all([
    measure(dataset, selection(), signal),
    get(totalsUrl(dataset), signal),
  ]);
  if (transactions === 0) return emptyState(`No ${noun} is selected`);
  const occurrences = lengths.reduce((sum, { length, count }) => sum + length * count, 0);
  const sizes = `Half have ${counted(quantile(lengths, 0.5), "item")} or fewer.`;
  const besides = taken.length ? ["Besides ", ...namesInWords(taken), ". "] : [];
  const sizeCard = card(
    { title: `${capitalized(noun)} sizes`, about: sizes },
    histogram(lengths, noun),
    sizeTable(lengths, noun),
  );
  const allRules = leadingTo(() => freshHref("rules"), h("a.button", {}, "All rules"));
  return h(
    "div.stack",
    {},
    figures([
      [`${capitalized(noun)}s`, integer(transactions)],
      value !== null && [worth(dataset), headlineAmount(value)],
      value !== null && [`Per ${noun}`, money(value / transactions)],
      ["Distinct items", integer(distinct)],
      [`Items per ${noun}`, brief(occurrences / transactions)],
      [`Largest ${noun}`, integer(quantile(lengths, 1))],
    ]),
    historyCard(dataset, signal),
    h(
      "div.split",
      {},
      h(
        "div.stack",
        {},
        card(
          {
            title: "What stands out",
            about: "Patterns that chance is unlikely to explain.",
            action: allRules,
          },
          h("div.inline-field", {}, namesField("include", itemSource(dataset), "Any item", signal)),
          insightList(dataset, signal),
        ),
        value !== null && sizeCard,
      ),
      h(
        "div.stack",
        {},
        value !== null && pairsCard(dataset, signal),
        card(
          { title: "Most frequent items", about: h("span", {}, ...besides, "Choose one to see its rules.") },
          ranking(top),
        ),
        value === null && sizeCard,
      ),
    ),
  );
}

/** As many digits as fit in a figure's box. @param {number} amount */
const headlineAmount = (amount) =>
  (Math.abs(amount) < 1e4 ? money : Math.abs(amount) < 1e8 ? integer : compact)(amount);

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
  foldedTable(
    "Sizes",
    [
      { title: "Items", cell: ({ length }) => integer(length) },
      { title: `${capitalized(noun)}s`, numeric: true, cell: ({ count }) => integer(count) },
    ],
    lengths,
  );
