// The API's layouts and column roles, in plain words.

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
  attribute: "Segment",
  ignored: "Left out",
};
