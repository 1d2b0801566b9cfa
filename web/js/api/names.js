// Where pickers find their options: a dataset's items and segments.

import { integer } from "../lib/format.js";
import { bestFirst, holds } from "../lib/matching.js";
import { merge, pick, query } from "../lib/query.js";
import { selection } from "../lib/route.js";
import { datasetUrl, get } from "./client.js";
/** @import { DataColumn, Dataset, Evaluation, ItemCount, Page } from "./types.js" */

/** @typedef {{ value: string, detail?: string }} Option */
/** @typedef {(text: string, signal: AbortSignal) => Promise<Option[]>} Source The best match comes first. */

const MOST_FETCHED = 200;

/** The items that the selection itself chooses from. */
export const everyItem = () => pick(selection(), ["level"]);

/**
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function findItems(dataset, params, signal) {
  /** @type {Page<ItemCount>} */
  const page = await get(datasetUrl(dataset.id, "items", params), signal);
  return page.data;
}

/**
 * Items, searched by the service.
 * @param {Dataset} dataset
 * @param {() => URLSearchParams} [among] Chooses the data.
 * @returns {Source}
 */
export const itemSource =
  (dataset, among = selection) =>
  async (search, signal) => {
    const items = await findItems(dataset, merge(among(), { search, limit: MOST_FETCHED }), signal);
    const options = items.map(({ item, count }) => ({ value: item, detail: integer(count) }));
    return bestFirst(options, search);
  };

/**
 * What `where` accepts: the values of the dataset's columns, and any item.
 * @param {Dataset} dataset
 * @returns {Source}
 */
export function segmentSource(dataset) {
  const attributes = dataset.columns.filter(({ role }) => role === "attribute");
  /** @type {Map<DataColumn, string[]>} */
  const complete = new Map();
  return async (text, signal) => {
    const [items] = await Promise.all([
      itemSource(dataset, everyItem)(text, signal),
      ...attributes
        .filter((column) => text && Number(column.distinct) > column.values.length && !complete.has(column))
        .map(async (column) => complete.set(column, await allValues(dataset, column, signal))),
    ]);
    const segments = attributes
      .flatMap((column) => (complete.get(column) ?? column.values).map((value) => `${column.name}=${value}`))
      .filter((segment) => holds(segment, text))
      .map((value) => ({ value }));
    const found = bestFirst([...segments, ...items], text);
    // The service knows more kinds of condition, such as `store!=North`.
    return found.length === 0 && text.includes("=") ? [{ value: text, detail: "as typed" }] : found;
  };
}

/**
 * A dataset lists only a column's first values, but any rule can be divided by all of them.
 * @param {Dataset} dataset
 * @param {DataColumn} column
 * @param {AbortSignal} signal
 */
async function allValues(dataset, { name, values }, signal) {
  const [first, second] = await findItems(dataset, query({ limit: 2 }), signal);
  if (!second) return values;
  const params = query({ antecedent: first.item, consequent: second.item, by: name });
  /** @type {Evaluation} */
  const { segments = [] } = await get(datasetUrl(dataset.id, "evaluate", params), signal);
  return segments.map(({ segment }) => segment);
}
