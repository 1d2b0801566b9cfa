// What each item is often bought with, and how well such recommendations would have done.

import { datasetUrl, get } from "../api/client.js";
import { itemSource } from "../api/names.js";
import { h, named } from "../lib/dom.js";
import { counted, integer, isolated, percent, times } from "../lib/format.js";
import { labelOf } from "../lib/labels.js";
import { merge, omit, pick, withDefaults } from "../lib/query.js";
import { caption, detailHref, unit } from "../lib/results.js";
import { SELECTION, apiParams, go, leadingTo, listParam, refine, watchParams } from "../lib/route.js";
import { field } from "../ui/controls.js";
import { curlButton } from "../ui/curl.js";
import { exportButton } from "../ui/export.js";
import { acrossField, countField } from "../ui/params.js";
import { bar, card, pageHeader } from "../ui/parts.js";
import { picker } from "../ui/picker.js";
import { region } from "../ui/region.js";
import { emptyState, noteList } from "../ui/states.js";
import { glossary, pager, table } from "../ui/table.js";
import { conditionsInWords } from "./selection.js";
/** @import { Backtest, Dataset, Note, Page, RelatedItem } from "../api/types.js" */

/** @typedef {Page<RelatedItem> & { notes: Note[] }} RelatedPage */

const PAGE_SIZE = 25;
const USUAL_PER_ITEM = "5";

const params = () => withDefaults(omit(apiParams(), ["test"]), { limit: PAGE_SIZE });

/** The backtest offers as many items as the table has for each. */
const testParams = () =>
  merge(pick(apiParams(), [...SELECTION, "test"]), { limit: apiParams().get("per_item") ?? USUAL_PER_ITEM });

/** @type {import("../ui/table.js").Column<RelatedItem>[]} */
const COLUMNS = [
  {
    title: "Item and partner",
    cell({ item, related }) {
      const rule = { antecedent: [item], consequent: [related] };
      const link = h(
        "a.pattern",
        { ariaLabel: caption(rule) },
        h("strong", {}, named(item)),
        h("span", {}, h("span.item", {}, named(related))),
      );
      return leadingTo(() => detailHref(rule), link);
    },
  },
  {
    title: "Score",
    numeric: true,
    about: "Roughly the chance that the partner is the next item in a cart of this one alone",
    cell: ({ score }) => percent(score),
  },
  {
    title: "Count",
    numeric: true,
    about: "Transactions that hold both",
    cell: ({ count }) => integer(count),
  },
  {
    title: "Confidence",
    numeric: true,
    about: "How often the partner comes with the item",
    cell: ({ confidence }) => percent(confidence),
  },
  {
    title: "Lift",
    numeric: true,
    about: "Confidence, over the partner’s usual rate",
    cell: ({ lift }) => times(lift),
  },
];

/** @type {import("./dataset.js").View} */
export function relatedView(dataset, lifetime) {
  const [rows, test] = [region(lifetime), region(lifetime)];
  const url = () => datasetUrl(dataset.id, "related", params());
  const testUrl = () => datasetUrl(dataset.id, "backtest", testParams());
  const start = listParam("from_item");
  const finder = picker(
    itemSource(dataset),
    "Search for an item",
    { ...start, add: (from_item) => refine({ from_item }) },
    lifetime,
  );

  watchParams(lifetime, () => {
    finder.show();
    rows.show(url(), async (signal) => relatedTable(await get(url(), signal), start.values()[0]));
    test.show(testUrl(), async (signal) => verdict(await get(testUrl(), signal), dataset));
  });

  const curl = curlButton(() => [
    { about: "This page of the table", url: url() },
    { about: "The backtest", url: testUrl() },
  ]);
  const exporter = exportButton(async (signal) => {
    const whole = omit(params(), ["limit", "offset", "from_item"]);
    /** @type {RelatedPage} */
    const { total } = await get(url(), signal);
    return {
      name: `${dataset.id}-related`,
      total,
      noun: "row",
      url: (format) => datasetUrl(dataset.id, "related", merge(whole, { format })),
    };
  });
  const controls = h(
    "aside.card.stack",
    { ariaLabel: "Settings" },
    field(labelOf("from_item"), finder.element),
    h(
      "div.pair",
      {},
      countField("per_item", lifetime, USUAL_PER_ITEM),
      countField("min_count", lifetime, `3 ${unit(dataset)}s`),
    ),
    acrossField(dataset, lifetime),
  );
  return h(
    "div",
    {},
    pageHeader("Related", "“Often bought with” for every item, ready for your shop’s pages.", curl, exporter),
    h(
      "div.with-sidebar",
      {},
      h("div.stack", {}, controls, card({ title: "Would it have worked?" }, test.element)),
      h("section.card", {}, rows.element),
    ),
  );
}

/**
 * @param {RelatedPage} page
 * @param {string} [wanted] The item that the page was to start at.
 */
function relatedTable(page, wanted) {
  if (page.total === 0)
    return emptyState(
      "No item has a partner",
      h("p", {}, "Too few pairs were bought together."),
      noteList(page.notes),
    );
  const lacks = wanted !== undefined && page.data[0]?.item !== wanted;
  const notes = lacks
    ? [{ code: "no_rows", message: `${isolated(wanted)} has no partner with these settings.` }]
    : [];
  const element = table("Related items", COLUMNS, page.data, {
    onRow: (row, { rank }) => row.classList.toggle("continued", rank > 1),
  });
  element.classList.add("results", "related");
  const at = {
    get: () => Number(apiParams().get("offset") ?? (apiParams().has("from_item") ? page.offset : 0)),
    /** @param {number} offset */
    set: (offset) => go({ offset: offset || null, from_item: null }),
  };
  return [noteList([...notes, ...page.notes]), element, pager(page, at), glossary(COLUMNS)];
}

/**
 * @param {Backtest} result
 * @param {Dataset} dataset
 */
function verdict({ hit_rate, popular_hit_rate, coverage, trained_on, tested, notes }, dataset) {
  const noun = unit(dataset);
  if (hit_rate === null || popular_hit_rate === null)
    return [h("p", {}, `There are too few ${noun}s to test on.`), noteList(notes)];
  const [limit, chosen] = [
    testParams().get("limit"),
    conditionsInWords(dataset, testParams().getAll("test")),
  ];
  /** @type {(label: string, rate: number) => HTMLElement} */
  const rate = (label, rate) =>
    h("div", {}, h("span", {}, label), h("strong.numeric", {}, percent(rate)), bar(rate));
  const which = chosen ? `those of ${chosen}` : dataset.time ? "the newest" : "the others";
  return h(
    "div.stack.verdict",
    {},
    h(
      "p",
      {},
      `After learning from ${counted(trained_on, noun)}, one item was hidden in each of ${integer(tested)} of ${which}. It was among the first ${limit} offered:`,
    ),
    h(
      "div.earners",
      {},
      rate("By recommendations", hit_rate),
      rate("By best sellers alone", popular_hit_rate),
    ),
    h(
      "p.help",
      {},
      `${percent(coverage)} of those carts got more than best sellers. This tests whole carts, with any partner allowed. ` +
        "Customers bought these items anyway, so only a trial in the shop can tell what offering them adds.",
    ),
    noteList(notes),
  );
}
