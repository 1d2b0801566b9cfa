// Data small enough to count by eye, and data too hard to finish.

/** tea is in 6 of 8 orders, jam in 5, both in 4; scone is in 3, always with jam. */
const ORDERS = [
  ["A", "FR", "tea jam scone"],
  ["B", "FR", "tea jam"],
  ["C", "FR", "tea"],
  ["D", "FR", "tea milk"],
  ["E", "DE", "tea jam scone"],
  ["F", "DE", "tea jam milk"],
  ["G", "DE", "jam scone"],
  ["H", "DE", "milk"],
];
const AISLES = { tea: "drinks", milk: "drinks", jam: "pantry", scone: "pantry" };

export const ORDER_LINES = [
  "order_id,item,aisle,country",
  ...ORDERS.flatMap(([id, country, items]) =>
    items.split(" ").map((item) => [id, item, AISLES[item], country]),
  ),
].join("\n");

/** Baskets that each hold about half of the items, at random but the same every time. */
export function denseBaskets(baskets, items) {
  let state = 1;
  const heads = () => (state = (state * 48271) % 2147483647) > 2 ** 30;
  const names = Array.from({ length: items }, (_, index) => `item ${index}`);
  return Array.from({ length: baskets }, () => names.filter(heads));
}
