// The explorer's side panel. Each control edits the URL parameter of the same name as the API's.

import { itemSource } from "../../api/names.js";
import { altered, countResults } from "../../api/search.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { unit } from "../../lib/results.js";
import { currentRoute, freshHref, leadingTo, watchParams } from "../../lib/route.js";
import { acrossField, choiceField, countField, namesField } from "../../ui/params.js";
import { CONFIDENCE, LIFT, support, thresholdControl } from "./thresholds.js";
/** @import { Search } from "../../api/search.js" */
/** @import { Dataset, ResultPage } from "../../api/types.js" */
/** @import { Preview, Threshold } from "./thresholds.js" */

const COMMON = [
  "min_support",
  "min_count",
  "min_value",
  "include",
  "min_length",
  "max_length",
  "sort",
  "order",
];
const SIDES = ["antecedent", "consequent", "max_antecedent", "max_consequent"];

/** The parameters that each explorer has controls for. */
export const CONTROLLED = {
  itemsets: [...COMMON, "kind"],
  rules: [...COMMON, ...SIDES, "min_confidence", "min_lift", "target", "across", "prune"],
};

/** @type {[string, string][]} */
const KINDS = [
  ["", "Frequent (all)"],
  ["closed", "Closed (no equal superset)"],
  ["maximal", "Maximal (no frequent superset)"],
  ["generator", "Generators (no equal subset)"],
];

/** @type {[string, string][]} */
const PRUNING = [
  ["", "Show, unless support is Auto"],
  ["redundant", "Hide if a simpler rule does as well"],
];

/**
 * @param {"rule" | "itemset"} subject
 * @param {() => Search} search
 * @param {AbortSignal} lifetime
 */
export function filterPanel(subject, search, lifetime) {
  const { dataset } = search();
  let transactions = dataset.transactions;

  /** @type {Preview} */
  const preview = async (changes, signal) =>
    `Gives ${counted(await countResults(altered(search(), changes), signal), subject)}`;

  /** @param {Threshold} threshold */
  function slider(threshold) {
    const { element, show } = thresholdControl(threshold, preview, lifetime);
    watchParams(lifetime, show);
    return element;
  }

  /** @param {string} name */
  const items = (name) => namesField(name, itemSource(dataset), "Any item", lifetime);
  /** @param {string[]} names */
  const counts = (...names) => h("div.pair", {}, ...names.map((name) => countField(name, lifetime)));

  const minSupport = slider(support(() => transactions, unit(dataset)));
  const minValue = dataset.value !== null && countField("min_value", lifetime);
  const groups =
    subject === "itemset"
      ? [
          [choiceField("kind", KINDS, lifetime), minSupport, minValue],
          [items("include"), counts("min_length", "max_length")],
        ]
      : [
          [minSupport, slider(CONFIDENCE), slider(LIFT), minValue],
          [
            items("antecedent"),
            items("consequent"),
            items("include"),
            target(dataset, lifetime),
            acrossField(dataset, lifetime),
          ],
          [
            counts("max_antecedent", "max_consequent", "min_length", "max_length"),
            choiceField("prune", PRUNING, lifetime),
          ],
        ];

  return {
    element: h(
      "details.card.filters",
      { open: matchMedia("(min-width: 900px)").matches },
      h("summary", {}, "Filters"),
      ...groups.map((group) => h("div.stack", {}, ...group)),
      resetLink("a.link"),
    ),
    /** @param {ResultPage} page */
    reached: (page) => void (transactions = page.transactions || dataset.transactions),
  };
}

/** @param {`a.${string}`} selector */
export const resetLink = (selector) =>
  leadingTo(() => freshHref(currentRoute().view), h(selector, {}, "Reset the filters"));

/**
 * Only a table has columns to predict.
 * @param {Dataset} dataset
 * @param {AbortSignal} lifetime
 */
function target({ columns }, lifetime) {
  /** @type {[string, string][]} */
  const fields = columns.filter(({ role }) => role === "field").map(({ name }) => [name, name]);
  return fields.length > 0 && choiceField("target", [["", "Any"], ...fields], lifetime);
}
