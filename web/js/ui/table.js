// Tables and their pagers.

import { h } from "../lib/dom.js";
import { integer } from "../lib/format.js";
import { iconButton } from "./controls.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../api/types.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {boolean} [numeric]
 * @property {boolean} [minor] Left out on a phone.
 * @property {string} [about]
 * @property {string} [sort] The API's name for this column, if it sorts by it.
 */

/** @typedef {{ sort: string, order: string, onSort: (sort: string, order: string) => void }} Sorting */

/** @param {{ numeric?: boolean, minor?: boolean }} column */
const classes = ({ numeric, minor }) => [numeric && "numeric", minor && "minor"].filter(Boolean).join(" ");

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Sorting} [sorting]
 */
function heading({ title, about, sort, ...look }, sorting) {
  const cell = h("th", { className: classes(look), scope: "col", ...(about && { title: about }) }, title);
  if (!sort || !sorting) return cell;
  const descending = sort === sorting.sort && sorting.order === "desc";
  if (sort === sorting.sort) cell.ariaSort = descending ? "descending" : "ascending";
  const onclick = () => sorting.onSort(sort, descending ? "asc" : "desc");
  cell.replaceChildren(h("button", { type: "button", name: `sort-${sort}`, onclick }, title));
  return cell;
}

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {{ sorting?: Sorting, onRow?: (element: HTMLElement, row: Row) => void }} [options]
 */
export function table(label, columns, rows, { sorting, onRow } = {}) {
  const body = rows.map((row) => {
    const element = h(
      "tr",
      {},
      ...columns.map((column) => h("td", { className: classes(column) }, column.cell(row))),
    );
    onRow?.(element, row);
    return element;
  });
  const head = h("tr", {}, ...columns.map((column) => heading(column, sorting)));
  return h("div.table", {}, h("table", { ariaLabel: label }, h("thead", {}, head), h("tbody", {}, ...body)));
}

/**
 * Nothing when everything fits on one page.
 * @param {Omit<Page<unknown>, "next">} page
 * @param {(offset: number) => void} onTurn
 */
export function pager({ offset, limit, total, data }, onTurn) {
  if (offset === 0 && total <= limit) return null;
  const back = iconButton("previous", "Previous page", () =>
    onTurn(Math.max(0, Math.min(offset, total) - limit)),
  );
  const forward = iconButton("next", "Next page", () => onTurn(offset + limit));
  back.disabled = offset === 0;
  forward.disabled = offset + limit >= total;
  const range = data.length ? `${integer(offset + 1)}–${integer(offset + data.length)}` : "Past the last";
  return h("nav.pager", { ariaLabel: "Pages" }, `${range} of ${integer(total)}`, back, forward);
}
