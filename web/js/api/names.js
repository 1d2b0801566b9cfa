// Where pickers find their options: a dataset's items and segments.

import { WEEKDAYS } from "../lib/calendar.js";
import { integer } from "../lib/format.js";
import { groupingLevels } from "../lib/levels.js";
import { bestFirst, holds } from "../lib/matching.js";
import { merge, pick, query } from "../lib/query.js";
import { selection } from "../lib/route.js";
import { datasetUrl, get } from "./client.js";
/** @import { DataColumn, Dataset, ItemCount, Page, Totals } from "./types.js" */

/** @typedef {{ value: string, detail?: string }} Option */
/** @typedef {(text: string, signal: AbortSignal) => Promise<Option[]>} Source The best match comes first. */

const MOST_FETCHED = 200;
const MOST_PER_LEVEL = 20;
/** The service divides by no column that has more values. */
const MOST_SEGMENTS = 10_000;

/** The items that the selection itself chooses from. */
const everyItem = () => pick(selection(), ["level"]);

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
 * `LEVEL=VALUE`, for the levels that group products. Typing a level's name and `=` lists its values.
 * @param {Dataset} dataset
 * @returns {Source}
 */
const groupSource = (dataset) => async (text, signal) => {
  const given = dataset.levels.find(({ name }) => text.startsWith(`${name}=`));
  const search = given ? text.slice(given.name.length + 1) : text;
  const others = groupingLevels(dataset).filter(({ name }) => text && name !== selection().get("level"));
  const found = (given ? [given] : others).map(async ({ name }) => {
    const values = await findItems(
      dataset,
      query({ level: name, search, limit: given ? MOST_FETCHED : MOST_PER_LEVEL }),
      signal,
    );
    return values.map(({ item, count }) => ({ value: `${name}=${item}`, detail: integer(count) }));
  });
  return (await Promise.all(found)).flat();
};

/**
 * What `exclude` accepts: any item, and any group of products.
 * @param {Dataset} dataset
 * @returns {Source}
 */
export const exclusionSource = (dataset) => async (text, signal) => {
  const found = await Promise.all(
    [itemSource(dataset, everyItem), groupSource(dataset)].map((source) => source(text, signal)),
  );
  return bestFirst(found.flat(), text);
};

/**
 * What `where` accepts: those too, the values of the dataset's columns, and days of the week.
 * @param {Dataset} dataset
 * @returns {Source}
 */
export function segmentSource(dataset) {
  const attributes = dataset.columns.filter(({ role }) => role === "attribute");
  const weekdays = dataset.time ? WEEKDAYS.map((day) => `time.weekday=${day}`) : [];
  /** @type {Map<DataColumn, string[]>} */
  const complete = new Map();
  return async (text, signal) => {
    const [items] = await Promise.all([
      exclusionSource(dataset)(text, signal),
      ...attributes
        .filter((column) => text && Number(column.distinct) > column.values.length && !complete.has(column))
        .map(async (column) => complete.set(column, await allValues(dataset, column, signal))),
    ]);
    const segments = attributes
      .flatMap((column) => (complete.get(column) ?? column.values).map((value) => `${column.name}=${value}`))
      .concat(weekdays)
      .filter((segment) => holds(segment, text))
      .map((value) => ({ value }));
    const found = bestFirst([...segments, ...items], text);
    // The service knows more kinds of condition, such as `store!=North`.
    return found.length === 0 && text.includes("=") ? [{ value: text, detail: "as typed" }] : found;
  };
}

/**
 * A dataset lists only a column's first values, but its totals can be divided by all of them.
 * @param {Dataset} dataset
 * @param {DataColumn} column
 * @param {AbortSignal} signal
 */
async function allValues(dataset, { name, values, distinct }, signal) {
  if (Number(distinct) > MOST_SEGMENTS) return values;
  /** @type {Totals} */
  const { segments = [] } = await get(datasetUrl(dataset.id, "totals", query({ by: name })), signal);
  return segments.map(({ segment }) => segment);
}
