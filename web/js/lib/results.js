// What rules and itemsets have in common, so that one table, chart or link serves both.

import { hrefWith } from "./route.js";
/** @import { Dataset, Insight, Result, Sides } from "../api/types.js" */

/** @typedef {Sides | { items: string[] }} Pattern */

/** An itemset is like a rule with nothing on the right. @param {Pattern} pattern */
export const sides = (pattern) =>
  "items" in pattern ? [pattern.items, []] : [pattern.antecedent, pattern.consequent];

/** @param {Pattern} pattern */
export const identity = (pattern) => JSON.stringify(sides(pattern));

/**
 * @param {Pattern} pattern
 * @param {(name: string) => string} [written]
 */
export const caption = (pattern, written = String) =>
  sides(pattern)
    .filter((side) => side.length)
    .map((side) => side.map(written).join(" + "))
    .join(" → ");

/**
 * The address that opens a rule or itemset over the current view.
 * @param {Pattern} pattern
 * @param {{ insight?: true }} [origin]
 */
export const detailHref = (pattern, origin) =>
  hrefWith(
    "items" in pattern
      ? { set: pattern.items }
      : { if: pattern.antecedent, then: pattern.consequent, ...origin },
  );

/** @param {Insight} insight */
export const surprise = ({ count, expected_count }) => `${(count / expected_count).toFixed(1)}× expected`;

/** What an insight's expected count comes from. @param {Insight} insight */
export const baseline = ({ antecedent }) => (antecedent.length > 1 ? "a simpler pattern" : "chance");

/** @param {Result} result */
export const isRule = (result) => "antecedent" in result;

/** What a transaction is called in sentences. @param {Pick<Dataset, "read_as">} dataset */
export const unit = (dataset) => (dataset.read_as.layout === "table" ? "row" : "basket");

/** What a dataset's values are called. A column of values may as well hold margins. @param {Dataset} dataset */
export const worth = ({ read_as }) =>
  read_as.price_column || /^(sales|revenue|turnover)(_value|_amount)?$/i.test(`${read_as.value_column}`)
    ? "Revenue"
    : "Value";
