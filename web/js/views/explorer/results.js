// The table of rules or itemsets.

import { h } from "../../lib/dom.js";
import { capitalized, decimal, integer, money, percent, times } from "../../lib/format.js";
import { caption, detailHref, identity } from "../../lib/results.js";
import { currentRoute, leadingTo, offsetParam, refine } from "../../lib/route.js";
import { icon } from "../../ui/icons.js";
import { itemList } from "../../ui/parts.js";
import { glossary, pager, table } from "../../ui/table.js";
/** @import { Itemset, Result, ResultPage, Rule } from "../../api/types.js" */
/** @import { Spotlight } from "../../charts/marks.js" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Column } from "../../ui/table.js" */

/**
 * @param {Result} result
 * @param {Child[]} content
 */
const opener = (result, ...content) =>
  leadingTo(() => detailHref(result), h("a.pattern", { ariaLabel: caption(result) }, ...content));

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
    about: "The count, as a share of the selected transactions",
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

/** The columns that only data with values has. @type {Column<Rule>[]} */
const VALUE_COLUMNS = [
  {
    title: "Value",
    sort: "value",
    numeric: true,
    about: "What these items brought in, in the transactions that hold them all",
    cell: ({ value = null }) => money(value),
  },
  {
    title: "Beyond chance",
    sort: "excess_value",
    numeric: true,
    about: "The right side's part of the value, less what unrelated items would give",
    cell: ({ excess_value = null }) => money(excess_value),
  },
];

/**
 * The order that the URL asks for, or else the one that the service gives.
 * @param {"rule" | "itemset"} subject
 * @param {ResultPage} page
 */
export function ordering(subject, { defaults }) {
  const { params } = currentRoute();
  const sort = params.get("sort") ?? `${defaults?.sort ?? (subject === "rule" ? "leverage" : "count")}`;
  return { sort, order: params.get("order") ?? "desc" };
}

/**
 * A column for a sort key that only the URL can choose.
 * @param {string} sort
 * @returns {Column<Result>}
 */
const sortColumn = (sort) => ({
  title: capitalized(sort.replaceAll("_", " ")),
  sort,
  numeric: true,
  cell: (result) => decimal(Reflect.get(result, sort) ?? null),
});

/**
 * @param {"rule" | "itemset"} subject
 * @param {ResultPage} page
 * @param {Spotlight} spotlight
 */
export function resultTable(subject, page, spotlight) {
  const { sort, order } = ordering(subject, page);
  const valued = VALUE_COLUMNS.filter((column) => page.data.some((row) => `${column.sort}` in row));
  const usual = /** @type {Column<Result>[]} */ ([
    ...(subject === "rule" ? RULE_COLUMNS : ITEMSET_COLUMNS),
    ...valued,
  ]);
  const isExtra = !usual.some((column) => column.sort === sort) && page.data.some((row) => sort in row);
  const columns = isExtra ? [...usual, sortColumn(sort)] : usual;
  /** @param {string} chosen */
  function onSort(chosen) {
    const now = ordering(subject, page);
    refine({ sort: chosen, order: now.sort === chosen && now.order === "desc" ? "asc" : "desc" });
  }
  /** @type {Map<HTMLElement, string>} */
  const rows = new Map();
  spotlight.inTable = (result) => {
    const wanted = result && identity(result);
    for (const [row, id] of rows) row.classList.toggle("lit", id === wanted);
  };
  const element = table("Results", columns, page.data, {
    sorting: { sort, order, onSort },
    onRow(row, result) {
      rows.set(row, identity(result));
      for (const type of ["pointerenter", "focusin"])
        row.addEventListener(type, () => spotlight.inChart(result));
      for (const type of ["pointerleave", "focusout"]) row.addEventListener(type, () => spotlight.inChart());
    },
  });
  element.classList.add("results");
  return [element, pager(page, offsetParam), glossary(columns)];
}
