// Tables and their pagers.

import { h } from "../lib/dom.js";
import { capitalized, integer } from "../lib/format.js";
import { iconButton } from "./controls.js";
import { facts } from "./parts.js";
/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../api/types.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row) => Child} cell
 * @property {boolean} [numeric]
 * @property {boolean} [minor] Left out on a phone.
 * @property {string} [about]
 * @property {string} [sort] The API's name for this column, if it sorts by it.
 */

/** @typedef {{ sort: string, order: string, onSort: (sort: string) => void }} Sorting */
/** @typedef {{ get: () => number, set: (offset: number) => void }} Position The offset last asked for. */

/** @param {{ numeric?: boolean, minor?: boolean }} column */
const classes = ({ numeric, minor }) => [numeric && "numeric", minor && "minor"].filter(Boolean).join(" ");

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Sorting} [sorting]
 */
function heading({ title, sort, ...look }, sorting) {
  const cell = h("th", { className: classes(look), scope: "col" }, title);
  if (!sort || !sorting) return cell;
  const descending = sort === sorting.sort && sorting.order === "desc";
  if (sort === sorting.sort) cell.ariaSort = descending ? "descending" : "ascending";
  const onclick = () => sorting.onSort(sort);
  cell.replaceChildren(h("button", { type: "button", name: `sort-${sort}`, onclick }, title));
  return cell;
}

/**
 * @template Row
 * @param {string} label
 * @param {(Column<Row> | false | null)[]} offered Those that are not columns are skipped.
 * @param {Row[]} rows
 * @param {{ sorting?: Sorting, onRow?: (element: HTMLElement, row: Row) => void }} [options]
 */
export function table(label, offered, rows, { sorting, onRow } = {}) {
  const columns = offered.flatMap((column) => column || []);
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
 * The figures of a chart, folded away under it.
 * @template Row
 * @param {string} label
 * @param {(Column<Row> | false)[]} columns
 * @param {Row[]} rows
 */
export const foldedTable = (label, columns, rows) =>
  h("details.aside", {}, h("summary", {}, "As a table"), table(label, columns, rows));

/**
 * What the columns mean.
 * @template Row
 * @param {Column<Row>[]} columns
 */
export const glossary = (columns) =>
  h(
    "details.aside",
    {},
    h("summary", {}, "What the columns mean"),
    facts(columns.filter(({ about }) => about).map(({ title, about }) => [title, about])),
  );

/**
 * A position that is not in the URL.
 * @param {() => void} onMoved
 * @returns {Position}
 */
export function position(onMoved) {
  let current = 0;
  return {
    get: () => current,
    set(offset) {
      current = offset;
      onMoved();
    },
  };
}

/**
 * Nothing when everything fits on one page.
 * @param {Omit<Page<unknown>, "next">} page
 * @param {Position} at
 */
export function pager({ offset, limit, total, data }, at) {
  if (offset === 0 && total <= limit) return null;
  const last = Math.max(0, Math.ceil(total / limit) - 1) * limit;
  /** @type {(name: "first" | "previous" | "next" | "last", from: (offset: number) => number) => HTMLElement} */
  const turn = (name, from) => {
    const onclick = () => from(at.get()) !== at.get() && at.set(from(at.get()));
    // A button that is truly disabled would lose the keyboard's focus.
    return Object.assign(iconButton(name, `${capitalized(name)} page`, onclick), {
      ariaDisabled: String(from(offset) === offset),
    });
  };
  const range = data.length ? `${integer(offset + 1)}–${integer(offset + data.length)}` : "Past the last";
  return h(
    "nav.pager",
    { ariaLabel: "Pages" },
    `${range} of ${integer(total)}`,
    turn("first", () => 0),
    turn("previous", (from) => Math.max(0, Math.min(from - limit, last))),
    turn("next", (from) => (from + limit < total ? from + limit : from)),
    turn("last", () => last),
  );
}
