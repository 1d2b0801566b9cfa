// The items and sizes of the selected transactions.

import { datasetUrl, get } from "../../api/client.js";
import { findItems } from "../../api/names.js";
import { daysIn } from "../../lib/calendar.js";
import { merge } from "../../lib/query.js";
/** @import { Dataset, ItemCount, LengthCount, Page } from "../../api/types.js" */

const TOP_ITEMS = 12;

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} selected
 */
export const sizeUrls = ({ id }, selected) => ({
  items: datasetUrl(id, "items", merge(selected, { limit: TOP_ITEMS })),
  lengths: datasetUrl(id, "lengths", selected),
});

/**
 * The service takes the items that `where` names out of the transactions, as they would be in every
 * rule. They are still part of each basket, so they are counted back in here.
 * @param {Dataset} dataset
 * @param {URLSearchParams} selected
 * @param {AbortSignal} signal
 */
export async function measure(dataset, selected, signal) {
  const urls = sizeUrls(dataset, selected);
  /** @type {[Page<ItemCount>, { data: LengthCount[] }, string[][]]} */
  const [items, lengths, taken] = await Promise.all([
    get(urls.items, signal),
    get(urls.lengths, signal),
    takenItems(dataset, selected, signal),
  ]);
  return {
    top: items.data,
    taken: taken.flat(),
    distinct: items.total + taken.flat().length,
    lengths: lengths.data.map(({ length, count }) => ({ length: length + taken.length, count })),
  };
}

/**
 * The items that `where` takes out, in groups of which each transaction holds one: a single item, or
 * the alternatives in one column of a table.
 * @param {Dataset} dataset
 * @param {URLSearchParams} selected
 * @param {AbortSignal} signal
 */
async function takenItems(dataset, selected, signal) {
  const conditions = [...new Set(selected.getAll("where"))];
  /** @param {string} condition */
  const groupOf = (condition) =>
    dataset.columns.find(({ name, role }) => role === "field" && condition.startsWith(`${name}=`)) ??
    condition;
  const found = await Promise.all(
    conditions
      .filter((condition) => !daysIn(condition, dataset.time))
      .map(async (search) => {
        const where = conditions.filter((other) => groupOf(other) !== groupOf(search));
        const [best] = await findItems(dataset, merge(selected, { where, search, limit: 1 }), signal);
        return best?.item === search ? [search] : [];
      }),
  );
  const items = found.flat();
  return [...new Set(items.map(groupOf))].map((group) => items.filter((item) => groupOf(item) === group));
}
