// What stands out, as sentences.

import { datasetUrl, get } from "../../api/client.js";
import { h } from "../../lib/dom.js";
import { counted, integer, percent } from "../../lib/format.js";
import { withDefaults } from "../../lib/query.js";
import { baseline, detailHref, surprise, unit } from "../../lib/results.js";
import { apiParams, leadingTo, offsetParam, watchParams } from "../../lib/route.js";
import { namesInWords } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState, noteList } from "../../ui/states.js";
import { pager } from "../../ui/table.js";
/** @import { Dataset, Insight, InsightPage } from "../../api/types.js" */

const PAGE_SIZE = 10;

/** @param {Dataset} dataset */
export const insightsUrl = ({ id }) =>
  datasetUrl(id, "insights", withDefaults(apiParams(), { limit: PAGE_SIZE }));

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
export function insightList(dataset, lifetime) {
  const list = region(lifetime);
  watchParams(lifetime, () =>
    list.show(insightsUrl(dataset), async (signal) => {
      /** @type {InsightPage} */
      const page = await get(insightsUrl(dataset), signal);
      if (page.total === 0) return emptyState("Nothing stands out", noteList(page.notes));
      const rows = page.data.map((insight) => h("li", {}, finding(insight, unit(dataset))));
      return [noteList(page.notes), h("ol.findings", {}, ...rows), pager(page, offsetParam)];
    }),
  );
  return list.element;
}

/**
 * @param {Insight} insight
 * @param {string} noun
 */
function finding(insight, noun) {
  const { antecedent, consequent, confidence, count, antecedent_count, expected_count } = insight;
  const share = confidence === 1 ? "All" : `${percent(confidence)} of`;
  const claim = [
    `${share} ${noun}s with `,
    ...namesInWords(antecedent),
    " also have ",
    ...namesInWords(consequent),
    ".",
  ];
  const expected = expected_count < 1 ? "less than 1" : `about ${integer(expected_count)}`;
  const evidence = `${integer(count)} of ${counted(antecedent_count, noun)}; ${baseline(insight)} would give ${expected}.`;
  return leadingTo(
    () => detailHref(insight, { insight: true }),
    h(
      "a",
      {},
      h("div", {}, h("p", {}, ...claim), h("p.muted", {}, evidence)),
      h("span.badge", {}, surprise(insight)),
    ),
  );
}
