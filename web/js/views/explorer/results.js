// The table of rules or itemsets.

import { h } from "../../lib/dom.js";
import { decimal, integer, percent, times } from "../../lib/format.js";
import { caption, detailHref, identity } from "../../lib/results.js";
import { currentRoute, go, refine } from "../../lib/route.js";
import { icon } from "../../ui/icons.js";
import { itemList } from "../../ui/parts.js";
import { pager, table } from "../../ui/table.js";
/** @import { Itemset, Result, ResultPage, Rule } from "../../api/types.js" */
/** @import { Spotlight } from "../../charts/marks.js" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Column } from "../../ui/table.js" */

/**
 * @param {Result} result
 * @param {Child[]} content
 */
function opener(result, ...content) {
  const link = h("a.pattern", { href: detailHref(result), ariaLabel: caption(result) }, ...content);
  // The choice of chart may have changed since the table was drawn.
  link.onclick = () => void (link.href = detailHref(result));
  return link;
}

/** @type {Column<Result>[]} */
const FREQUENCY = [
  {
    title: "Count",
    sort: "count",
    numeric: true,
    about: "Transactions that hold every item",
    cell: ({ count }) => integer(count),
  },
  {
    title: "Support",
    sort: "support",
    numeric: true,
    about: "The count, as a share of all transactions",
    cell: ({ support }) => percent(support),
  },
];

/** @type {Column<Rule>[]} */
const RULE_COLUMNS = [
  {
    title: "Rule",
    cell: (rule) =>
      opener(rule, itemList(rule.antecedent), h("span.items", {}, icon("arrow"), itemList(rule.consequent))),
  },
  ...FREQUENCY,
  {
    title: "Confidence",
    sort: "confidence",
    numeric: true,
    about: "How often the right side comes with the left",
    cell: (rule) => percent(rule.confidence),
  },
  {
    title: "Lift",
    sort: "lift",
    numeric: true,
    about: "Confidence, over the right side's usual rate",
    cell: (rule) => times(rule.lift),
  },
  {
    title: "Leverage",
    sort: "leverage",
    numeric: true,
    about: "Support beyond what independence would give",
    cell: (rule) => decimal(rule.leverage),
  },
];

/** @type {Column<Itemset>[]} */
const ITEMSET_COLUMNS = [
  { title: "Itemset", cell: (itemset) => opener(itemset, itemList(itemset.items)) },
  { title: "Items", sort: "length", numeric: true, cell: ({ items }) => integer(items.length) },
  ...FREQUENCY,
];

/**
 * @param {"rule" | "itemset"} subject
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export function resultTable(subject, page, spotlight) {
  const { params } = currentRoute();
  const columns = /** @type {Column<Result>[]} */ (subject === "rule" ? RULE_COLUMNS : ITEMSET_COLUMNS);
  /** @type {Map<HTMLElement, string>} */
  const rows = new Map();
  spotlight.inTable = (result) => {
    const wanted = result && identity(result);
    for (const [row, id] of rows) row.classList.toggle("lit", id === wanted);
  };
  const element = table("Results", columns, page.data, {
    sorting: {
      sort: params.get("sort") ?? (subject === "rule" ? "leverage" : "count"),
      order: params.get("order") ?? "desc",
      onSort: (sort, order) => refine({ sort, order }),
    },
    onRow(row, result) {
      rows.set(row, identity(result));
      for (const type of ["pointerenter", "focusin"])
        row.addEventListener(type, () => spotlight.inChart(result));
      for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => spotlight.inChart());
    },
  });
  element.classList.add("results");
  return [element, pager(page, (offset) => go({ offset: offset || null }))];
}
