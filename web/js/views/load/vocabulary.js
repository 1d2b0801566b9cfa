// How a file was read, in plain words.

import { noteList } from "../../ui/states.js";
/** @import { Dataset } from "../../api/types.js" */

/** What one row of the file is. @type {Record<string, string>} */
export const LAYOUTS = {
  lines: "an order line, with one item",
  baskets: "a basket, listing its items",
  onehot: "a basket, with a column per item",
  table: "a record, with a value per column",
};

/** @type {Record<string, string>} */
export const ROLES = {
  transaction: "Transaction id",
  item: "Item",
  field: "Values as items",
  quantity: "Quantity",
  repeat: "Number of baskets",
  attribute: "Segment",
  ignored: "Left out",
};

/** The parameter that gives a column each role. A `field` is a table's column with no other role. */
export const ROLE_PARAMS = new Map([
  ["transaction", "transaction_column"],
  ["item", "item_column"],
  ["quantity", "quantity_column"],
  ["repeat", "repeat_column"],
  ["attribute", "attribute_column"],
  ["ignored", "ignore_column"],
]);

/** What else tells two readings apart. */
const OTHER_PARAMS = new Map([
  ["keep_column", "Also mined"],
  ["split_column", "Several values in a cell"],
  ["mark", "An item is marked by"],
]);

/** "Each row is an order line, with one item. Item: name." @param {URLSearchParams} reading */
export function inWords(reading) {
  const layout = reading.get("layout");
  const roles = [...ROLE_PARAMS].filter(([, param]) => reading.has(param));
  const columns = roles.map(([role, param]) => `${ROLES[role]}: ${reading.getAll(param).join(", ")}.`);
  const others = [...OTHER_PARAMS].filter(([param]) => reading.has(param));
  return [
    layout && `Each row is ${LAYOUTS[layout]}.`,
    ...columns,
    ...others.map(([param, label]) => `${label}: ${reading.getAll(param).join(", ")}.`),
    reading.get("fill_down") === "true" && "A row with no id belongs to the order above it.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** All but the list of guessed parameters, which the page shows in its own way. @param {Dataset} dataset */
export const readingNotes = ({ notes }) => noteList(notes.filter(({ code }) => code !== "guessed"));
