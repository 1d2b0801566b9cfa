// The explorer of rules or itemsets: filters beside a chart and a table that the service sorts and pages.

import { altered, findResults, resultsUrl } from "../../api/search.js";
import { network } from "../../charts/network.js";
import { scatter } from "../../charts/scatter.js";
import { h } from "../../lib/dom.js";
import { counted, integer } from "../../lib/format.js";
import { withDefaults } from "../../lib/query.js";
import { isRule, unit } from "../../lib/results.js";
import { apiParams, currentRoute, go, listParam, refine, watchParams } from "../../lib/route.js";
import { button, segmented } from "../../ui/controls.js";
import { curlButton } from "../../ui/curl.js";
import { exportButton } from "../../ui/export.js";
import { pageHeader } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { defaultsNote, emptyState, noteList, thresholdButton } from "../../ui/states.js";
import { filterPanel, resetLink } from "./filters.js";
import { ordering, resultTable } from "./results.js";
/** @import { Search } from "../../api/search.js" */
/** @import { Dataset, ResultPage } from "../../api/types.js" */
/** @import { Spotlight } from "../../charts/marks.js" */
/** @import { View } from "../dataset.js" */

const PAGE_SIZE = 25;
const CHART_SIZE = 2000;

/** @type {View} */
export const rulesView = (dataset, lifetime) => explorer("rule", dataset, lifetime);

/** @type {View} */
export const itemsetsView = (dataset, lifetime) => explorer("itemset", dataset, lifetime);

/**
 * @param {"rule" | "itemset"} subject
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
function explorer(subject, dataset, lifetime) {
  /** @returns {Search} */
  const search = () => ({
    dataset,
    route: `${subject}s`,
    params: withDefaults(apiParams(), { limit: PAGE_SIZE, measures: dataset.value === null ? null : "all" }),
  });
  const filters = filterPanel(subject, search, lifetime);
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
  /** The search in the table, once it has found something. @type {Search | undefined} */
  let found;

  /** The chart follows the table, so that it reads a search that the service has already cached. */
  function showChart() {
    const kind = currentRoute().params.get("chart") === "network" ? "network" : "scatter";
    chartKind.set(kind);
    if (!found) return;
    const first = altered(found, { limit: CHART_SIZE, offset: null, measures: null });
    chart.show(`${kind} ${resultsUrl(first)}`, async (signal) => {
      const page = await findResults(first, signal, () => {});
      return { scatter, network }[kind](page, spotlight);
    });
  }

  /** @type {import("../../ui/region.js").Loader} */
  async function showTable(signal, report) {
    const clear = () => {
      if (signal.aborted) return;
      chartCard.hidden = true;
      summary.textContent = "";
    };
    const asked = search();
    found = undefined;
    const page = await findResults(asked, signal, (share) => {
      clear();
      report("Searching", share);
    }).catch((error) => {
      clear();
      throw error;
    });
    signal.throwIfAborted();
    filters.reached(page);
    summary.textContent = describe(page, subject, unit(dataset));
    chartCard.hidden = page.total === 0;
    if (page.total === 0) return noResults(subject, page);
    found = asked;
    showChart();
    return [remarks(page), exactConsequent(page), ...resultTable(subject, page, spotlight)];
  }

  watchParams(lifetime, () => {
    rows.show(resultsUrl(search()), showTable);
    showChart();
  });

  const actions = [
    curlButton(() => [{ about: `This page of ${subject}s`, url: resultsUrl(search()) }]),
    exportButton((signal, report) => exportable(subject, search(), signal, report)),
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
 * The count and the links come from one search, which is the table's even if that has not arrived yet.
 * @param {"rule" | "itemset"} subject
 * @param {Search} search
 * @param {AbortSignal} signal
 * @param {import("../../ui/region.js").Report} report
 * @returns {Promise<import("../../ui/export.js").Exportable>}
 */
async function exportable(subject, search, signal, report) {
  const page = await findResults(search, signal, (share) => report("Searching", share));
  // A stream assumes nothing: it must be told the cut and the order that the page had by default.
  const { most_frequent, defaults, total } = page;
  const whole = altered(search, {
    most_frequent,
    ...defaults,
    ...ordering(subject, page),
    limit: null,
    offset: null,
  });
  // These have fixed fields.
  const more = subject === "rule" ? ["fimi", "pmml"] : ["fimi"];
  return {
    name: `${search.dataset.id}-${search.params.get("kind") ?? search.route}`,
    total,
    noun: subject,
    more,
    url: (format) =>
      resultsUrl(altered(whole, more.includes(format) ? { format, measures: null } : { format })),
  };
}

/** The service's notes, and what it chose by itself. @param {ResultPage} page */
const remarks = ({ notes, defaults }) =>
  // The page's heading already says that these are the most frequent.
  noteList([...defaultsNote(defaults), ...notes.filter(({ code }) => code !== "default_most_frequent")]);

/** Offers to drop the rules that have more on the right than was asked for. @param {ResultPage} page */
function exactConsequent({ data }) {
  const asked = () => listParam("consequent").values().length;
  const hasMore = asked() > 0 && data.some((row) => isRule(row) && row.consequent.length > asked());
  const narrow = () => refine({ max_consequent: asked() || null });
  return (
    hasMore && h("p.offer", {}, "Some of these have more items on the right.", button("Hide those", narrow))
  );
}

/**
 * @param {string} subject
 * @param {ResultPage} page
 */
function noResults(subject, { notes }) {
  const advice = notes.find((note) => note.suggested_min_count)?.suggested_min_count;
  return emptyState(
    `No ${subject}s match`,
    noteList(notes),
    h("div.actions", {}, thresholdButton(advice), resetLink("a.button")),
  );
}

/**
 * @param {ResultPage} page
 * @param {string} subject
 * @param {string} noun
 */
function describe({ total, most_frequent, defaults, min_count, transactions }, subject, noun) {
  const base = counted(transactions, noun);
  if (total === 0) return `${counted(total, subject)} in ${base}`;
  const top = Number(defaults?.top ?? apiParams().get("top"));
  const cut = (total === most_frequent && "most frequent") || (total === top && "top");
  const results = cut && total > 1 ? `The ${integer(total)} ${cut} ${subject}s` : counted(total, subject);
  return `${results}, each in at least ${integer(min_count)} of ${base}`;
}
