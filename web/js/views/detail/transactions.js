import { datasetUrl, get } from "../../api/client.js";
import { named } from "../../lib/dom.js";
import { merge } from "../../lib/query.js";
import { itemList } from "../../ui/parts.js";
import { region } from "../../ui/region.js";
import { emptyState } from "../../ui/states.js";
import { pager, position, table } from "../../ui/table.js";
/** @import { Dataset, Page, Transaction } from "../../api/types.js" */

/**
 * @param {Transaction[]} transactions
 * @param {string[]} [marked]
 */
export const transactionTable = (transactions, marked) =>
  table(
    "Transactions",
    [
      { title: "Id", cell: ({ id }) => named(id) },
      { title: "Items", cell: ({ items }) => itemList(items, { marked, most: 10 }) },
    ],
    transactions,
  );

/**
 * One page of the transactions that `params` ask for.
 * @param {Dataset} dataset
 * @param {URLSearchParams} params
 * @param {import("../../ui/table.js").Position} at
 * @param {AbortSignal} signal
 */
export async function transactionPage(dataset, params, at, signal) {
  /** @type {Page<Transaction>} */
  const page = await get(datasetUrl(dataset.id, "transactions", params), signal);
  if (page.total === 0) return emptyState("No transaction matches");
  return [transactionTable(page.data, params.getAll("include")), pager(page, at)];
}

/**
 * The transactions that match `filters`, a page at a time.
 * @param {Dataset} dataset
 * @param {URLSearchParams} filters
 * @param {number} limit
 * @param {AbortSignal} lifetime
 */
export function transactionList(dataset, filters, limit, lifetime) {
  const list = region(lifetime);
  const at = position(() =>
    list.load((signal) => transactionPage(dataset, merge(filters, { limit, offset: at.get() }), at, signal)),
  );
  at.set(0);
  return list.element;
}
