// The explorer of rules or itemsets: filters beside a chart and a table that the service sorts and pages.

import { findResults, resultsUrl } from "../../api/search.js";
import { network } from "../../charts/network.js";
import { scatter } from "../../charts/scatter.js";
import { h } from "../../lib/dom.js";
import { counted, integer } from "../../lib/format.js";
import { merge, pick } from "../../lib/query.js";
import { unit } from "../../lib/results.js";
import { currentRoute, go, href, watchParams } from "../../lib/route.js";
import { segmented } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState, noteList, thresholdButton } from "../../ui/states.js";
import { exportButton } from "./export.js";
import { filterPanel } from "./filters.js";
import { resultTable } from "./results.js";
/** @import { Dataset, ResultPage } from "../../api/types.js" */
/** @import { Spotlight } from "../../charts/marks.js" */
/** @import { View } from "../dataset.js" */

const PAGE_SIZE = 25;
const CHART_SIZE = 2000;

/** @type {View} */
export const rulesView = (dataset, lifetime) => explorer("rule", dataset, lifetime);

/** @type {View} */
export const itemsetsView = (dataset, lifetime) => explorer("itemset", dataset, lifetime);

const ordering = () => pick(currentRoute().params, ["sort", "order"]);
const paging = () => merge(ordering(), { limit: PAGE_SIZE, offset: currentRoute().params.get("offset") });

/**
 * @param {"rule" | "itemset"} subject
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
function explorer(subject, dataset, lifetime) {
  const filters = filterPanel(subject, dataset, lifetime);
  const [rows, chart] = [region(lifetime), region(lifetime)];
  const chartKind = segmented(
    "Chart",
    [
      ["scatter", "Scatter"],
      ["network", "Network"],
    ],
    (chart) => go({ chart }),
  );
  const chartCard = h(
    "section.card.chart-card",
    { ariaLabel: "Chart", hidden: true },
    chartKind.element,
    chart.element,
  );
  const summary = h("span", { role: "status" });
  /** @type {Spotlight} */
  const spotlight = { inTable() {}, inChart() {} };
  /** The page in the table, once the search has succeeded. @type {ResultPage | undefined} */
  let found;

  /** The chart follows the table, so that it reads a search that the service has already cached. */
  function showChart() {
    const kind = currentRoute().params.get("chart") === "network" ? "network" : "scatter";
    chartKind.set(kind);
    if (!found?.total) return;
    const [search, viewing] = [filters.search(), merge(ordering(), { limit: CHART_SIZE })];
    chart.show(`${kind} ${resultsUrl(search, viewing)}`, async (signal) => {
      const page = await findResults(search, viewing, signal, () => {});
      return { scatter, network }[kind](page, spotlight);
    });
  }

  /** @type {import("../../ui/region.js").Loader} */
  async function showTable(signal, report) {
    const clear = () => {
      chartCard.hidden = true;
      summary.textContent = "";
    };
    found = undefined;
    const page = await findResults(filters.search(), paging(), signal, (share) => {
      clear();
      report("Searching", share);
    }).catch((error) => {
      if (!signal.aborted) clear();
      throw error;
    });
    found = page;
    filters.reached(page);
    summary.textContent = describe(page, subject, unit(dataset));
    chartCard.hidden = page.total === 0;
    showChart();
    return page.total ? resultTable(subject, page, spotlight) : noResults(subject, page);
  }

  watchParams(lifetime, () => {
    rows.show(resultsUrl(filters.search(), paging()), showTable);
    showChart();
  });

  const actions = [
    curlButton(() => [{ about: `This page of ${subject}s`, url: resultsUrl(filters.search(), paging()) }]),
    exportButton(() => found && { search: filters.search(), ordering: ordering(), page: found }),
  ];
  return h(
    "div",
    {},
    pageHeader(subject === "rule" ? "Rules" : "Itemsets", summary, ...actions),
    h(
      "div.with-sidebar",
      {},
      filters.element,
      h("div.stack", {}, chartCard, h("section.card", {}, rows.element)),
    ),
  );
}

/**
 * @param {string} subject
 * @param {ResultPage} page
 */
function noResults(subject, { notes }) {
  const { dataset, view } = currentRoute();
  // The service's advice names the threshold at which results begin, if one would help.
  const [, count] =
    notes
      .map(({ message }) => message)
      .join()
      .match(/`min_count=(\d+)`/) ?? [];
  const reset = h("a.button", { href: href(dataset, view) }, "Reset the filters");
  return emptyState(
    `No ${subject}s match`,
    noteList(notes),
    h("div.actions", {}, count ? thresholdButton(Number(count)) : null, reset),
  );
}

/**
 * @param {ResultPage} page
 * @param {string} subject
 * @param {string} noun
 */
function describe({ total, most_frequent, min_count, transactions }, subject, noun) {
  const results =
    total === most_frequent ? `The ${integer(total)} most frequent ${subject}s` : counted(total, subject);
  const base = counted(transactions, noun);
  return total ? `${results}, each in at least ${integer(min_count)} of ${base}` : `${results} in ${base}`;
}
