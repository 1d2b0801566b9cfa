import { datasetUrl, get } from "../../api/client.js";
import { merge } from "../../lib/query.js";
import { itemList } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { pager, table } from "../../ui/table.js";
/** @import { Dataset, Page, Transaction } from "../../api/types.js" */

/**
 * @param {Transaction[]} transactions
 * @param {string[]} [marked]
 */
export const transactionTable = (transactions, marked) =>
  table(
    "Transactions",
    [
      { title: "Id", cell: ({ id }) => id },
      { title: "Items", cell: ({ items }) => itemList(items, { marked, most: 10 }) },
    ],
    transactions,
  );

/**
 * The transactions that match `filters`, a page at a time.
 * @param {Dataset} dataset
 * @param {URLSearchParams} filters
 * @param {number} limit
 * @param {AbortSignal} lifetime
 */
export function transactionList(dataset, filters, limit, lifetime) {
  const list = region(lifetime);
  /** @param {number} offset */
  const turn = (offset) =>
    list.load(async (signal) => {
      /** @type {Page<Transaction>} */
      const page = await get(
        datasetUrl(dataset.id, "transactions", merge(filters, { limit, offset })),
        signal,
      );
      if (page.total === 0) return emptyState("No transaction matches");
      return [transactionTable(page.data, filters.getAll("include")), pager(page, turn)];
    });
  turn(0);
  return list.element;
}
